package season

import (
	"math"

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
	rows          []traced
	means, scales []float64
}

type traced struct {
	x             float64
	sequence, row int32
	kind          uint8
	opening       bool
}

// horizon returns the length of the forecasts that the rates are fitted to.
func (l *learner) horizon() int { return int(min(max(2*l.first.period, 8), 48)) }

// run traces the recursion under some rates, with its forecasts or without.
func (l *learner) run(at logits, forecasts bool) *trace {
	s := l.series
	s.rates = at.rates()
	s.derive()
	t := &trace{}
	size := 0
	for _, part := range l.stretches {
		size += len(l.x[part.sequence]) - part.start
	}
	var growth []float64
	if forecasts {
		growth = s.growth(l.horizon(), float64(size/len(l.stretches)))
		size *= 2
	}
	t.rows, t.means, t.scales = make([]traced, 0, size), make([]float64, 0, size), make([]float64, 0, size)
	record := func(r traced, mean, scale float64) {
		t.rows, t.means, t.scales = append(t.rows, r), append(t.means, mean), append(t.scales, scale)
	}
	memory, spare := make([]float64, s.stateSize()), make([]float64, s.stateSize())
	st, future := s.view(memory), s.view(spare)
	for _, part := range l.stretches {
		x, places := l.x[part.sequence], l.places[part.sequence]
		short := float64(len(x)-part.start) < 2.5*s.first.period
		clear(memory)
		s.begin(&st, false)
		origin := part.start + 2
		for i := part.start; i < len(x); i++ {
			f := s.predict(&st, &places[i])
			ready := st.header[seen] > 0 && (!f.opening || short)
			if growth != nil && ready && i >= origin {
				copy(spare, memory)
				past := 0.0 // the sum of the variances so far
				for h := range min(len(growth), len(x)-i) {
					g := s.predict(&future, &places[i+h])
					variance := g.scale * g.scale * g.widening * g.widening
					if h > 0 && g.asleep == 0 && !math.IsNaN(x[i+h]) {
						record(traced{x: x[i+h], kind: foretold}, g.mean, math.Sqrt(variance+past*growth[h]))
					}
					past += variance
					future.header[excess] = 0
					future.header[surge] += s.rates[surgeGain] * (g.scale/g.calm - future.header[surge])
					s.pass(&future, &places[i+h], &g, g.mean, s.rates[levelGain])
				}
				origin = i + len(growth) - 1 // so that the origins take every phase in turn
			}
			if f.asleep == 0 && !math.IsNaN(x[i]) && st.header[seen] > 0 {
				r := traced{x: x[i], sequence: int32(part.sequence), row: int32(i), kind: early, opening: f.opening}
				if ready {
					r.kind = counted
				}
				record(r, f.mean, f.scale*f.widening)
			}
			s.update(&st, &places[i], &f, x[i])
		}
	}
	return t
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
	for i, r := range t.rows {
		scales[r.kind].Add(t.scales[i])
		kernels[r.kind].Add(kernel(r.x-t.means[i], t.scales[i]))
	}
	total := 0.0
	for kind, weight := range kindWeights {
		total += weight * (scales[kind].Total() + (dof+1)/2*kernels[kind].Total())
	}
	return total
}

func kernel(e, scale float64) float64 {
	u := e / scale
	return min(1+u*u/dof, 1e100)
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
	for i, r := range t.rows {
		if r.kind == counted {
			at := l.places[r.sequence][r.row].first
			sums[at] += min(math.Abs(r.x-t.means[i]), farOut*t.scales[i]) + l.floor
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
		f := s.predict(&st, &at)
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
		u := (r.x - base.means[i]) / base.scales[i]
		pull := (dof + 1) * u / (dof + u*u)
		weight := math.Sqrt(kindWeights[r.kind])
		meanWeights[i], scaleWeights[i] = weight*inMean/base.scales[i]/nudge, weight*inScale/base.scales[i]/nudge
		columns[len(used)][i], columns[len(used)][n+i] = weight*pull/inMean, weight*(pull*u-1)/inScale
	}
	for c, k := range used {
		at := l.logits
		at[k] += nudge
		t := l.run(at, true)
		for i := range n {
			// A row at which a shift of level is noticed or not has no derivative.
			const steepest = 10
			columns[c][i] = max(min((t.means[i]-base.means[i])*meanWeights[i], steepest), -steepest)
			columns[c][n+i] = max(min((t.scales[i]-base.scales[i])*scaleWeights[i], steepest), -steepest)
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
			at[k] += share * max(min(l.target[k]-at[k], longest), -longest)
		}
		if l.run(at, true).loss()+l.pool.penalty(&at) < least {
			l.logits = at
			break
		}
	}
	l.tangent = nil
}
