package dcbn

import (
	"context"
	"io"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
	"github.com/dcbn/dcbn/framework/report"
	"github.com/dcbn/dcbn/framework/spec"
)

// EvaluateOptions give the model, and where its forecasts start. Each has the default of a spec's forecast block.
type EvaluateOptions struct {
	Config Config
	// Horizon is the steps of a forecast. The last one ends with the data.
	Horizon int
	// Origins is the number of forecasts, which start Every rows apart.
	Origins, Every int
	// Refit is the origins that a model serves, and Window the most rows that it is fitted to.
	Refit, Window int
	// Samples is the paths of each forecast.
	Samples int
	// Period is that of the seasonal naive baseline, and so of MASE.
	Period int
}

// Evaluation is how a model's forecasts fared.
type Evaluation struct {
	// Accuracy is the model's CRPS, MASE and Coverage, over all series and steps.
	hindcast.Accuracy
	// Outcome sets it beside the seasonal naive baseline. SeriesTable and StepTable give the details.
	*hindcast.Outcome

	source report.Source
	about  report.About
}

// Evaluate checks the forecasts of a model of built-in families on the past. Each has seen only earlier rows, and the
// future of the exogenous columns.
func Evaluate(ctx context.Context, set *dataset.Set, o EvaluateOptions) (*Evaluation, error) {
	return (&Library{Catalog: NewCatalog(Builtins())}).Evaluate(ctx, set, o)
}

// Evaluate is the function of that name, with the library's families.
func (l *Library) Evaluate(ctx context.Context, set *dataset.Set, o EvaluateOptions) (*Evaluation, error) {
	set, err := set.WithIndicators(dataset.Options{Exogenous: o.Config.Exogenous})
	if err != nil {
		return nil, err
	}
	outcome, last, err := experiment.Evaluate(ctx, l.Catalog, set, "dcbn", o.Config, spec.Forecast{
		Steps: o.Horizon, Origins: o.Origins, Every: o.Every, Refit: o.Refit, Window: o.Window, Samples: o.Samples,
		Season: o.Period,
	})
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Outcome: outcome, source: report.SourceOf(set)}
	e.about = report.About{Traits: assess.Traits(last, l.Registry), Findings: last.Findings}
	for _, s := range outcome.Models {
		if !s.Baseline {
			e.Accuracy = s.Accuracy
		}
	}
	return e, nil
}

// WriteReport writes the report, as one HTML page.
func (e *Evaluation) WriteReport(w io.Writer) error {
	return report.Evaluation(w, e.Outcome, e.source, e.about)
}
