package query

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
)

// covariancePaths is the fewest paths for a covariance, as far as memory allows. An
// optimiser seeks out the smallest eigenvalues, which 25 paths for each variable
// understate by up to a third.
func covariancePaths(variables, steps int) int {
	return max(min(25*variables, int(scenario.MaxCells)/(3*variables*steps)), 500)
}

// covariance returns that of the variables' totals over all steps, from n paths in the
// model's units.
func covariance(x [][]float64, n int) [][]float64 {
	totals := num.Columns(len(x), n)
	for j, total := range totals {
		for step := range slices.Chunk(x[j], n) {
			floats.Add(total, step)
		}
		floats.AddConst(-num.Sum(total)/float64(n), total)
	}
	gram := num.Gram(totals)
	floats.Scale(1/float64(n-1), gram)
	return slices.Collect(slices.Chunk(gram, len(x)))
}
