package query

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// unstandardize takes gaps back through standardize_each and detrend_each. In
// each recording those make raw = a·prepared + b + c·position, which the known
// cells determine.
func unstandardize(gaps []*Gap, raw, prepared *dataset.Set) error {
	recordings, _ := raw.Groups(dataset.Recording) // every sequence has this tag
	for _, g := range recordings {
		start, end := g.Spans[0].Start, g.Spans[len(g.Spans)-1].End
		maps := map[string]*mat.VecDense{}
		for ; len(gaps) > 0 && gaps[0].Row < end; gaps = gaps[1:] {
			gap := gaps[0]
			if maps[gap.Name] == nil {
				j := slices.Index(raw.Names, gap.Name)
				var design, known []float64
				for row := start; row < end; row++ {
					if x := raw.Columns[j][row]; !math.IsNaN(x) {
						design = append(design, prepared.Columns[j][row], 1, float64(row-start))
						known = append(known, x)
					}
				}
				maps[gap.Name] = &mat.VecDense{}
				if len(known) < 3 ||
					maps[gap.Name].SolveVec(mat.NewDense(len(known), 3, design), mat.NewVecDense(len(known), known)) != nil {
					return errors.New(gap.Name + " has too few values in " + g.Value + " to tell its scale there")
				}
			}
			c := maps[gap.Name].RawVector().Data
			back := func(x float64) float64 { return c[0]*x + c[1] + c[2]*float64(gap.Row-start) }
			gap.Mean, gap.Error = back(gap.Mean), c[0]*gap.Error
			for _, values := range [][]float64{gap.Quantiles, gap.Draws} {
				for k, x := range values {
					values[k] = back(x)
				}
			}
		}
	}
	return nil
}

// imputeLevels fills the gaps of prices under a model of their changes. It draws
// the unknown one-step changes given all else, and then spreads evenly over them
// what their sum misses of the next known level: a Brownian bridge.
func imputeLevels(ctx context.Context, m *model.Model, raw *dataset.Set, ask Imputation) ([]*Gap, error) {
	l := &Leveler{log: raw.Options.Prepare[0] == dataset.LogReturns}
	changes := *raw
	changes.Columns = num.Unknown(len(raw.Names), raw.Rows())
	for j, column := range raw.Columns {
		for _, q := range raw.Sequences {
			for row := q.Start + 1; row < q.End; row++ {
				changes.Columns[j][row] = l.change(column[row-1], column[row])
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
				for k, levels := range l.bridge(column, drawn[j], start, end, q, ask.Draws) {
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
func (l *Leveler) bridge(column []float64, changes map[int][]float64, start, end int,
	q dataset.Sequence, draws int) [][]float64 {
	levels := num.Columns(end-start, draws)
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
			miss = l.change(column[start-1], column[end])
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
