package dcbn

import (
	"context"
	"io"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/internal/report"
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
	var warnings []string
	if results.InSample {
		warnings = append(warnings, "the model was fitted on these data, so its scores are flattering")
	}
	return warnings, report.Results(w, results)
}
