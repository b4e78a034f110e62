package first

import "math"

// The recursion, on the link's scale, is
//
//	x = effect + loans + level + first[slot] + second[slot] + d,
//	d = echo + amplitude·(ring + swing + autoregression) + scale·residual.
//
// The deviation d is stationary whatever the rates, and the level and the tables
// only add up shares of it, so a simulation wanders but cannot explode.

const (
	// farOut is where, in scales, an error has half its weight, and farthest the
	// most that the state takes in.
	farOut, farthest = 3.5, 10
	// shiftAfter is the number of strikes that make a shift in level.
	shiftAfter = 3
	// unknown is the doubt about a level that has not been seen.
	unknown = 1e6
	// A slot sleeps after so many zeros in a row. It is then predicted lightly many
	// scales below zero, so that to wake is no wild residual; or soundly many, if the
	// training rows never had anything else there.
	sleepAfter, lightly, soundly = 4, 2.5, 50
)

// prediction is what the state says of the next row.
type prediction struct {
	// base is the mean without the deviation's parts.
	mean, base, echo, ring, swing, amplitude float64
	// scale is calm, moved by the surge. widening multiplies it where the state is
	// unsure: at the start, and after a gap.
	scale, calm, widening float64
	// asleep, if positive, is sleepAfter or soundly.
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
		h[tabled] += taken / float64(len(st.first))
		st.echo[at.first] += s.firstShare * r[echoGain] * (passing - st.echo[at.first])
		left -= taken
	}
	if s.secondPace > 0 && !f.opening {
		taken := s.secondShare * tableGain(r[secondGain], h[secondCycles], r[secondPrior]) * left
		st.second[at.second] += taken
		h[tabled] += taken / float64(len(st.second))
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

// learnDrift goes on estimating the drift, given the height before the last row. So the
// paths of a forecast part by as much as the drift is uncertain.
func (s *series) learnDrift(h *header, before float64) {
	if h[seen] < 2 || h[strikes] != 0 || h[excess] > 0.5 { // a start or a shift is no drift
		return
	}
	h[later]++
	h[extra] += within(h.height()-before-s.drift, farOut*h[usual]) / (s.driftRows + h[later])
	h[level] += h[extra]
}

// sleep counts the zeros in a slot, and reports whether it has taken care of x. A zero
// that was expected, or a value in a slot that never had one, says nothing of the other
// rows, and only sets its slot's mean.
func (s *series) sleep(st *state, at *place, f *prediction, x float64) bool {
	if x != 0 {
		st.idle[at.idle] = 0
	} else if f.asleep == 0 {
		st.idle[at.idle]++
	}
	if f.asleep == 0 || x != 0 && f.asleep != soundly {
		return false
	}
	switch change := within(x-f.base, farthest*s.reach); {
	case f.opening:
	case len(st.idle) == len(st.first):
		st.first[at.first] += change
	default:
		st.second[at.second] += change
	}
	st.header[last], st.header[beforeLast] = 0, 0
	return true
}
