package curve

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Table holds the terms of a regression, and last its target.
type Table struct {
	Columns [][]float64
}

// Add appends columns, and returns their positions.
func (t *Table) Add(columns ...[]float64) []int {
	first := len(t.Columns)
	t.Columns = append(t.Columns, columns...)
	return num.Indices(len(t.Columns))[first:]
}

// Moments returns those of the terms and a target.
func (t *Table) Moments(target []float64) *num.Moments {
	return num.NewMoments(append(slices.Clip(t.Columns), target))
}

// Sizes returns the absolute residuals of the target that s has fitted.
func (t *Table) Sizes(s *Stepwise, target []float64) []float64 {
	fit, sizes := sdk.Regress(s.moments, s.target, s.Columns), slices.Clone(target)
	for k, weight := range fit.Weights {
		floats.AddScaled(sizes, -weight, t.Columns[s.Columns[k]])
	}
	for i, residual := range sizes {
		sizes[i] = math.Abs(residual - fit.Intercept)
	}
	return sizes
}
