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
type trace struct{ rows []traced }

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
	t.rows = slices.Grow(t.rows[:0], size)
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

// values returns the counted rows of the variable.
func (t *trace) values(l *learner) (y []float64) {
	for _, r := range t.rows {
		if r.kind == counted {
			y = append(y, l.y[r.sequence][r.row])
		}
	}
	return y
}

// spreads returns the mean size of the errors in each slot over that of all, shrunk
// toward 1 by the share of their differences that is noise.
func (t *trace) spreads(l *learner) []float64 {
	const noise = 1.2 // the variance of an error's size over its mean, with some to spare
	sums, counts := make([]float64, len(l.spreads)), make([]float64, len(l.spreads))
	for _, r := range t.rows {
		if r.kind == counted {
			at := l.places[r.sequence][r.row].first
			sums[at] += r.size(farOut) + l.floor
			counts[at]++
		}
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
	return sums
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
		at := place{
			first: int32(slot(step, s.first.period, len(st.first))), second: int32(slot(step, s.second.period, len(st.second))),
		}
		at.size = 1
		var f prediction
		s.predict(&st, &at, &f)
		sum += f.mean * f.mean
		growth[h] = sum / max(step, 1)
		s.pass(&st, &at, &f, f.mean+e, s.rates[levelGain])
		e = 0
	}
	return growth
}

// tangent is the quadratic that approximates the log likelihood around some logits.
type tangent struct {
	// information is Fisher's, row by row.
	information [rateCount * rateCount]float64
	gradient    logits
	loss        float64
}

// fitted lists the rates that the series' shape uses.
func (l *learner) fitted() []int {
	used := []int{levelGain, swingWeight, swingGain, firstLag, secondLag, trust, anchor, spreadGain, spreadWeight, surgeWeight, surgeGain}
	if l.shape.wanders {
		used = append(used, slopeGain, damping)
	}
	if l.first.period > 0 {
		used = append(used, firstGain, firstPrior, tilt, echoWeight, echoGain, ringWeight, ringGain)
	}
	if l.second.period > 0 {
		used = append(used, secondGain, secondPrior)
	}
	if l.unit > 0 {
		used = append(used, []int{firstLoan, secondLoan}[:len(l.model.loans)]...)
	}
	return used
}

// score sets the tangent, by finite differences of the means and scales.
func (l *learner) score() {
	const nudge = 0.02
	// The square roots of the information in a t's mean and in its log scale.
	inMean, inScale := math.Sqrt((dof+1.0)/(dof+3)), math.Sqrt(2.0*dof/(dof+3))
	t := l.run(l.logits, false)
	l.measure(t)
	l.spreads = t.spreads(l)
	l.place()
	base := l.run(l.logits, true)
	used := l.fitted()
	n := len(base.rows)
	// Each column holds the means' part and then the scales'. The last is the score.
	columns := num.Columns(len(used)+1, 2*n)
	meanWeights, scaleWeights := make([]float64, n), make([]float64, n)
	for i, r := range base.rows {
		u := (r.x - r.mean) / r.scale
		pull := (dof + 1) * u / (dof + u*u)
		weight := math.Sqrt(kindWeights[r.kind])
		meanWeights[i], scaleWeights[i] = weight*inMean/r.scale/nudge, weight*inScale/r.scale/nudge
		columns[len(used)][i], columns[len(used)][n+i] = weight*pull/inMean, weight*(pull*u-1)/inScale
	}
	for c, k := range used {
		at := l.logits
		at[k] += nudge
		l.retrace(t, at, true)
		for i := range n {
			// A row at which a shift of level is noticed or not has no derivative.
			const steepest = 10
			columns[c][i] = within((t.rows[i].mean-base.rows[i].mean)*meanWeights[i], steepest)
			columns[c][n+i] = within((t.rows[i].scale-base.rows[i].scale)*scaleWeights[i], steepest)
		}
	}
	l.tangent = &tangent{loss: base.loss()}
	if n == 0 {
		return
	}
	gram := num.Gram(columns)
	for a, k := range used {
		row := gram[a*len(columns):]
		l.tangent.gradient[k] = row[len(used)]
		for b, other := range used {
			l.tangent.information[k*rateCount+other] = row[b]
		}
	}
}

// step moves the logits toward their target, as far as that improves the posterior.
func (l *learner) step() {
	const longest = 1.5
	least := l.tangent.loss + l.pool.penalty(&l.logits)
	for _, share := range []float64{1, 0.4, 0.1} {
		at := l.logits
		for k := range at {
			at[k] += share * within(l.target[k]-at[k], longest)
		}
		if l.run(at, true).loss()+l.pool.penalty(&at) < least {
			l.logits = at
			break
		}
	}
	l.tangent = nil
}
