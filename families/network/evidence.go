package network

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// evidence is that for one edge, given the child's other parents and the confounds.
type evidence struct {
	// weight is the partial correlation.
	weight float64
	// p tests that the edge is absent, and q is its false discovery rate among all the
	// edges that might have been found.
	p, q float64
}

// tested holds the evidence for each of a child's parents.
type tested struct {
	parents  []int
	evidence []evidence
}

// test brings l.tests up to date with the arrows.
func (l *learner) test() {
	parallel.Each(len(l.arrows), func(child int) {
		if parents := l.arrows[child]; !slices.Equal(l.tests[child].parents, parents) {
			l.tests[child] = tested{parents, l.weigh(child, parents)}
		}
	})
	var between []*evidence
	var p []float64
	for child, t := range l.tests {
		for k, parent := range t.parents {
			if !l.own(child, parent) {
				between = append(between, &t.evidence[k])
				p = append(p, t.evidence[k].p)
			}
		}
	}
	for k, q := range num.DiscoveryRates(p, l.candidates) {
		between[k].q = q
	}
}

// own reports whether a column is the child's own past.
func (l *learner) own(child, column int) bool { return column%len(l.design.Names) == child }

// inflation returns the number of the child's rows that are worth an independent one.
func (l *learner) inflation(child int) float64 {
	if l.causal.EffectiveRows == nil {
		return 1
	}
	return float64(l.causal.Rows) / l.causal.EffectiveRows[child]
}

// regression is that of a child on some columns, from their covariances.
type regression struct {
	child   int
	columns []int
	// inverse is that of the covariance matrix of the columns followed by the child.
	inverse []float64
}

// regress takes noise, unless it is nil, off the variances of each variable's columns.
func (l *learner) regress(child int, columns []int, noise []float64) (r regression, proper bool) {
	own := make([]float64, len(columns))
	for i, column := range columns {
		if noise != nil && column < len(l.design.Columns) {
			own[i] = noise[column%len(noise)]
		}
	}
	return regress(l.adjusted.Covariances(), child, columns, own)
}

// regress takes some noise off the variances of the first columns, and reports whether a covariance matrix is left.
func regress(m *sdk.Moments, child int, columns []int, noise []float64) (r regression, proper bool) {
	k := len(columns)
	cov := m.Submatrix(nil, append(slices.Clip(columns), child))
	for i, variance := range noise {
		cov[i*(k+1)+i] -= variance
	}
	factor, proper := num.Cholesky(cov, k+1)
	return regression{child, columns, factor.Inverse()}, proper
}

// at returns an entry of the inverse. The child's position is len(r.columns).
func (r regression) at(i, j int) float64 { return r.inverse[i*(len(r.columns)+1)+j] }

// precision returns one over the variance of the residual.
func (r regression) precision() float64 { return r.at(len(r.columns), len(r.columns)) }

func (r regression) coefficient(i int) float64 { return -r.at(len(r.columns), i) / r.precision() }

// ofColumns returns an entry of the inverse of the columns' own covariances, by blockwise inversion.
func (r regression) ofColumns(i, j int) float64 {
	child := len(r.columns)
	return r.at(i, j) - r.at(child, i)*r.at(child, j)/r.precision()
}

// correlation returns the partial correlation of the child with column i.
func (r regression) correlation(i int) float64 {
	rho := -r.at(len(r.columns), i) / math.Sqrt(r.at(i, i)) / math.Sqrt(r.precision())
	if math.IsNaN(rho) {
		return 0
	}
	return max(-1, min(rho, 1))
}

// weigh tests each parent by Student's t, again with a variance that holds under
// autocorrelation and changing scale, and again if allowing for noise shrinks it. The
// largest p counts.
func (l *learner) weigh(child int, parents []int) []evidence {
	const shrunk = 2.0 / 3
	a := l.adjusted
	seen, _ := l.regress(child, a.Given(child, parents), nil)
	all := make([]evidence, len(parents))
	for k := range all {
		all[k] = evidence{weight: seen.correlation(k), p: 1}
	}
	if l.design.Initial || !slices.ContainsFunc(parents, func(parent int) bool { return !l.own(child, parent) }) {
		return all
	}
	rows, tau := a.Covariances().Rows, l.inflation(child)
	robust, blocks := l.robustSquares(seen, a.Residual(child, parents))
	for k, parent := range parents {
		share, r := l.overlap.share(child, parent), all[k].weight
		df := share*float64(rows-a.Params) - float64(len(seen.columns)+1)
		all[k].p = max(
			tail(df*r*r/max(1-r*r, num.Singular)/tau, df),
			tail(robust[k]*df/float64(rows), min(df, blocks-1)))
	}
	if latent, ok := l.denoised(child, parents); ok {
		robust, blocks := l.robustSquares(latent, l.residual(latent))
		for k := range parents {
			if ratio := latent.coefficient(k) / seen.coefficient(k); ratio <= 0 {
				all[k].p = 1
			} else if ratio < shrunk {
				all[k].p = max(all[k].p, tail(robust[k], blocks-1))
			}
		}
	}
	for k, parent := range parents {
		if l.bends(child, parent) {
			s := l.curves[child].Share(parents, parent)
			gain := (s.Gain + s.Linear) * l.overlap.share(child, parent) / tau
			all[k].p = num.LikelihoodRatioTest(gain, s.Terms+1)
		}
	}
	return all
}

// residual returns the regression's, with mean 0.
func (l *learner) residual(r regression) []float64 {
	residual := slices.Clone(l.adjusted.Columns[r.child])
	for k, column := range r.columns {
		num.AddScaled(residual, -r.coefficient(k), l.adjusted.Columns[column])
	}
	floats.AddConst(-num.Sum(residual)/float64(len(residual)), residual)
	return residual
}

// tail returns P(T² > t2) for Student's T.
func tail(t2, df float64) float64 {
	if !(df >= 1 && t2 > 0) {
		return 1
	}
	return mathext.RegIncBeta(df/2, 0.5, df/(df+t2))
}

// robustSquares returns each coefficient's t², with the variance that the sums of its
// scores in blocks of rows show, and the number of those blocks.
func (l *learner) robustSquares(r regression, residual []float64) (squares []float64, blocks float64) {
	const usualBlocks, fewestBlocks, memories = 128, 12, 6
	m, k := l.adjusted.Covariances(), len(r.columns)
	n := m.Rows
	length := max(1, n/usualBlocks, min(int(memories*(l.inflation(r.child)-1)), n/fewestBlocks))
	inverse := num.Columns(k, k)
	for i, row := range inverse {
		for j := range row {
			row[j] = r.ofColumns(i, j)
		}
	}
	sums, totals, squares := make([]float64, k), make([]float64, k), make([]float64, k)
	for start := 0; start < n; start += length {
		block := residual[start:min(start+length, n)]
		sum := num.Sum(block)
		for j, column := range r.columns {
			sums[j] = num.Dot(block, l.adjusted.Columns[column][start:]) - sum*m.Mean[column]
		}
		for i, row := range inverse {
			score := num.Dot(row, sums) / float64(n)
			totals[i] += score
			squares[i] += score * score
		}
		blocks++
	}
	for i := range squares {
		variance := (squares[i] - totals[i]*totals[i]/blocks) * blocks / (blocks - 1)
		squares[i] = r.coefficient(i) * r.coefficient(i) / max(variance, 1e-300)
	}
	return squares, blocks
}
