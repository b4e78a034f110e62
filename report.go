package dcbn

import (
	"context"
	"fmt"
	"io"
	"maps"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/report"
	"github.com/dcbn/dcbn/internal/graph"
)

// Positions hold the x and y of variables, by name. dataset.ReadPositions reads them from a file.
type Positions = graph.Positions

// Report writes the HTML report of one model on some data, under a title, with its graph at the positions if there are
// any. It returns what to warn of.
func (l *Library) Report(
	ctx context.Context, w io.Writer, title string, m *Model, set *dataset.Set, positions ...Positions,
) ([]string, error) {
	software, err := l.Software()
	if err != nil {
		return nil, err
	}
	results, err := experiment.Examine(ctx, title, m, l.Registry, set, software)
	if err != nil {
		return nil, err
	}
	results.Positions = Positions{}
	for _, some := range positions {
		maps.Copy(results.Positions, some)
	}
	if err := results.Positions.Check(m.Columns); err != nil {
		return nil, err
	}
	return report.Cautions(results), report.Results(w, results)
}

// WriteReport writes the forecast's fan charts, peaks and totals, as one HTML page. Unless the forecast had the option
// Wholes, it draws the paths again.
func (p *Prediction) WriteReport(w io.Writer) (err error) {
	if o := p.options; !o.Wholes {
		o.Wholes = true
		if p, err = Forecast(context.Background(), p.model, p.data, o); err != nil {
			return err
		}
	}
	past := p.data.AsRead()
	if p.options.Changes {
		past, err = p.model.Prepare(p.data)
	}
	if err == nil {
		past, err = past.Select(p.model.Columns)
	}
	if err != nil {
		return err
	}
	about := report.About{Findings: p.model.Findings, Traits: assess.Traits(p.model, Builtins())}
	about.Timeline = assess.NewTimeline(p.model, past, nil)
	if p.options.Marginals != nil {
		about.Assumptions = []string{"Quantiles were given by another forecaster, and the model joins them into paths."}
	}
	for _, a := range p.options.Assumptions {
		verb, unit := "Given", ""
		if a.Do {
			verb = "Imposed"
		}
		if a.Percent {
			unit = "%"
		}
		about.Assumptions = append(about.Assumptions,
			fmt.Sprintf("%s: %s is %v%s at step %d.", verb, a.Name, a.Value, unit, a.Step))
	}
	return report.Forecast(w, p.each, p.options.Quantiles, past, report.SourceOf(p.data, p.Warnings...), about)
}
