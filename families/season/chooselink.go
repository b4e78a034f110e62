package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk/terms"
)

// chooseLinks gives each series the link under which a rough model has the highest posterior, in about so many
// rows. The prior favours the plain scale, and the links that the other series favour.
func chooseLinks(group []*learner, rows int) {
	const handicap, weight = 0.75, 2
	losses := make([][]float64, len(group))
	parallel.Each(len(group), func(j int) { losses[j] = group[j].linkLosses(rows) })
	votes := []float64{1, 1, 1}
	for _, loss := range losses {
		if loss != nil {
			votes[floats.MinIdx(loss)]++
		}
	}
	for j, loss := range losses {
		if loss == nil {
			continue
		}
		votes[floats.MinIdx(loss)]--
		prior := make([]float64, len(loss))
		for k := range prior {
			prior[k] = handicap*float64(k) - weight*math.Log(votes[k])
		}
		votes[floats.MinIdx(loss)]++
		floats.Add(loss, prior)
		group[j].link.form = form(floats.MinIdx(loss))
	}
}

// linkLosses sets the link's offset, and returns the loss of each form; or nil if only the plain one will do. Zeros
// are left out: they would be the likelier, the more a link stretches them.
func (l *learner) linkLosses(rows int) []float64 {
	const mostRows, cycles = 1500, 8
	l.chooseTables()
	positive := slices.DeleteFunc(slices.Clone(l.y), func(y float64) bool { return !(y > 0) })
	if len(positive) < 4 || slices.ContainsFunc(l.y, func(y float64) bool { return y < 0 }) {
		return nil
	}
	l.link.offset = max(slices.Min(positive)/100, 1e-100)
	if slices.Contains(l.y, 0) {
		l.link.offset = max(num.Median(positive)/10, l.resolution)
	}
	first := max(len(l.y)-max(min(rows, mostRows), int(cycles*l.first.period)), 0)
	losses := make([]float64, logarithm+1)
	for k := range losses {
		losses[k] = l.roughLoss(link{form: form(k), offset: l.link.offset}, first)
	}
	return losses
}

// roughLoss returns minus the log likelihood of the positive rows from first on, under a link, a profile and the
// better of a slow and a quick level. The errors are Student's.
func (l *learner) roughLoss(k link, first int) float64 {
	v := levelled{slices.Clone(l.linked(k, 0)), l.fresh()}
	blank(v.x, l.zeroRuns)
	v = v.from(first)
	y, steps := l.y[first:], l.clock.Steps[first:]
	l.removeInputs(v, first)
	(&parts{floor: l.resolution / k.slope(l.middle) / 2}).clip(v.x)
	if period := l.first.period; period > 0 {
		means := newProfile(aroundMovingMean(v.x, period), steps, period).means
		for i, step := range steps {
			v.x[i] -= means[slot(step, period, len(means))]
		}
	}
	least := math.Inf(1)
	for _, gain := range []float64{0.1, 1} {
		n, errors := v.fitNoise(gain)
		jacobian, sizes := num.NewLogSum(), errors[:0]
		for i, e := range errors {
			if y[i] > 0 && e != 0 {
				jacobian.Add(k.slope(y[i]))
				sizes = append(sizes, e*e)
			}
		}
		least = min(least, studentLoss(sizes)+jacobian.Total()+n.sizes)
	}
	return least
}

// removeInputs takes out of the rows from first on what the exogenous series do at once, or it would pass for skew.
func (l *learner) removeInputs(v levelled, first int) {
	if len(l.exogenous) == 0 {
		return
	}
	s := v.smoother(0.3)
	candidates := make([]terms.Candidate, len(l.exogenous))
	for e := range candidates {
		changes := s.deviations(l.clock.Inputs[responses*e][first:])
		candidates[e] = terms.Candidate{Columns: [][]float64{changes}, Price: l.price()}
	}
	for e, weights := range terms.Select(s.deviations(v.x), candidates, s.rows).Weights {
		if weights != nil {
			num.AddScaled(v.x, -weights[0], l.clock.Inputs[responses*e][first:])
		}
	}
}

// studentLoss returns minus the log likelihood of some squared errors, under a t whose scale is fitted to them.
func studentLoss(squares []float64) float64 {
	const rounds = 4
	n := float64(len(squares))
	if n == 0 {
		return 0
	}
	variance := max(num.Ranked(squares, len(squares)/2), 1e-6*num.Sum(squares)/n, 1e-200)
	for range rounds {
		sum := 0.0
		for _, q := range squares {
			sum += (dof + 1) * q / (dof + q/variance)
		}
		variance = max(sum/n, 1e-200)
	}
	kernels := num.NewLogSum()
	for _, q := range squares {
		kernels.Add(min(1+q/variance/dof, 1e100))
	}
	return n*math.Log(variance)/2 + (dof+1)/2*kernels.Total()
}
