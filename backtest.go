package dcbn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"reflect"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/report"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/internal/table"
	"github.com/dcbn/dcbn/sdk"
)

// textbookGARCH is the filter of the baselines, whose variance goes wherever the data take it.
var textbookGARCH = named("garch").Set("limit", 1e12)

// BacktestOptions give the portfolio, the model, and how often it is fitted again.
type BacktestOptions = risk.Backtest

// BacktestOutcome is the record of each method of forecasting value at risk.
type BacktestOutcome struct {
	*risk.Outcome
	source report.Source
	about  report.About
}

// Backtest tests value at risk walking forward, beside filtered historical simulation, historical simulation and EWMA.
// By default that is one step, with equal weights, at 99%, and the model is l.Presets["returns"].
func (l *Library) Backtest(ctx context.Context, set *dataset.Set, o BacktestOptions) (*BacktestOutcome, error) {
	o.Level = cmp.Or(o.Level, usualLevel)
	if reflect.ValueOf(o.Config).IsZero() {
		o.Config = l.Presets["returns"]
	}
	if o.Rival == nil {
		rival, err := registry.Resolve[sdk.Filter](l.Registry, sdk.KindFilter, textbookGARCH)
		if err != nil {
			return nil, err
		}
		o.Rival, o.RivalOptions = rival.Family, rival.Options
	}
	set, err := set.WithIndicators(dataset.Options{Exogenous: o.Config.Exogenous})
	if err != nil {
		return nil, err
	}
	outcome, err := o.Run(ctx, l.Catalog, set)
	if err != nil {
		return nil, err
	}
	about := report.About{Traits: assess.Traits(outcome.Last, l.Registry)}
	return &BacktestOutcome{outcome, report.SourceOf(set), about}, nil
}

// Days has each day's loss, and each method's VaR and ES. Those of further levels end in the level.
func (o *BacktestOutcome) Days() *Table {
	t := table.New(table.Of("time", o.Times).AsTime(), table.Of("loss", o.Losses))
	for _, m := range o.Methods {
		t.Add(table.Of(m.Name+"_var", m.VaR), table.Of(m.Name+"_es", m.ES))
	}
	for _, m := range o.More {
		t.Add(table.Of(fmt.Sprint(m.Name, "_var_", m.Level), m.VaR), table.Of(fmt.Sprint(m.Name, "_es_", m.Level), m.ES))
	}
	return t
}

// WriteReport writes the report, as one HTML page.
func (o *BacktestOutcome) WriteReport(w io.Writer) error {
	return report.Backtest(w, o.Outcome, o.source, o.about)
}
