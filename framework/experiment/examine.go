package experiment

import (
	"context"
	"fmt"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/registry"
)

// Examine returns the results of one saved model on a set.
func Examine(
	ctx context.Context, name string, m *model.Model, families *registry.Registry, set *dataset.Set, software Software,
) (*Results, error) {
	set, err := set.Select(m.Columns)
	if err != nil {
		return nil, err
	}
	steps := model.Steps(set, m.Depth())
	if len(steps) == 0 {
		return nil, fmt.Errorf("no row has the %d earlier rows that the model needs", m.Depth())
	}
	reference := map[string]assess.Gaussian{}
	for _, v := range m.Variables {
		reference[v.Name] = assess.Gaussian{Mean: v.Mean, Deviation: v.Deviation}
	}
	trial, err := assess.NewTrial(set, steps, reference)
	if err != nil {
		return nil, err
	}
	if len(set.Events) > 0 {
		trial.Events = assess.NewDistances(set, max(20, int(set.Rate)))
	}
	trial.Watch = true
	a, err := trial.Assess(ctx, m, true)
	if err != nil {
		return nil, err
	}
	portrait, err := assess.NewPortrait(m, families, set, a.Spells...)
	if err != nil {
		return nil, err
	}
	r, err := newResults(set, software)
	if err != nil {
		return nil, err
	}
	summary, edges := &Summary{Title: name, Model: name}, -1
	portrait.Title = name
	if portrait.Graph != nil {
		edges = len(portrait.Graph.Edges)
	}
	summary.add(0, "", scored{Assessment: a, Edges: edges})
	r.Spells = a.Spells
	r.Groups = []string{""}
	r.Summaries = []*Summary{summary}
	r.Portraits = []*assess.Portrait{portrait}
	r.InSample, r.MinLag = m.Fitted(set), m.Config.MinLag
	r.rank()
	return r, nil
}
