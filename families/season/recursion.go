package season

import "math"

// The recursion, on the link's scale, is
//
//	x = effects + level + first[slot] + second[slot] + d,
//	d = echo + amplitude·(ring + swing + autoregression) + scale·residual.
//
// The deviation d and the scale are stationary whatever the rates. The level, the slope and the tables only add up
// shares of d, so a simulation may wander but cannot explode. A Kalman filter adds what is unknown of the trend: at
// the start, after a gap or a shift, and of the drift after the training rows. Each path of a forecast goes on
// learning it, so the paths part by as much as it is uncertain.

const (
	// farOut is where, in scales, an error has half its weight, and farthest the most that the state takes in.
	farOut, farthest = 3.5, 10
	// largestSize is the most scales that an error counts for in the scale.
	largestSize = 5
	// shiftAfter is the number of strikes that make a shift in level.
	shiftAfter = 3
	// unknown is the doubt about a level that has not been seen.
	unknown = 1e6
	// A slot sleeps after so many zeros in a row. It is then predicted lightly many scales below zero, so that to
	// wake is no wild residual; or soundly many, if the training rows never had anything else there.
	sleepAfter, lightly, soundly = 4, 2.5, 50
)

// prediction is what the state says of the next row.
type prediction struct {
	event event
	// base is the mean without the deviation's parts.
	mean, base, echo, ring, swing, amplitude float64
	// scale is calm, moved by the surge and widened where the state is unsure.
	scale, calm, widening float64
	// asleep, if positive, is how many scales below zero the row is predicted.
	asleep float64
}

func (s *series) predict(st *state, at *place, f *prediction) {
	h, r := st.header, &s.rates
	f.event = s.arrive(st, at.step)
	s.expect(st, at, f)
	f.calm = (1-r[spreadWeight]+r[spreadWeight]*st.spread[at.first])*h[usual]*at.size + s.floor
	f.scale = f.calm * (1 + r[surgeWeight]*(h[surge]-1))
	unsure := h[levelDoubt]
	if h[missed] > 0 {
		unsure = max(unsure, s.gapVariance(h[missed]))
	}
	if !s.phased {
		unsure += st.firstDoubt[at.first] + st.secondDoubt[at.second]
	}
	f.widening = math.Sqrt(1 + unsure)
	f.scale *= f.widening
	if h[beyond] > 0 {
		f.scale *= s.inflation
	}
	f.asleep = 0
	switch {
	case f.event == change:
		f.mean = f.base + h[aside]
	case f.event == unlaunched && h[seen] == 0, len(st.idle) > 0 && st.idle[at.idle] == soundly:
		f.asleep = soundly
	case len(st.idle) > 0 && st.idle[at.idle] >= sleepAfter:
		f.asleep = lightly
	}
}

// expect sets the prediction's mean, and its parts.
func (s *series) expect(st *state, at *place, f *prediction) {
	h := st.header
	f.base = at.effect + h[level] + st.first[at.first] + st.second[at.second]
	f.echo = s.echoWeight * st.echo[at.first]
	f.ring = s.ringWeight * h[ring]
	f.swing = s.rates[swingWeight] * h[swing]
	f.amplitude = 1 + s.rates[tilt]*(at.size-1)
	f.mean = f.base + f.echo + f.amplitude*(f.ring+f.swing+s.lag1*h[last]+s.lag2*h[beforeLast])
}

// update takes in the value x that came for the prediction f.
func (s *series) update(st *state, at *place, f *prediction, x float64) {
	h := st.header
	switch {
	case f.event == unlaunched && h[seen] == 0 && !(x > 0):
		return
	case f.event == change && !math.IsNaN(x):
		h[asideRows]++
		h[aside] += (x - f.mean) / h[asideRows]
		fallthrough
	case f.event == outlier || f.event == change || math.IsNaN(x):
		s.skip(st, at, f)
		return
	case len(st.idle) > 0 && s.sleep(st, at, f, x):
		return
	}
	e := x - f.mean
	if h[forgets] > 0 || s.struck(h, e/f.scale) {
		h[forgets], h[strikes] = 0, 0
		h[levelDoubt] = unknown
		h[swing], h[last], h[beforeLast] = 0, 0, 0
	} else {
		s.learnScale(st, at, f, math.Abs(e)/f.scale)
		e = s.temper(e, f.scale)
	}
	h[seen]++
	h[missed] = 0
	s.pass(st, at, f, s.learnTrend(st, at, f.mean+e-f.base))
}

// skip moves the state past a row that it does not see.
func (s *series) skip(st *state, at *place, f *prediction) {
	h := st.header
	if h[seen] == 0 {
		return
	}
	h[missed]++
	s.moveDoubt(h, at, 0)
	s.expect(st, at, f)
	s.pass(st, at, f, f.mean-f.base)
}

// temper returns the part of the error e that the state takes in: a Student's weight of it, but at least the share
// trust, up to a limit.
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

// struck counts the residuals that are far out on one side, and reports whether they make a shift in level.
func (s *series) struck(h *header, residual float64) bool {
	if math.Abs(residual) < s.alarm {
		h[strikes] = 0
		return false
	}
	if residual*h[strikes] < 0 {
		h[strikes] = 0
	}
	h[strikes] += math.Copysign(1, residual)
	return math.Abs(h[strikes]) >= shiftAfter
}

// learnTrend shares a row's distance from its base among what is in doubt, and returns the deviation that is left.
func (s *series) learnTrend(st *state, at *place, distance float64) float64 {
	const settled = 2e-3
	h := st.header
	variance := 1 + h[levelDoubt]
	if !s.phased && h[levelDoubt] < unknown { // a first value defines the level, whatever its slot
		first, second := &st.firstDoubt[at.first], &st.secondDoubt[at.second]
		variance += *first + *second
		st.first[at.first] += *first / variance * distance
		st.second[at.second] += *second / variance * distance
		*first *= 1 - *first/variance
		*second *= 1 - *second/variance
		// A slot that has not been seen is expected to be like the one before.
		if next := (int(at.first) + 1) % len(st.first); s.smoothness > 0 && st.firstDoubt[next] == s.first.strength {
			st.first[next] = s.smoothness * st.first[at.first]
			st.firstDoubt[next] += s.smoothness * s.smoothness * (*first - s.first.strength)
		}
	}
	d := distance / variance
	if variance > 1+settled || h[driftDoubt] > 0 {
		h[level] += h[levelDoubt] * d
		h[home] += h[levelDoubt] * d
		h[slope] += h[levelSlope] * d
		h[drift] += h[levelDrift] * d
		s.moveDoubt(h, at, 1/variance)
	}
	return d
}

// moveDoubt takes the trend's covariance P past a row whose precision is given, or 0 if it is not seen. With the
// transition F and the shares g that the trend takes of a deviation, P becomes FPFᵀ + ggᵀ − precision·kkᵀ, where k
// is g plus F times P's first column.
func (s *series) moveDoubt(h *header, at *place, precision float64) {
	phi, fade := s.rates[damping], at.fade
	withLevel := h[levelDoubt] + phi*h[levelSlope] + fade*h[levelDrift]
	withSlope := h[levelSlope] + phi*h[slopeDoubt] + fade*h[slopeDrift]
	withDrift := h[levelDrift] + phi*h[slopeDrift] + fade*h[driftDoubt]
	kLevel := withLevel + s.toLevel
	kSlope := phi*h[levelSlope] + s.toSlope
	kDrift := h[levelDrift]
	h[levelDoubt] = max(withLevel+phi*withSlope+fade*withDrift+s.toLevel*s.toLevel-precision*kLevel*kLevel, 0)
	h[levelSlope] = phi*withSlope + s.toLevel*s.toSlope - precision*kLevel*kSlope
	h[levelDrift] = withDrift - precision*kLevel*kDrift
	h[slopeDoubt] = phi*phi*h[slopeDoubt] + s.toSlope*s.toSlope - precision*kSlope*kSlope
	h[slopeDrift] = phi*h[slopeDrift] - precision*kSlope*kDrift
	h[driftDoubt] -= precision * kDrift * kDrift
}

// pass moves the mean's state past a row whose deviation is taken to be d.
func (s *series) pass(st *state, at *place, f *prediction, d float64) {
	h := st.header
	st.first[at.first] += s.toFirst * d
	st.second[at.second] += s.toSecond * d
	st.echo[at.first] += s.echoGain * (d - st.echo[at.first])
	h[slope] *= s.rates[damping]
	h[level] += s.toLevel*d + h[slope] + at.fade*h[drift] + s.homing*(h[home]-h[level])
	h[slope] += s.toSlope * d
	d = (d - f.echo) / f.amplitude
	along := h[ring] + 2*s.ringGain*(d-h[ring])
	h[ring], h[ringAcross] = s.cos*along-s.sin*h[ringAcross], s.sin*along+s.cos*h[ringAcross]
	d -= f.ring
	h[swing] += s.rates[swingGain] * (d - h[swing])
	h[last], h[beforeLast] = d-f.swing, h[last]
}

// learnScale takes in the size of a residual. The surge and the slot's spread are each a linear recursion of their
// own, which is stationary as long as its weight times the mean size is below 1.
func (s *series) learnScale(st *state, at *place, f *prediction, size float64) {
	const strangerRows, priorCycles = 50, 12
	h, r := st.header, &s.rates
	if s.stranger && h[seen] < strangerRows {
		h[usual] += h[usual]*(size-1)/(h[seen]+1) + s.floor/strangerRows
		return
	}
	size = within(size, largestSize)
	if now := f.calm * (1 + r[surgeWeight]*(h[surge]-1)) / (h[usual] * at.size); size*now > s.ceiling {
		size = s.ceiling / now
	}
	h[surge] += r[surgeGain] * (size*(1+r[surgeWeight]*(h[surge]-1)) - h[surge])
	gain := r[spreadGain]
	if !s.phased && s.first.period > 0 {
		gain += 1 / (priorCycles + h[seen]/s.first.period)
	}
	st.spread[at.first] += gain * (size*f.calm/(h[usual]*at.size) - st.spread[at.first])
}

// sleep counts the zeros in a slot, and reports whether it has taken care of x. A zero that was expected, or a value
// in a slot that never had one, says nothing of the other rows, and only sets its slot's mean.
func (s *series) sleep(st *state, at *place, f *prediction, x float64) bool {
	if x != 0 {
		st.idle[at.idle] = 0
	} else if f.asleep == 0 {
		st.idle[at.idle]++
	}
	if f.asleep == 0 || x != 0 && f.asleep != soundly {
		return false
	}
	table := st.second
	if len(st.idle) == len(st.first) {
		table = st.first
	}
	table[at.idle] += x - f.base
	st.header[level] += at.fade * st.header[drift]
	st.header[last], st.header[beforeLast] = 0, 0
	return true
}
