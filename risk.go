package dcbn

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/internal/table"
)

// RiskOptions give the portfolio, the horizon and any stress scenario.
type RiskOptions = risk.Question

const usualLevel = 0.99

// RiskMeasure is a portfolio's value at risk and expected shortfall.
type RiskMeasure struct{ *risk.Measure }

// Risk measures the risk of holding a portfolio over the steps after the data. By default that is one step, with
// equal weights, at 99%.
func Risk(ctx context.Context, m *Model, set *dataset.Set, o RiskOptions) (*RiskMeasure, error) {
	h, warnings, err := history(m, set, o.Seed)
	if err != nil {
		return nil, err
	}
	o.Level = cmp.Or(o.Level, usualLevel)
	o.Horizon = cmp.Or(o.Horizon, 1)
	measure, err := risk.Assess(ctx, m, h, o)
	if err != nil {
		return nil, err
	}
	measure.Warnings = append(warnings, measure.Warnings...)
	return &RiskMeasure{measure}, nil
}

// Table has a row for each asset: its weight, and its parts of the VaR and the ES. Those of further levels end in
// the level.
func (r *RiskMeasure) Table() *Table {
	t := table.New(
		table.From("name", r.Contributions, func(c risk.Contribution) string { return c.Name }),
		table.From("weight", r.Contributions, func(c risk.Contribution) float64 { return c.Weight }),
	)
	add := func(f risk.Figures, suffix string) {
		t.Add(table.From("var"+suffix, f.Contributions, func(c risk.Contribution) float64 { return c.VaR }))
		t.Add(table.From("es"+suffix, f.Contributions, func(c risk.Contribution) float64 { return c.ES }))
	}
	add(r.Figures, "")
	for _, f := range r.More {
		add(f, fmt.Sprint("_", f.Level))
	}
	return t
}
