package kalman

import (
	"math"
	"math/rand/v2"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Posterior is the distribution of the unknown cells given all known ones.
type Posterior struct {
	process  Process
	evidence Evidence
	// field and means cover the first informed rows. No evidence comes after those.
	field    *Field
	means    []float64
	informed int
}

// Condition returns the posterior of the evidence's unknown cells.
func (p Process) Condition(e Evidence) *Posterior {
	post := &Posterior{process: p, evidence: e}
	for j, column := range e.Z {
		for row := len(column) - 1; row >= post.informed; row-- {
			if !math.IsNaN(column[row]) && !e.Set[Cell{j, row}] {
				post.informed = row + 1
			}
		}
	}
	informed := num.Rows(e.Z, 0, post.informed)
	post.field = p.Field(Evidence{Z: informed, Set: e.Set}, nil, nil)
	if len(post.field.Cells) > 0 {
		z := num.Clone(informed)
		for _, c := range post.field.Cells {
			z[c.Variable][c.Row] = 0
		}
		post.means = post.field.Step(z)
	}
	return post
}

// Marginals calls visit with the mean and the deviation of each unknown cell.
func (post *Posterior) Marginals(visit func(c Cell, mean, deviation float64)) {
	for k, deviation := range post.field.Deviations() {
		visit(post.field.Cells[k], post.means[k], deviation)
	}
	if post.informed < len(post.evidence.Z[0]) {
		post.process.forward(post.evidence, func(Cell, float64, float64) {}, func(_ int, b *belief, count int) {
			for k, c := range b.cells[:count] {
				if c.Row >= post.informed {
					visit(c, b.mean[k], math.Sqrt(b.cov[k][k]))
				}
			}
		})
	}
}

// Draw fills the unknown cells of z, a copy of the evidence, with a joint draw.
func (post *Posterior) Draw(z [][]float64, random *rand.Rand) {
	for k, distance := range post.field.Draw(random) {
		c := post.field.Cells[k]
		z[c.Variable][c.Row] = post.means[k] + distance
	}
	p := post.process
	for row := post.informed; row < len(z[0]); row++ {
		for _, n := range p.law(row) {
			if !math.IsNaN(post.evidence.Z[n.Child][row]) {
				continue
			}
			value := n.Intercept + n.Deviation*random.NormFloat64()
			for k, column := range n.Parents {
				j, lag := sdk.Source(column, len(z), p.Lags)
				value += n.Weights[k] * z[j][row-lag]
			}
			z[n.Child][row] = value
		}
	}
}
