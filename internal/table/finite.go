package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// ErrNotFinite is the cause of a result that is NaN or infinite.
var ErrNotFinite = errors.New("the model is damaged, or does not suit these data; fit it again")

// Finite returns the stream, which fails at a block that holds an infinite number or, unless gaps allows them, NaN.
// Columns that are as a user gave them pass.
func (s Stream) Finite(gaps bool) Stream {
	wrong := func(x float64) bool { return math.IsInf(x, 0) || !gaps && math.IsNaN(x) }
	return func(emit func(*Table) error) error {
		return s(func(block *Table) error {
			for _, c := range block.columns {
				values, _ := c.values.([]float64)
				if row := slices.IndexFunc(values, wrong); row >= 0 && c.given == nil {
					return fmt.Errorf("the result has %g in its column %q: %w", values[row], c.name, ErrNotFinite)
				}
			}
			return emit(block)
		})
	}
}
