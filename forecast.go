package dcbn

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/table"
)

// ForecastOptions say how far to forecast, which quantiles, and under what assumptions.
type ForecastOptions = query.Question

// Prediction is a forecast.
type Prediction struct {
	// Table has a row for each step and variable: the mean, the quantiles, the time and the mean's Monte Carlo error.
	*Table
	// Paths has a row for each sample path and step. It is nil without the option KeepPaths.
	Paths Stream
	// Covariance has a row and a column for each variable. It is nil without the option Covariance.
	Covariance *Table
	Warnings   []string

	model   *Model
	data    *dataset.Set
	options ForecastOptions
}

// Forecast predicts the steps after the data. By default that is one step, with the quantiles 0.05, 0.5 and 0.95.
func Forecast(ctx context.Context, m *Model, set *dataset.Set, o ForecastOptions) (*Prediction, error) {
	if o.Horizon == 0 {
		o.Horizon = 1
	}
	if o.Quantiles == nil {
		o.Quantiles = []float64{0.05, 0.5, 0.95}
	}
	h, warnings, err := history(m, set, o.Seed)
	if err != nil {
		return nil, err
	}
	p, err := query.Forecast(ctx, m, h, o)
	if err != nil {
		return nil, err
	}
	result := &Prediction{
		model: m, data: set, options: o,
		Table:    forecastTable(m.Columns, o.Quantiles, p),
		Warnings: slices.Concat(warnings, p.Warnings),
	}
	if o.Covariance {
		result.Covariance = table.New(table.Of("variable", m.Columns)).AddFloats(m.Columns, p.Covariance)
	}
	if o.KeepPaths {
		result.Paths = samplePaths(m.Columns, p)
	}
	return result, nil
}

func forecastTable(names []string, levels []float64, p *query.Prediction) *Table {
	width := len(names)
	rows := width * len(p.Summaries[0])
	summary := func(row int) query.Summary { return p.Summaries[row%width][row/width] }
	t := table.New(
		table.By("step", rows, func(row int) int { return row/width + 1 }),
		table.By("variable", rows, func(row int) string { return names[row%width] }),
		table.By("mean", rows, func(row int) float64 { return summary(row).Mean }),
	)
	for k, level := range levels {
		t.Add(table.By(fmt.Sprintf("q%v", level), rows, func(row int) float64 { return summary(row).Quantiles[k] }))
	}
	if p.Times != nil {
		t.Add(table.By("time", rows, func(row int) string { return p.Times[row/width] }).AsTime())
	}
	return t.Add(table.By("mc_error", rows, func(row int) float64 { return summary(row).Error }))
}

func samplePaths(names []string, p *query.Prediction) Stream {
	const blockRows = 4096
	steps := len(p.Summaries[0])
	return func(emit func(*Table) error) error {
		for start := 0; start < p.Samples*steps; start += blockRows {
			rows := min(blockRows, p.Samples*steps-start)
			path := func(row int) int { return (start + row) / steps }
			step := func(row int) int { return (start + row) % steps }
			t := table.New(
				table.By("sequence", rows, func(row int) int { return path(row) + 1 }),
				table.By("step", rows, func(row int) int { return step(row) + 1 }),
			)
			if p.Times != nil {
				t.Add(table.By("time", rows, func(row int) string { return p.Times[step(row)] }).AsTime())
			}
			for j, name := range names {
				t.Add(table.By(name, rows, func(row int) float64 { return p.Paths[j][step(row)*p.Samples+path(row)] }))
			}
			if err := emit(t); err != nil {
				return err
			}
		}
		return nil
	}
}
