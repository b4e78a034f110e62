package curve

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Child scores the additive regressions of one child on subsets of a shortlist, from
// two Gram matrices: one for its mean, and one for the size of its residual.
type Child struct {
	// Shortlist holds the design columns, ascending.
	Shortlist []int

	mean, size                 *num.Moments
	meanControls, sizeControls []int
	// linear, bends and spreads hold the terms of each column of the shortlist.
	linear, bends, spreads [][]int
	// price is what a term must gain, in nats.
	price float64
}

// fit returns the gain in nats and the number of terms, when the parents have their
// linear terms, and those of curved any others that pay.
func (c *Child) fit(parents, curved []int) (gain, terms float64) {
	of := func(all [][]int, columns []int) (groups [][]int) {
		for k, column := range c.Shortlist {
			if slices.Contains(columns, column) {
				groups = append(groups, all[k])
			}
		}
		return groups
	}
	mean, size := NewStepwise(c.mean, c.meanControls), NewStepwise(c.size, c.sizeControls)
	controls := len(mean.Columns) + len(size.Columns)
	meanBefore, sizeBefore := mean.Unexplained(), size.Unexplained()
	mean.Add(slices.Concat(of(c.linear, parents)...))
	mean.Select(of(c.bends, curved), c.price)
	size.Select(of(c.spreads, curved), c.price)
	// For the scale this is the score statistic, which unlike −log(1 − R²) stays
	// below what a changing deviation can gain.
	gain = math.Log(meanBefore/mean.Unexplained()) + 1 - size.Unexplained()/sizeBefore
	return gain * float64(c.mean.Rows) / 2, float64(max(len(mean.Columns)+len(size.Columns)-controls, len(parents)))
}

// Extend is that of an sdk.Likelihood, for this child and without validation.
func (c *Child) Extend(q sdk.Query, out sdk.Fits) {
	out.LogLik[0], out.Params[0] = c.fit(q.Parents, q.Parents)
	for k, candidate := range q.Candidates {
		parents := append(slices.Clip(q.Parents), candidate)
		out.LogLik[1+k], out.Params[1+k] = c.fit(parents, parents)
		if !slices.Contains(c.Shortlist, candidate) {
			out.LogLik[1+k] = math.Inf(-1)
		}
	}
}

// Share is what one parent adds to the others.
type Share struct {
	// Gain, in nats, and Terms are those of its bends and spreads.
	Gain, Terms float64
	// Linear is the gain of its linear term.
	Linear float64
}

// Share returns that of a column, given the other parents.
func (c *Child) Share(parents []int, column int) Share {
	others := slices.DeleteFunc(slices.Clone(parents), func(parent int) bool { return parent == column })
	all := append(slices.Clip(others), column)
	without, _ := c.fit(others, others)
	straight, few := c.fit(all, others)
	curved, many := c.fit(all, all)
	return Share{Gain: curved - straight, Terms: many - few, Linear: straight - without}
}
