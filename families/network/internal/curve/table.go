package curve

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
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
	sizes := make([]float64, len(target))
	linear.Subtract(sizes, append(slices.Clip(t.Columns), target), linear.Regress(s.moments, s.target, s.Columns))
	for i, residual := range sizes {
		sizes[i] = math.Abs(residual)
	}
	return sizes
}
