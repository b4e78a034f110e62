package dcbn

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/report"
)

// Report writes the HTML report of one model on some data, under a title. It returns what to warn of.
func (l *Library) Report(ctx context.Context, w io.Writer, title string, m *Model, set *dataset.Set) ([]string, error) {
	software, err := l.Software()
	if err != nil {
		return nil, err
	}
	results, err := experiment.Examine(ctx, title, m, set, software)
	if err != nil {
		return nil, err
	}
	return report.Cautions(results), report.Results(w, results)
}

// WriteReport writes the forecast's fan charts, as one HTML page.
func (p *Prediction) WriteReport(w io.Writer) error {
	past, err := p.data.AsRead().Select(p.model.Columns)
	if p.options.Changes {
		past, err = p.model.Prepare(p.data)
	}
	if err != nil {
		return err
	}
	var about []string
	for _, a := range p.options.Assumptions {
		verb, unit := "Given", ""
		if a.Do {
			verb = "Imposed"
		}
		if a.Percent {
			unit = "%"
		}
		about = append(about, fmt.Sprintf("%s: %s is %v%s at step %d.", verb, a.Name, a.Value, unit, a.Step))
	}
	if len(p.model.Findings) > 0 {
		about = append(about, "Found in the data: "+strings.Join(p.model.Findings, "; ")+".")
	}
	about = append(about, "The model: "+p.model.Description+".")
	return report.Forecast(w, p.Table, past, report.SourceOf(p.data, p.Warnings...), about...)
}
