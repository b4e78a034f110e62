package query

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// mapValues applies a rising function to the gap's quantiles and draws.
func (g *Gap) mapValues(f func(float64) float64) {
	for _, values := range [][]float64{g.Quantiles, g.Draws} {
		for k, x := range values {
			values[k] = f(x)
		}
	}
}

// unscale takes gaps back through standardize_each and detrend_each.
func unscale(m *model.Model, set *dataset.Set, gaps []*Gap) error {
	for _, g := range gaps {
		offset, scale := set.Unscale(m.Index(g.Name), g.Row)
		if math.IsNaN(offset) {
			return fmt.Errorf("column %q has no value in one of the recordings to tell its scale there", g.Name)
		}
		g.Mean, g.Error = offset+scale*g.Mean, scale*g.Error
		g.mapValues(func(x float64) float64 { return offset + scale*x })
	}
	return nil
}

// guessLevels fills the gaps of the levels from which a set of changes was made. A
// price that was filled forward counts as a gap, but is left as it was read.
func guessLevels(ctx context.Context, m *model.Model, set *dataset.Set, ask model.Guessing) ([]*Gap, error) {
	raw := set.AsRead()
	levels := *raw
	levels.Columns = num.Clone(raw.Columns)
	for j, column := range levels.Columns {
		fresh, _ := set.Levels(j)
		for row, level := range fresh {
			column[set.RowAsRead(row)] = level
		}
		for _, q := range raw.Sequences {
			if own := column[q.Start:q.End]; fresh != nil && m.Variables[j].Derived == nil && len(num.Observed(own)) == 0 {
				return nil, fmt.Errorf("column %q has no value in %s to start its level from", raw.Names[j], q.Name)
			}
		}
	}
	gaps, err := guess(ctx, m, &levels, ask)
	return slices.DeleteFunc(gaps, func(g *Gap) bool { return !math.IsNaN(raw.Columns[m.Index(g.Name)][g.Row]) }), err
}

// confine keeps the gaps of prepared columns whole, or above 0, if their values as read are.
func confine(m *model.Model, raw *dataset.Set, gaps []*Gap) {
	supports := make([]sdk.Support, len(raw.Columns))
	for j, column := range raw.Columns {
		if !num.HasNaN(column) {
			continue
		}
		x := num.Observed(column)
		supports[j].Whole = !slices.ContainsFunc(x, func(value float64) bool { return value != math.Trunc(value) })
		if !slices.ContainsFunc(x, func(value float64) bool { return value < 0 }) {
			supports[j].Low = new(0.0)
		}
	}
	for _, g := range gaps {
		g.mapValues(supports[m.Index(g.Name)].Nearest)
	}
}
