package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/terms"
)

// findTransition returns the logistic curve that the rest follows from one level to another, as the uptake of a
// product does, if that is likelier than a wandering level. The curve must be past its middle.
func (l *learner) findTransition(rest levelled) (e effect, found bool) {
	const blocks, leastRows, leastShare, parameters = 32, 8, 0.8, 3
	n := len(rest.x)
	if !l.wanders || n < leastRows || len(l.pieces) > 2 {
		return e, false
	}
	count := n / max(n/blocks, 1)
	x, rows := terms.BlockMeans(rest.x, count), &terms.Rows{}
	for b, step := range terms.BlockMeans(l.clock.Steps, count) {
		if !math.IsNaN(x[b]) {
			x[len(rows.Steps)] = x[b]
			rows.Steps = append(rows.Steps, step)
		}
	}
	x = x[:len(rows.Steps)]
	last := len(x) - 1
	if len(x) < leastRows || !slows(x) {
		return e, false
	}
	mean, deviation := num.MeanDeviation(x)
	floats.AddConst(-mean, x)
	first, span := rows.Steps[0], rows.Steps[last]-rows.Steps[0]
	unexplained := func(at []float64) float64 {
		middle, width := first+span*num.Logistic(at[0], 0, 0.8), span*num.Logistic(at[1], 0.02, 0.4)
		e.term = terms.Term{Kind: terms.Transition, From: middle - width, To: middle + width}
		curve := e.term.Columns(rows)[0]
		floats.AddConst(-num.Sum(curve)/float64(len(x)), curve)
		e.weights[0] = num.Dot(curve, x) / num.Dot(curve, curve)
		return math.Log(max(1-e.weights[0]*num.Dot(curve, x)/num.Dot(x, x), 1e-12))
	}
	halfway := slices.IndexFunc(x, func(v float64) bool { return (v-(x[0]+x[last])/2)*(x[last]-x[0]) > 0 })
	start := []float64{within(6*(float64(halfway)/float64(last)-0.4), 3), 0}
	if !(deviation > 0) || unexplained(start) > math.Log(1-leastShare) {
		return e, false
	}
	best, _ := num.Descend(unexplained, start, 1e-3)
	unexplained(best)
	without := rest.noises()[0]
	rest.x = floats.AddScaledTo(make([]float64, n), rest.x, -e.weights[0], e.term.Columns(l.clock)[0])
	with, _ := rest.fitNoise(0)
	return e, without.fit()-with.fit() > parameters*l.price()
}

// slows reports whether the last sixth of x is no steeper than the whole.
func slows(x []float64) bool {
	last := len(x) - 1
	steps := last/6 + 1
	return math.Abs(x[last]-x[last-steps])/float64(steps) <= math.Abs(x[last]-x[0])/float64(last)
}

func isTransition(e effect) bool { return e.term.Kind == terms.Transition }

// transitionVariance returns that of the slope after the training rows, if they end on a transition: it is known
// to about half of itself, and no better than that of a line through the last third of the rows.
func (l *learner) transitionVariance() float64 {
	k := slices.IndexFunc(l.effects, isTransition)
	if k < 0 {
		return 0
	}
	curve := l.effects[k].term.Columns(&terms.Rows{Steps: []float64{l.end, l.end + 1}})[0]
	slope, rows := l.effects[k].weights[0]*(curve[1]-curve[0]), l.rows/3
	return slope*slope/4 + 12*l.deviation()*l.deviation()/(rows*rows*rows)
}
