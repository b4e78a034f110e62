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
	each    []*query.Prediction
}

// Forecast predicts the steps after each recording of the data. By default those are its last rows that hold only
// exogenous values, or else one step, and the quantiles are 0.05, 0.5 and 0.95. With several recordings the Table and
// the Covariance name each in the column "sequence", and the Paths in "recording".
func Forecast(ctx context.Context, m *Model, set *dataset.Set, o ForecastOptions) (*Prediction, error) {
	if o.Quantiles == nil {
		o.Quantiles = []float64{0.05, 0.5, 0.95}
	}
	each, err := query.ForecastEach(ctx, m, set, o)
	if err != nil {
		return nil, err
	}
	result := &Prediction{model: m, data: set, options: o, each: each, Table: forecastTable(m.Columns, o.Quantiles, each)}
	for _, p := range each {
		for _, warning := range p.Warnings {
			if !slices.Contains(result.Warnings, warning) {
				result.Warnings = append(result.Warnings, warning)
			}
		}
	}
	if o.Covariance {
		result.Covariance = covarianceTable(m.Columns, each)
	}
	if o.KeepPaths {
		result.Paths = samplePaths(m.Columns, each)
	}
	return result, nil
}

// forecastCell is one variable at one step of one recording's forecast.
type forecastCell struct {
	*query.Prediction
	step, variable int
}

func (c forecastCell) summary() query.Summary { return c.Summaries[c.variable][c.step] }

// cellTable starts a table with a row for each variable in so many steps of each forecast.
func cellTable(each []*query.Prediction, steps func(*query.Prediction) int) (t *Table, cells []forecastCell) {
	for _, p := range each {
		for step := range steps(p) {
			for j := range p.Summaries {
				cells = append(cells, forecastCell{p, step, j})
			}
		}
	}
	if len(each) == 1 {
		return table.New(), cells
	}
	return table.New(table.From("sequence", cells, func(c forecastCell) string { return c.Recording })), cells
}

func forecastTable(names []string, levels []float64, each []*query.Prediction) *Table {
	t, cells := cellTable(each, func(p *query.Prediction) int { return len(p.Summaries[0]) })
	t.Add(table.From("step", cells, func(c forecastCell) int { return c.step + 1 }))
	t.Add(table.From("variable", cells, func(c forecastCell) string { return names[c.variable] }))
	t.Add(table.From("mean", cells, func(c forecastCell) float64 { return c.summary().Mean }))
	for k, level := range levels {
		t.Add(table.From(fmt.Sprintf("q%v", level), cells, func(c forecastCell) float64 { return c.summary().Quantiles[k] }))
	}
	if each[0].Times != nil {
		t.Add(table.From("time", cells, func(c forecastCell) string { return c.Times[c.step] }).AsTime())
	}
	return t.Add(table.From("mc_error", cells, func(c forecastCell) float64 { return c.summary().Error }))
}

func covarianceTable(names []string, each []*query.Prediction) *Table {
	t, cells := cellTable(each, func(*query.Prediction) int { return 1 })
	t.Add(table.From("variable", cells, func(c forecastCell) string { return names[c.variable] }))
	for j, name := range names {
		t.Add(table.From(name, cells, func(c forecastCell) float64 { return c.Covariance[j][c.variable] }))
	}
	return t
}

// samplePaths numbers the paths of all recordings in one run, so that each is a sequence of the file.
func samplePaths(names []string, each []*query.Prediction) Stream {
	const blockRows = 4096
	return func(emit func(*Table) error) error {
		before := 0
		for _, p := range each {
			total := p.Samples * len(p.Summaries[0])
			for start := 0; start < total; start += blockRows {
				if err := emit(pathRows(names, p, before, start, min(blockRows, total-start))); err != nil {
					return err
				}
			}
			before += p.Samples
		}
		return nil
	}
}

// pathRows returns some rows of a forecast's paths, which are numbered on from before.
func pathRows(names []string, p *query.Prediction, before, start, rows int) *Table {
	steps := len(p.Summaries[0])
	path := func(row int) int { return (start + row) / steps }
	step := func(row int) int { return (start + row) % steps }
	t := table.New(table.By("sequence", rows, func(row int) int { return before + path(row) + 1 }))
	if p.Recording != "" {
		t.Add(table.By("recording", rows, func(int) string { return p.Recording }))
	}
	t.Add(table.By("step", rows, func(row int) int { return step(row) + 1 }))
	if p.Times != nil {
		t.Add(table.By("time", rows, func(row int) string { return p.Times[step(row)] }).AsTime())
	}
	for j, name := range names {
		t.Add(table.By(name, rows, func(row int) float64 { return p.Paths[j][step(row)*p.Samples+path(row)] }))
	}
	return t
}
