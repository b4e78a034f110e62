package dcbn

import (
	"context"
	"errors"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/classify"
	"github.com/dcbn/dcbn/internal/table"
)

// Classify labels each recording by the model that makes it most likely. labels has an entry for each model, and
// models that share a label add their posteriors. The table has the columns sequence, predicted, and the posterior of
// each label.
func Classify(ctx context.Context, models []*Model, labels []string, set *dataset.Set) (*Table, error) {
	var distinct []string
	for _, label := range labels {
		if !slices.Contains(distinct, label) {
			distinct = append(distinct, label)
		}
	}
	if len(labels) != len(models) || len(distinct) < 2 {
		return nil, errors.New("give a label for each model, and at least two different labels")
	}
	names, posteriors, err := classify.Recordings(ctx, models, set)
	if err != nil {
		return nil, err
	}
	t := table.New(
		table.Of("sequence", names),
		table.From("predicted", posteriors, func(posterior []float64) string {
			label, _ := classify.Decide(labels, posterior)
			return label
		}),
	)
	for _, label := range distinct {
		t.Add(table.From(label, posteriors, func(posterior []float64) (total float64) {
			for k, p := range posterior {
				if labels[k] == label {
					total += p
				}
			}
			return total
		}))
	}
	return t, nil
}
