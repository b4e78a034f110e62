package query

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// unscale takes gaps back through standardize_each and detrend_each.
func unscale(m *model.Model, set *dataset.Set, gaps []*Gap) error {
	for _, gap := range gaps {
		offset, scale := set.Unscale(m.Index(gap.Name), gap.Row)
		if math.IsNaN(offset) {
			return errors.New(gap.Name + " has no value in one of the recordings to tell its scale there")
		}
		gap.Mean, gap.Error = offset+scale*gap.Mean, scale*gap.Error
		for _, values := range [][]float64{gap.Quantiles, gap.Draws} {
			for k, x := range values {
				values[k] = offset + scale*x
			}
		}
	}
	return nil
}

// imputeLevels fills the gaps of prices under a model of their changes. It draws
// the unknown one-step changes given all else, and then spreads evenly over them
// what their sum misses of the next known level: a Brownian bridge.
func imputeLevels(ctx context.Context, m *model.Model, raw *dataset.Set, kinds []dataset.Change,
	ask Imputation) ([]*Gap, error) {
	changes := *raw
	changes.Columns = num.Unknown(len(raw.Names), raw.Rows())
	for j, column := range raw.Columns {
		for _, q := range raw.Sequences {
			for row, before := q.Start, math.NaN(); row < q.End; row++ {
				changes.Columns[j][row] = kinds[j].Between(before, column[row])
				before = column[row]
			}
		}
	}
	wanted := ask.Draws
	ask.Draws = max(RoundSamples(wanted, 0), 400)
	unknown, err := impute(ctx, m, &changes, ask)
	if err != nil {
		return nil, err
	}
	drawn := make([]map[int][]float64, len(raw.Names))
	for j := range drawn {
		drawn[j] = map[int][]float64{}
	}
	for _, gap := range unknown {
		drawn[m.Index(gap.Name)][gap.Row] = gap.Draws
	}
	var gaps []*Gap
	for j, column := range raw.Columns {
		for _, q := range raw.Sequences {
			for start := q.Start; start < q.End; start++ {
				end := start
				for end < q.End && math.IsNaN(column[end]) {
					end++
				}
				if start == q.Start && end == q.End {
					return nil, errors.New(raw.Names[j] + " has no value in " + q.Name + " to start its level from")
				}
				for k, levels := range bridge(kinds[j], column, drawn[j], start, end, q, ask.Draws) {
					gaps = append(gaps, &Gap{
						Name: raw.Names[j], Row: start + k, Draws: slices.Clone(levels[:wanted]),
						Summary: summarize(levels, ask.quantiles()),
					})
				}
				start = end
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b *Gap) int { return a.Row - b.Row })
	return gaps, nil
}

// bridge returns draws of the levels from start up to end, by row. At either end
// of the sequence they run free from the one known level.
func bridge(l dataset.Change, column []float64, changes map[int][]float64, start, end int,
	q dataset.Sequence, draws int) [][]float64 {
	levels := num.Columns(end-start, draws)
	if l == "" {
		for row := start; row < end; row++ {
			levels[row-start] = changes[row]
		}
		return levels
	}
	for k := 0; k < draws && end > start; k++ {
		if start == q.Start {
			for row, level := end-1, column[end]; row >= start; row-- {
				level = l.Next(level, -changes[row+1][k])
				levels[row-start][k] = level
			}
			continue
		}
		miss := 0.0
		if end < q.End {
			miss = l.Between(column[start-1], column[end])
			for row := start; row <= end; row++ {
				miss -= changes[row][k]
			}
		}
		for row, level := start, column[start-1]; row < end; row++ {
			level = l.Next(level, changes[row][k]+miss/float64(end-start+1))
			levels[row-start][k] = level
		}
	}
	return levels
}
