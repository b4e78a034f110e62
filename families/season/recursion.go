package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// The recursion, on the link's scale, is
//
//	x = effect + level + first[slot] + second[slot] + d,
//	d = echo + swing + autoregression + scale·residual.
//
// The deviation d is stationary whatever the rates, and the level and the tables
// only add up shares of it, so a simulation wanders but cannot explode.

// The scalars of a series' state.
const (
	// seen counts the rows that had a value, and firstCycles and secondCycles what
	// the tables have learned from.
	seen = iota
	firstCycles
	secondCycles
	level
	slope
	// doubt is the variance of the level, and excess what gaps add to that of the
	// next error, both in units of the usual error's.
	doubt
	excess
	// missed is how far the response to a gap's first error has come, from 0 to 1.
	missed
	ring
	ringAcross
	swing
	last
	beforeLast
	// usual is the sequence's typical error, and surge its recent errors over their scales.
	usual
	surge
	// strikes counts, with their sign, the errors in a row that were far out.
	strikes
	scalars
)

const (
	// farOut is where, in scales, an error has half its weight, and farthest the
	// most that the state takes in.
	farOut, farthest = 3.5, 10
	// shiftAfter is the number of strikes that make a shift in level.
	shiftAfter = 3
	// unknown is the doubt about a level that has not been seen.
	unknown = 1e6
	// A slot sleeps after so many zeros in a row. It is then predicted that many
	// scales below zero, or soundly many if it was never anything else.
	sleepAfter, soundly = 4, 50
	// sleepingScale shrinks the scale of a slot that sleeps.
	sleepingScale = 0.25
)

// state is a view of one series' part of a path's state.
type state struct {
	*header
	first, second, echo, spread, idle []float64
}

type header [scalars]float64

// derived holds what follows from a series' parameters.
type derived struct {
	// lag1 and lag2 are the autoregression's coefficients.
	lag1, lag2 float64
	// wander is the variance that a row adds to the level.
	wander float64
	// The response to an error goes from firstResponse to lastResponse, and memory is
	// what a row leaves of the way. That is near enough for widening after a gap.
	firstResponse, lastResponse, memory float64
	// The weights are 0 for a part that is absent.
	echoWeight, ringWeight, ringGain, cos, sin float64
	// firstPace and secondPace are in cycles a row, and firstShare and secondShare
	// in slots a step.
	firstPace, secondPace, firstShare, secondShare float64
}

func (s *series) derive() {
	r := &s.rates
	d := derived{
		lag1: r[firstLag] * (1 - r[secondLag]), lag2: r[secondLag],
		wander: r[levelGain] * r[levelGain] / (1 - r[levelGain]),
	}
	d.firstResponse = r[levelGain] + d.lag1 + r[swingWeight]*r[swingGain]
	d.memory = max(min(d.lag1+d.lag2, 0.99), 0)
	d.lastResponse = min(r[levelGain]/(1-min(d.lag1+d.lag2, 0.99))/(1-r[swingWeight]), 3)
	if p := s.first.period; p > 0 {
		d.echoWeight = r[echoWeight]
		d.firstPace, d.firstShare = 1/(p*s.awake), min(float64(slots(p))/p, 1)
		if p > 4 {
			d.ringWeight, d.ringGain = r[ringWeight], r[ringGain]/(p+4)
			d.sin, d.cos = math.Sincos(2 * math.Pi / p)
		}
	}
	if p := s.second.period; p > 0 {
		d.secondPace, d.secondShare = 1/(p*s.awake), min(float64(slots(p))/p, 1)
	}
	s.derived = d
}

func (s *series) stateSize() int {
	return scalars + 3*len(s.first.trained) + len(s.second.trained) + len(s.idle)
}

func (s *series) view(memory []float64) state {
	take := func(n int) []float64 {
		part := memory[:n:n]
		memory = memory[n:]
		return part
	}
	n := len(s.first.trained)
	return state{
		header: (*header)(take(scalars)), first: take(n), echo: take(n), spread: take(n),
		second: take(len(s.second.trained)), idle: take(len(s.idle)),
	}
}

func (st *state) begun() bool { return st.header[usual] > 0 }

// begin fills a state of zeros, with the trained tables or without.
func (s *series) begin(st *state, trained bool) {
	const settled = 0.1
	h := st.header
	h[level], h[doubt] = s.centre, settled+s.wander
	if s.loose {
		h[doubt] += unknown
	}
	h[usual], h[surge] = s.typical, 1
	h[excess] = max(s.reach*s.reach/(s.typical*s.typical)-1, 0)
	copy(st.idle, s.idle)
	num.Fill(st.spread, 1)
	if trained {
		h[firstCycles], h[secondCycles] = s.first.cycles, s.second.cycles
		copy(st.first, s.first.trained)
		copy(st.second, s.second.trained)
	}
}

// prediction is what the state says of the next row.
type prediction struct {
	// mean is base + echo + swing + lags.
	mean, base, echo, ring, swing, amplitude float64
	// scale is calm, moved by the surge. widening multiplies it where the state is
	// unsure: at the start, and after a gap.
	scale, calm, widening float64
	// asleep, if positive, is the number of scales by which zero is expected.
	asleep float64
	// opening says that the first season's table is not yet filled.
	opening bool
}

func (s *series) predict(st *state, at *place, f *prediction) {
	h, r := st.header, &s.rates
	f.opening = s.firstPace > 0 && h[firstCycles] < 1
	f.base = at.effect + s.borrowed(at) + h[level] + st.first[at.first] + st.second[at.second]
	f.swing = r[swingWeight] * h[swing]
	f.widening, f.echo, f.ring, f.asleep = 1, 0, 0, 0
	if f.opening {
		f.widening = s.opening
	} else {
		f.echo = s.echoWeight * st.echo[at.first]
		f.ring = s.ringWeight * h[ring]
	}
	f.amplitude = 1 + r[tilt]*(at.size-1)
	f.mean = f.base + f.echo + f.amplitude*(f.ring+f.swing+s.lag1*h[last]+s.lag2*h[beforeLast])
	if h[excess] > 0 {
		f.widening = math.Sqrt(f.widening*f.widening + h[excess])
	}

	f.calm = ((1-r[spreadWeight])*r[anchor]+r[spreadWeight]*st.spread[at.first])*h[usual]*at.size + s.floor
	f.scale = f.calm * (1 + r[surgeWeight]*(h[surge]-1))
	if len(st.idle) > 0 && st.idle[at.idle] >= sleepAfter {
		f.asleep = st.idle[at.idle]
	}
}

func (s *series) borrowed(at *place) float64 {
	return s.unit * (s.rates[firstLoan]*at.loans[0] + s.rates[secondLoan]*at.loans[1])
}

// update takes in the value x that came for the prediction f.
func (s *series) update(st *state, at *place, f *prediction, x float64) {
	h := st.header
	if math.IsNaN(x) {
		h[doubt] += s.wander
		response := s.firstResponse + h[missed]*(s.lastResponse-s.firstResponse)
		h[excess] += response * response
		h[missed] = 1 - s.memory*(1-h[missed])
		s.pass(st, at, f, f.mean, s.rates[levelGain])
		return
	}
	if len(st.idle) > 0 && s.sleep(st, at, f, x) {
		return
	}
	e := x - f.mean
	taken := s.temper(e, f.scale*f.widening)
	s.learnScale(st, at, f, math.Abs(e)/f.widening)
	if s.shifted(h, e, f.scale*f.widening) || h[doubt] >= unknown {
		taken = e
	}
	gain := h[doubt] / (1 + h[doubt])
	h[doubt] = gain + s.wander
	h[excess], h[missed] = 0, 0
	if unsure := gain - s.rates[levelGain]; unsure > 0.02 {
		h[excess] = unsure
	}
	if f.opening {
		// The table cannot be filled before the cycle's mean is known. The echo, which
		// is idle until then, keeps the values; zero marks a slot without one.
		kept := f.mean + within(e, 2*farthest*f.scale*f.widening)
		st.echo[at.first] = kept - (f.base - h[level]) - s.drift*h[seen] + math.SmallestNonzeroFloat64
	}
	s.pass(st, at, f, f.mean+taken, gain)
	h[seen]++
	h[firstCycles] += s.firstPace
	h[secondCycles] += s.secondPace
	if f.opening && h[firstCycles] >= 1-s.firstPace/2 {
		s.fillTable(st)
	}
}

// temper returns the part of the error e that the state takes in: a Student's
// weight of it, but at least the share trust, up to a limit.
func (s *series) temper(e, scale float64) float64 {
	knee := farOut * farOut * scale * scale
	return within(e*(s.rates[trust]+(1-s.rates[trust])*knee/(knee+e*e)), farthest*scale)
}

// within clips x to ±limit, faster than min and max.
func within(x, limit float64) float64 {
	if math.Abs(x) > limit {
		return math.Copysign(limit, x)
	}
	return x
}

// shifted counts errors that are far out on one side. After a few in a row it
// forgets the level, which is then learned anew.
func (s *series) shifted(h *header, e, scale float64) bool {
	if math.Abs(e) < farOut*scale {
		h[strikes] = 0
		return false
	}
	if e*h[strikes] < 0 {
		h[strikes] = 0
	}
	h[strikes] += math.Copysign(1, e)
	if math.Abs(h[strikes]) < shiftAfter {
		return false
	}
	h[strikes], h[doubt] = 0, unknown
	h[swing], h[last], h[beforeLast] = 0, 0, 0
	return true
}

// pass moves the mean's state past a row whose value is taken to be x. The level
// takes the share gain of what the tables leave of the deviation.
func (s *series) pass(st *state, at *place, f *prediction, x, gain float64) {
	h, r := st.header, &s.rates
	d := x - f.base
	// What a level in doubt takes beyond its usual share was never a deviation.
	passing := d * (1 - gain) / (1 - r[levelGain])
	left := passing
	if s.firstPace > 0 && !f.opening {
		taken := s.firstShare * tableGain(r[firstGain], h[firstCycles], r[firstPrior]) * passing
		st.first[at.first] += taken
		st.echo[at.first] += s.firstShare * r[echoGain] * (passing - st.echo[at.first])
		left -= taken
	}
	if s.secondPace > 0 && !f.opening {
		taken := s.secondShare * tableGain(r[secondGain], h[secondCycles], r[secondPrior]) * left
		st.second[at.second] += taken
		left -= taken
	}
	h[slope] = r[damping]*h[slope] + r[slopeGain]*r[levelGain]*passing
	h[level] += gain*(d-passing+left) + s.drift + h[slope]
	passing = (passing - f.echo) / f.amplitude
	along := h[ring] + 2*s.ringGain*(passing-h[ring])
	h[ring], h[ringAcross] = s.cos*along-s.sin*h[ringAcross], s.sin*along+s.cos*h[ringAcross]
	passing -= f.ring
	h[swing] += r[swingGain] * (passing - h[swing])
	h[last], h[beforeLast] = passing-f.swing, h[last]
}

// tableGain is that of a running mean after some cycles, until it nears lasting.
func tableGain(lasting, cycles, prior float64) float64 {
	n := float64(int64(cycles+1e-6)) + prior
	return lasting + (1-lasting)/(1+n+lasting*n*n)
}

// fillTable ends the opening cycle: it splits its values into their mean, which is
// the level, and the first season's table, which the prior shrinks.
func (s *series) fillTable(st *state) {
	h := st.header
	var sum, count float64
	for _, x := range st.echo {
		if x != 0 {
			sum += x
			count++
		}
	}
	mean := sum / max(count, 1)
	share := tableGain(s.rates[firstGain], 0, s.rates[firstPrior])
	for k, x := range st.echo {
		if x != 0 {
			st.first[k] = share * (x - mean)
		}
	}
	clear(st.echo)
	h[level] += share * (mean + s.drift*h[seen] - h[level])
	h[firstCycles] = 1
	for _, k := range []int{slope, ring, ringAcross, swing, last, beforeLast} {
		h[k] *= 1 - share
	}
}

// learnScale takes in the size of an error.
func (s *series) learnScale(st *state, at *place, f *prediction, size float64) {
	const largest, ceiling, prior = 5, 50, 6
	h := st.header
	size = within(within(size, largest*f.scale), ceiling*h[usual]*at.size)
	if h[seen] > 0 && h[seen] < s.settling {
		h[usual] += (size/at.size + s.floor - h[usual]) / (h[seen] + prior)
	}
	h[surge] += s.rates[surgeGain] * (size/f.calm - h[surge])
	if !f.opening {
		gain := s.rates[spreadGain]
		if s.firstPace > 0 {
			gain += 1 / (2*prior + h[firstCycles]*(1+gain*h[firstCycles]))
		}
		st.spread[at.first] += gain * (size/(h[usual]*at.size) - st.spread[at.first])
	}
}

// sleep counts the zeros in a slot, and reports whether x is one that was expected.
// Such a row says nothing of the others, and only keeps its slot's mean at zero.
func (s *series) sleep(st *state, at *place, f *prediction, x float64) bool {
	switch {
	case x != 0:
		st.idle[at.idle] = 0
		return false
	case f.asleep == 0:
		st.idle[at.idle]++
		return false
	case f.opening:
	case len(st.idle) == len(st.first):
		st.first[at.first] -= f.base
	default:
		st.second[at.second] -= f.base
	}
	st.header[last], st.header[beforeLast] = 0, 0
	return true
}
