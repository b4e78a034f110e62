package student

import (
	"math"
	"slices"
	"sync"

	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// grid holds the values of ν that the search tries.
var grid = [...]float64{3, 5.5, 10, 22, 100}

// likelihood takes correlations from the normal scores and ν from the grid, so
// a family costs a few passes over tabulated quantiles and no fitting.
type likelihood struct {
	design *sdk.Design
	values [len(grid)][]func() []float64
}

// Bind implements sdk.Binder.
func (Copula) Bind(_ sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	l := &likelihood{design: d}
	for g, nu := range grid {
		for _, column := range d.Columns {
			l.values[g] = append(l.values[g], sync.OnceValue(func() []float64 { return num.NewStudent(nu).Values(column) }))
		}
	}
	return l, nil
}

func (*likelihood) Close() error { return nil }

func (l *likelihood) Extend(q sdk.Query, out sdk.Fits) error {
	for i := range out.LogLik {
		family := slices.Clone(q.Parents)
		if i > 0 {
			family = append(family, q.Candidates[i-1])
		}
		out.LogLik[i] = 0
		out.Validation[i] = 0
		out.Params[i] = 0
		if len(family) > 0 {
			slices.Sort(family)
			out.LogLik[i], out.Validation[i] = l.family(append(family, q.Child))
			out.Params[i] = float64(len(family) + 1)
		}
	}
	return nil
}

// family scores the last column given the others.
func (l *likelihood) family(columns []int) (logLik, validation float64) {
	m, n := l.design.Moments(), len(columns)
	r := num.Submatrix(nil, m.Cov, len(m.Mean), columns)
	num.Correlate(r, n)
	factor, _ := num.Cholesky(r, n)
	at := func(g, start, end int) float64 {
		y := make([][]float64, n)
		for k, column := range columns {
			y[k] = l.values[g][column]()[start:end]
		}
		return mvt.LogLik(y, factor, n-1, grid[g])
	}
	if n+2 > m.Rows {
		return math.Inf(-1), 0
	}
	const middle = len(grid) / 2
	best, logLik := middle, at(middle, 0, m.Rows)
	for _, step := range [2]int{-1, 1} {
		for g := middle + step; g >= 0 && g < len(grid) && best == g-step; g += step {
			if value := at(g, 0, m.Rows); value > logLik {
				best, logLik = g, value
			}
		}
	}
	if l.design.Validation > 0 {
		validation = at(best, m.Rows, l.design.Rows())
	}
	return logLik, validation
}
