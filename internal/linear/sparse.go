package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Sparse returns a law for the variables of a design's first columns in which each depends on at most so many of the
// columns before it in a DenseOrder (Vecchia's approximation). Those are chosen one by one, by what they explain.
func Sparse(m *num.Moments, variables, columns, most int) sdk.Linear {
	if m.Cov == nil {
		return sparseAmongClosest(m, variables, columns, most)
	}
	l := make(sdk.Linear, variables)
	parallel.EachBlock(variables, 64, func(start, end int) {
		room := num.Columns(most+2, columns)
		for child := start; child < end; child++ {
			l[child] = Regress(m, child, forward(m, child, variables, room))
		}
	})
	return l
}

// sparseAmongClosest is Sparse for moments on demand. A child chooses among the columns that correlate most with it.
func sparseAmongClosest(m *num.Moments, variables, columns, most int) sdk.Linear {
	children := make([]num.Weighted, variables)
	for child := range children {
		children[child] = Residual(sdk.Regression{Child: child})
	}
	closest := m.Closest(children, columns, 2*most, func(child, c int) bool { return c < child || c >= variables })
	l := make(sdk.Linear, variables)
	parallel.Each(variables, func(child int) {
		family := append([]int{child}, closest[child]...)
		own := m.Among(family)
		l[child] = Regress(own, 0, forward(own, 0, 1, num.Columns(most+2, len(family))))
		l[child].Child, l[child].Parents = child, num.Pick(family, l[child].Parents)
	})
	return l
}

// forward selects the parents of a child by a partial Cholesky factor, for which room has all rows but two. It takes
// none that would leave next to nothing of the child, or of which the others leave next to nothing.
func forward(m *num.Moments, child, variables int, room [][]float64) (parents []int) {
	const negligible = 1e-8
	variances, covariances, factor := room[0], room[1], room[2:]
	copy(covariances, m.Row(child))
	for c := range variances {
		variances[c] = m.Row(c)[c]
	}
	for _, row := range factor {
		best, most := -1, 0.0
		for c, variance := range variances {
			eligible := (c < child || c >= variables) && variance > negligible
			if square := covariances[c] * covariances[c]; eligible && square > most*variance {
				best, most = c, square/variance
			}
		}
		if best < 0 || variances[child]-most < negligible {
			break
		}
		copy(row, m.Row(best))
		for _, earlier := range factor[:len(parents)] {
			num.AddScaled(row, -earlier[best], earlier)
		}
		floats.Scale(1/math.Sqrt(variances[best]), row)
		num.AddScaled(covariances, -row[child], row)
		for c, loading := range row {
			variances[c] -= loading * loading
		}
		parents = append(parents, best)
	}
	slices.Sort(parents)
	return parents
}
