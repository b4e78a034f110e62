package kalman

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// link is an unknown cell regressed on the unknown cells that came after it
// while it could be a parent. Given those, later evidence says nothing of it.
type link struct {
	Cell
	intercept, deviation float64
	weights              []float64
}

// Posterior is the distribution of the unknown cells given all known ones.
type Posterior struct {
	process  Process
	evidence Evidence
	// links cover the first informed rows. No evidence comes after those.
	links    []link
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
	p.forward(Evidence{num.Rows(e.Z, 0, post.informed), e.Set}, func(Cell, float64, float64) {},
		func(_ int, b *belief, count int) {
			post.links = append(post.links, b.regressions(count)...)
		})
	return post
}

// Marginals calls visit with the mean and the deviation of each unknown cell.
func (post *Posterior) Marginals(visit func(c Cell, mean, deviation float64)) {
	// The belief here holds the later cells, newest first.
	b := &belief{}
	for _, l := range slices.Backward(post.links) {
		b.drop(len(b.mean) - len(l.weights))
		weights, joint := slices.Clone(l.weights), make([]float64, len(l.weights))
		slices.Reverse(weights)
		for k, weight := range weights {
			floats.AddScaled(joint, weight, b.cov[k])
		}
		mean := l.intercept + num.Dot(weights, b.mean)
		variance := l.deviation*l.deviation + num.Dot(weights, joint)
		visit(l.Cell, mean, math.Sqrt(variance))
		b.add(l.Cell, mean, variance, joint)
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
	values := make([]float64, len(post.links))
	for k, l := range slices.Backward(post.links) {
		values[k] = l.intercept + num.Dot(l.weights, values[k+1:]) + l.deviation*random.NormFloat64()
		z[l.Variable][l.Row] = values[k]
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
