package dcbn

import (
	"cmp"
	"context"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/progress"
	"github.com/dcbn/dcbn/internal/table"
)

// ImputeOptions give the Level of the intervals, and the number of joint Draws.
type ImputeOptions = query.Imputation

// Imputation is what the gaps of a set may have held, in the data's own units.
type Imputation struct {
	// Filled is the data with each gap at its median.
	Filled *dataset.Set
	// Draws is completed copies of the data, one after another. It is nil without the option Draws.
	Draws Stream
	// Origins ties the Table to the files of the data, if they were read.
	Origins *dataset.Origins

	gaps  []*query.Gap
	table *Table
}

// Impute fills gaps from the past, the future and the other variables.
func Impute(ctx context.Context, m *Model, set *dataset.Set, o ImputeOptions) (*Imputation, error) {
	set, err := m.OnClock(set.AsRead())
	if err != nil {
		return nil, err
	}
	gaps, err := query.Impute(ctx, m, set, o)
	if err != nil {
		return nil, err
	}
	result := &Imputation{Filled: query.Fill(set, gaps, median), gaps: gaps}
	if result.table, result.Origins, err = result.Filled.AsGiven(); err != nil {
		return nil, err
	}
	if o.Draws > 0 {
		result.Draws = completions(ctx, set, gaps, o.Draws)
	}
	return result, nil
}

// Table is the files of the data with their gaps filled. All other cells keep their place, type and spelling.
func (i *Imputation) Table() *Table { return i.table }

func median(g *query.Gap) float64 { return g.Quantiles[1] }

// Intervals has a row for each gap, with its median, mean and interval.
func (i *Imputation) Intervals() *Table {
	sequences := sequenceNames(i.Filled)
	return table.New(
		table.From("sequence", i.gaps, func(g *query.Gap) string { return sequences[g.Row] }),
		table.From("time", i.gaps, func(g *query.Gap) string { return timeLabel(i.Filled, g.Row) }).AsTime(),
		table.From("variable", i.gaps, func(g *query.Gap) string { return g.Name }),
		table.From("median", i.gaps, median),
		table.From("mean", i.gaps, func(g *query.Gap) float64 { return g.Mean }),
		table.From("low", i.gaps, func(g *query.Gap) float64 { return g.Quantiles[0] }),
		table.From("high", i.gaps, func(g *query.Gap) float64 { return g.Quantiles[2] }),
		table.From("mc_error", i.gaps, func(g *query.Gap) float64 { return g.Error }),
	)
}

func completions(ctx context.Context, set *dataset.Set, gaps []*query.Gap, draws int) Stream {
	return func(emit func(*Table) error) error {
		labels := rowLabels(set)
		_, advance := progress.Start(ctx, draws)
		for draw := range draws {
			filled := query.Fill(set, gaps, func(g *query.Gap) float64 { return g.Draws[draw] })
			t := table.New(table.Repeat("draw", set.Rows(), draw+1)).Join(labels)
			if err := cmp.Or(ctx.Err(), emit(t.AddFloats(filled.Names, filled.Columns))); err != nil {
				return err
			}
			advance(1)
		}
		return nil
	}
}
