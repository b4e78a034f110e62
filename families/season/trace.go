package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// The rates maximise the likelihood of the errors one step ahead, as Student's t, plus a share of that of whole
// forecasts. The first alone would fit the quickest motions of a series, and can be useless twenty steps on.
const dof, forecastShare = 5, 0.3

// trace is a run of the recursion, without the rows that are missing, asleep or in a break.
type trace struct{ rows []traced }

type traced struct {
	// scale has been widened by that factor, where the state was unsure.
	x, mean, scale, widening float64
	row                      int32
	// foretold says that the row was predicted from further back than one step.
	foretold bool
}

// size returns that of the row's error, but at most so many scales.
func (r *traced) size(scales float64) float64 { return min(math.Abs(r.x-r.mean), scales*r.scale) }

func (r *traced) weight() float64 {
	if r.foretold {
		return forecastShare
	}
	return 1
}

// least returns the size of the least residual in the rows from start up to end.
func (t *trace) least(start, end int) float64 {
	least := math.Inf(1)
	for _, r := range t.rows[start:end] {
		least = min(least, math.Abs(r.x-r.mean)/r.scale)
	}
	return least
}

// run traces the recursion under some rates, with its forecasts or without.
func (l *learner) run(at logits, forecasts bool) *trace { return l.retrace(&trace{}, at, forecasts) }

// retrace is run in the room of an earlier trace. Only with forecasts are the scales those of the t.
func (l *learner) retrace(t *trace, at logits, forecasts bool) *trace {
	s := l.series
	s.rates = at.rates()
	s.derive(l.dated)
	size, factor := len(l.x)-l.fitFrom, 1.0
	var growth []float64
	if forecasts {
		growth = s.growth()
		size, factor = 2*size, s.rates[width]
	}
	t.rows = slices.Grow(t.rows[:0], size)
	memory := num.Columns(2, s.stateSize(s.phased))
	st, future := s.view(memory[0]), s.view(memory[1])
	var f prediction
	for p, end := range l.pieces[1:] {
		start := max(l.pieces[p], l.fitFrom)
		if start >= end {
			continue
		}
		clear(memory[0])
		s.begin(&st, false)
		origin := start + 2
		if !s.phased {
			origin += int(s.first.period)
		}
		for i := start; i < end; i++ {
			s.predict(&st, &l.known[i], &f)
			if f.event == ordinary && f.asleep == 0 && st.header[seen] > 0 && !math.IsNaN(l.x[i]) {
				t.rows = append(t.rows, traced{l.x[i], f.mean, factor * f.scale, f.widening, int32(i), false})
			}
			if forecasts && i >= origin && st.header[seen] > 0 && f.event == ordinary {
				copy(memory[1], memory[0])
				l.foretell(t, &s, &future, i, end, growth)
				origin = i + len(growth) - 1 // so that the origins take every phase in turn
			}
			s.update(&st, &l.known[i], &f, l.x[i])
		}
	}
	return t
}

// foretell traces a forecast from the row start, as far as the next break, and uses up the state.
func (l *learner) foretell(t *trace, s *series, st *state, start, end int, growth []float64) {
	var f prediction
	past := 0.0 // the sum of the variances so far
	for h := range min(len(growth), end-start) {
		i, at := start+h, &l.known[start+h]
		s.predict(st, at, &f)
		if f.event > outlier {
			return
		}
		variance := f.scale * f.scale
		if h > 0 && f.asleep == 0 && f.event == ordinary && !math.IsNaN(l.x[i]) {
			scale := s.rates[width] * math.Sqrt(variance+past*growth[h])
			t.rows = append(t.rows, traced{l.x[i], f.mean, scale, 1, int32(i), true})
		}
		past += variance / (f.widening * f.widening)
		st.header[surge] += s.rates[surgeGain] * (1 - s.rates[surgeWeight]) * (1 - st.header[surge])
		s.pass(st, at, &f, f.mean-f.base)
	}
}

// growth returns, for each step h of the forecasts that the rates are fitted to, the mean of ψ₁² … ψₕ², where ψₖ is
// the response to an error k steps before.
func (s *series) growth() []float64 {
	// A sum of errors is nearer to normal than each, and so as a t has a larger scale.
	const summed, shortest, longest = 1.1, 8, 48
	growth := s.impulse(int(min(max(2*s.first.period, shortest), longest)))
	taken, sum := summed*s.temper(2, 1)/2, 0.0
	for h := 1; h < len(growth); h++ {
		sum += taken * taken * growth[h] * growth[h]
		growth[h] = sum / float64(h)
	}
	return growth
}

// loss returns minus the log likelihood, up to a constant.
func (t *trace) loss() float64 {
	scales, kernels := [2]num.LogSum{num.NewLogSum(), num.NewLogSum()}, [2]num.LogSum{num.NewLogSum(), num.NewLogSum()}
	for _, r := range t.rows {
		kind, u := 0, (r.x-r.mean)/r.scale
		if r.foretold {
			kind = 1
		}
		scales[kind].Add(r.scale)
		kernels[kind].Add(min(1+u*u/dof, 1e100))
	}
	total := 0.0
	for kind, weight := range []float64{1, forecastShare} {
		total += weight * (scales[kind].Total() + (dof+1)/2*kernels[kind].Total())
	}
	return total
}

// measureSizes sets the mean size of the errors in each slot over that of all, shrunk toward 1 by the share of their
// differences that is noise.
func (l *learner) measureSizes(t *trace) {
	const noise = 1.2 // the variance of an error's size over its mean, with some to spare
	if l.first.period == 0 || !l.dated {
		return
	}
	sums, counts := make([]float64, slots(l.first.period)), make([]float64, slots(l.first.period))
	for _, r := range t.rows {
		at := l.known[r.row].first
		sums[at] += r.size(farOut)/r.widening + l.floor
		counts[at]++
	}
	mean := num.Sum(sums) / num.Sum(counts)
	var between, filled float64
	for at, count := range counts {
		if count > 0 {
			sums[at] = math.Log(sums[at] / count / mean)
			between += sums[at]*sums[at] - noise/count
			filled++
		}
	}
	between = max(between/max(filled, 1), 0)
	for at, count := range counts {
		sums[at] = math.Exp(sums[at] * between * count / (between*count + noise))
	}
	for i := range l.known {
		l.known[i].size = sums[l.known[i].first]
	}
	l.sizes = sums
	if between == 0 {
		l.sizes = nil
	}
}
