package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// The rates maximise the likelihood of the errors one step ahead, as Student's t,
// plus a share of that of whole forecasts. The first alone would fit the quickest
// motions of a series, and can be useless twenty steps on.
const dof, forecastShare = 5, 0.3

// The kinds of row in a trace.
const (
	// A counted row was predicted one step ahead. So was an early one, but by a state
	// that says little of the rates. A foretold row was predicted from further back.
	counted = iota
	early
	foretold
	kinds
)

var kindWeights = [kinds]float64{counted: 1, foretold: forecastShare}

// trace is a run of the recursion over the stretches, without the rows that are
// missing or asleep.
type trace struct {
	rows []traced
	// lowest and highest bound the heights of the level, once it has settled.
	lowest, highest float64
}

type traced struct {
	x, mean, scale float64
	sequence, row  int32
	kind           uint8
	opening        bool
}

// size returns that of the row's error, but at most so many scales.
func (r *traced) size(scales float64) float64 { return min(math.Abs(r.x-r.mean), scales*r.scale) }

// kernel returns 1 + u²/ν for the row's standardised error u.
func (r *traced) kernel() float64 {
	u := (r.x - r.mean) / r.scale
	return min(1+u*u/dof, 1e100)
}

// horizon returns the length of the forecasts that the rates are fitted to.
func (l *learner) horizon() int { return int(min(max(2*l.first.period, 8), 48)) }

// run traces the recursion under some rates, with its forecasts or without.
func (l *learner) run(at logits, forecasts bool) *trace {
	return l.retrace(&trace{}, at, forecasts)
}

// retrace is run in the room of an earlier trace.
func (l *learner) retrace(t *trace, at logits, forecasts bool) *trace {
	s := l.series
	s.rates = at.rates()
	s.derive()
	size := 0
	for _, part := range l.stretches {
		size += len(l.x[part.sequence]) - part.start
	}
	var growth []float64
	if forecasts {
		growth = s.growth(l.horizon(), float64(size/len(l.stretches)))
		size *= 2
	}
	*t = trace{rows: slices.Grow(t.rows[:0], size), lowest: math.Inf(1), highest: math.Inf(-1)}
	memory, spare := make([]float64, s.stateSize()), make([]float64, s.stateSize())
	st, future := s.view(memory), s.view(spare)
	var f prediction
	for _, part := range l.stretches {
		x, places := l.x[part.sequence], l.places[part.sequence]
		allOpening := float64(len(x)-part.start) < 2.5*s.first.period
		clear(memory)
		s.begin(&st, false)
		origin := part.start + 2
		for i := part.start; i < len(x); i++ {
			s.predict(&st, &places[i], &f)
			kind := uint8(counted)
			if f.opening && !allOpening {
				kind = early
			}
			if forecasts && kind == counted && st.header[seen] > 0 && i >= origin {
				copy(spare, memory)
				t.foretell(&s, &future, x[i:], places[i:], growth)
				origin = i + len(growth) - 1 // so that the origins take every phase in turn
			}
			if f.asleep == 0 && !math.IsNaN(x[i]) && st.header[seen] > 0 {
				r := t.add(kind, x[i], f.mean, f.scale*f.widening)
				r.sequence, r.row, r.opening = int32(part.sequence), int32(i), f.opening
			}
			s.update(&st, &places[i], &f, x[i])
			if !forecasts && kind == counted && st.header[excess] == 0 {
				t.lowest, t.highest = min(t.lowest, st.height()), max(t.highest, st.height())
			}
		}
	}
	return t
}

func (t *trace) add(kind uint8, x, mean, scale float64) *traced {
	t.rows = append(t.rows, traced{})
	r := &t.rows[len(t.rows)-1]
	r.kind, r.x, r.mean, r.scale = kind, x, mean, scale
	return r
}

// foretell traces a forecast of the first rows of x, and uses up the state.
func (t *trace) foretell(s *series, st *state, x []float64, places []place, growth []float64) {
	var f prediction
	past := 0.0 // the sum of the variances so far
	for h := range min(len(growth), len(x)) {
		s.predict(st, &places[h], &f)
		variance := f.scale * f.scale * f.widening * f.widening
		if h > 0 && f.asleep == 0 && !math.IsNaN(x[h]) {
			t.add(foretold, x[h], f.mean, math.Sqrt(variance+past*growth[h]))
		}
		past += variance
		st.header[excess] = 0
		st.header[surge] += s.rates[surgeGain] * (f.scale/f.calm - st.header[surge])
		s.pass(st, &places[h], &f, f.mean, s.rates[levelGain])
	}
}

// runAll traces all rows, where run takes only the stretches.
func (l *learner) runAll() *trace {
	all := *l
	all.stretches = make([]stretch, len(l.x))
	for k := range all.stretches {
		all.stretches[k].sequence = k
	}
	return all.run(l.logits, false)
}

// loss returns minus the log likelihood, up to a constant.
func (t *trace) loss() float64 {
	var scales, kernels [kinds]num.LogSum
	for kind := range kinds {
		scales[kind], kernels[kind] = num.NewLogSum(), num.NewLogSum()
	}
	for _, r := range t.rows {
		scales[r.kind].Add(r.scale)
		kernels[r.kind].Add(r.kernel())
	}
	total := 0.0
	for kind, weight := range kindWeights {
		total += weight * (scales[kind].Total() + (dof+1)/2*kernels[kind].Total())
	}
	return total
}

// summed widens a sum of errors, which is nearer to normal than each, and so as a t
// has a larger scale.
const summed = 1.1

// growth returns, for each step h of a forecast, the mean of ψ₁² … ψₕ², where ψₖ is
// the response to an error k steps before, halfway through so many rows.
func (s series) growth(horizon int, rows float64) []float64 {
	s.drift, s.rates[tilt] = 0, 0
	st := s.view(make([]float64, s.stateSize()))
	st.header[firstCycles] = max(s.firstPace*rows/2, 1)
	st.header[secondCycles] = s.secondPace * rows / 2
	growth := make([]float64, horizon)
	sum, e := 0.0, summed*s.temper(2, 1)/2
	for h := range growth {
		step := float64(h)
		at := place{size: 1}
		at.first = int32(slot(step, s.first.period, len(st.first)))
		at.second = int32(slot(step, s.second.period, len(st.second)))
		var f prediction
		s.predict(&st, &at, &f)
		sum += f.mean * f.mean
		growth[h] = sum / max(step, 1)
		s.pass(&st, &at, &f, f.mean+e, s.rates[levelGain])
		e = 0
	}
	return growth
}
