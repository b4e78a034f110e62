package dcbn

import (
	"context"
	"io"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/internal/report"
	"github.com/dcbn/dcbn/internal/table"
)

// BacktestOptions give the portfolio, the model, and how often it is fitted again.
type BacktestOptions = risk.Backtest

// BacktestOutcome is the record of each method of forecasting value at risk.
type BacktestOutcome struct {
	*risk.Outcome
	source report.Source
}

// Backtest tests one-day value at risk walking forward, beside historical simulation and EWMA. The command's Config
// starts from l.Presets["returns"].
func (l *Library) Backtest(ctx context.Context, set *dataset.Set, o BacktestOptions) (*BacktestOutcome, error) {
	var err error
	if o.Portfolio, err = completePortfolio(o.Portfolio, set); err != nil {
		return nil, err
	}
	outcome, err := o.Run(ctx, l.Catalog, set)
	if err != nil {
		return nil, err
	}
	return &BacktestOutcome{outcome, report.SourceOf(set)}, nil
}

// Days has each day's loss, and each method's VaR and ES.
func (o *BacktestOutcome) Days() *Table {
	t := table.New(table.Of("time", o.Times).AsTime(), table.Of("loss", o.Losses))
	for _, m := range o.Methods {
		t.Add(table.Of(m.Name+"_var", m.VaR), table.Of(m.Name+"_es", m.ES))
	}
	return t
}

// WriteReport writes the report, as one HTML page.
func (o *BacktestOutcome) WriteReport(w io.Writer) error {
	return report.Backtest(w, o.Outcome, o.source)
}
