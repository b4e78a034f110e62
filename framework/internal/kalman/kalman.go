package kalman

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Process is a linear law with its G0, which serves rows that lack history.
type Process struct {
	Initial, Transition sdk.Linear
	Lags                []int
}

// Cell is a variable in a row.
type Cell struct{ Variable, Row int }

// Evidence is one sequence of normal scores, with NaN for an unknown cell.
type Evidence struct {
	Z [][]float64
	// Set marks cells that were set by intervention, and so say nothing about
	// their parents.
	Set map[Cell]bool

	ties []sdk.Ties
}

func (p Process) depth() int {
	if len(p.Lags) == 0 {
		return 0
	}
	return p.Lags[len(p.Lags)-1]
}

func (p Process) law(row int) sdk.Linear {
	if row < p.depth() {
		return p.Initial
	}
	return p.Transition
}

// column returns some rows of a column of the design of z.
func (p Process) column(z [][]float64, column, start, end int) []float64 {
	j, lag := sdk.Source(column, len(z), p.Lags)
	return z[j][start-lag : end-lag]
}

// eachError calls visit with the errors of each regression in a block of rows of z,
// which has no gaps.
func (p Process) eachError(z [][]float64, visit func(n sdk.Regression, start int, errors []float64)) {
	const block = 512
	var errors []float64
	for start, end := 0, 0; start < len(z[0]); start = end {
		end = min(start+block, len(z[0]))
		if start < p.depth() {
			end = min(end, p.depth())
		}
		for _, n := range p.law(start) {
			errors = append(errors[:0], z[n.Child][start:end]...)
			floats.AddConst(-n.Intercept, errors)
			for k, column := range n.Parents {
				num.AddScaled(errors, -n.Weights[k], p.column(z, column, start, end))
			}
			visit(n, start, errors)
		}
	}
}

// source says where a column of the design comes from.
type source struct{ column, variable, lag int }

// sources lists the columns that are a parent.
func (p Process) sources(d int) (sources []source) {
	seen := make([]bool, d*(1+len(p.Lags)))
	for _, n := range slices.Concat(p.Initial, p.Transition) {
		for _, column := range n.Parents {
			if !seen[column] {
				j, lag := sdk.Source(column, d, p.Lags)
				seen[column] = true
				sources = append(sources, source{column, j, lag})
			}
		}
	}
	return sources
}

// Score sets the Ratio and the Innovation of each known cell of r, given the known
// cells before it. r.Z is one sequence, without lagged slices. That is exact without
// ties; with them the belief stays normal by matching its moments.
func (p Process) Score(r *sdk.Rows) {
	p.forward(Evidence{Z: r.Z, ties: r.Ties}, func(c Cell, mean, variance float64) {
		r.Normal(c.Variable, c.Row, mean, math.Sqrt(variance), math.Log(variance)/2)
	}, func(int, *belief, int) {})
}

// forward calls known with the prediction of each known cell. At the end of each
// row it calls forget with the number of cells that it is about to drop.
func (p Process) forward(e Evidence, known func(c Cell, mean, variance float64),
	forget func(row int, b *belief, count int)) {
	d := len(e.Z)
	rows := len(e.Z[0])
	depth := p.depth()
	// serial numbers the unknown cells of the last rows in order of arrival in their belief.
	serial := make([]int, d*(depth+1))
	sources := p.sources(d)
	values := make([]float64, d*(1+len(p.Lags)))
	beliefs, all := p.beliefs(e.Z)
	var joint, weights []float64
	var unknown []int
	for row := range rows {
		for _, s := range sources {
			if row >= s.lag {
				values[s.column] = e.Z[s.variable][row-s.lag]
			}
		}
		for _, n := range p.law(row) {
			cell, z, b := Cell{n.Child, row}, e.Z[n.Child][row], beliefs[n.Child]
			if e.Set != nil && e.Set[cell] {
				continue
			}
			mean, variance := n.Intercept, n.Deviation*n.Deviation
			unknown, weights = unknown[:0], weights[:0]
			for k, column := range n.Parents {
				value := values[column]
				if math.IsNaN(value) {
					j, lag := sdk.Source(column, d, p.Lags)
					at := serial[(row-lag)%(depth+1)*d+j] - b.dropped
					unknown = append(unknown, at)
					weights = append(weights, n.Weights[k])
					value = b.mean[at]
				}
				mean += n.Weights[k] * value
			}
			if len(unknown) > 0 || math.IsNaN(z) {
				joint = append(joint[:0], make([]float64, len(b.mean))...)
				for k, at := range unknown {
					num.AddScaled(joint, weights[k], b.cov[at])
				}
				for k, at := range unknown {
					variance += weights[k] * joint[at]
				}
			}
			if math.IsNaN(z) {
				serial[row%(depth+1)*d+n.Child] = b.dropped + len(b.mean)
				mean, variance = e.snap(cell, mean, variance, joint)
				b.add(cell, mean, variance, joint)
				continue
			}
			known(cell, mean, variance)
			if len(unknown) > 0 {
				surprise, share := e.surprise(cell, mean, variance)
				b.observe(surprise, share, variance, joint)
			}
		}
		needed := row + 1 - depth
		if row == rows-1 {
			needed = rows
		}
		for _, b := range all {
			if count := b.before(needed); count > 0 {
				forget(row, b, count)
				b.drop(count)
			}
		}
	}
}
