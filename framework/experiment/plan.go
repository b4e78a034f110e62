package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/task"
)

// An analysis adds its tasks to a plan, and returns what puts their results
// together, or nil if the spec does not ask for it. The merge of the scores runs
// first, to rank the models. The others run at the same time, and each fills its
// own fields of the Results.
type (
	analysis func(*Plan) (merge, error)
	merge    func(*merger) error
)

var analyses = []analysis{planScores, planModels, planForecasts, planClassification, planComparison}

// Plan is the tasks of a spec.
type Plan struct {
	Spec  *spec.Spec
	Tasks []task.Task
	// Notes warn of what may have been misread, or was left out.
	Notes []string

	positions graph.Positions
	catalog   *model.Catalog
	software  Software
	whole     *group
	groups    []*group
	merges    []merge
}

// Software is what results depend on beside the spec and the data.
type Software struct {
	Version string `json:"version"`
	// Binary and Plugins are SHA-256 checksums.
	Binary  string            `json:"binary"`
	Plugins map[string]string `json:"plugins,omitempty"`
}

// NewPlan reads the spec's data and lists its tasks.
func NewPlan(s *spec.Spec, catalog *model.Catalog, software Software) (*Plan, error) {
	set, err := read(s)
	if err != nil {
		return nil, err
	}
	events, err := distances(s, set)
	if err != nil {
		return nil, err
	}
	if _, err := catalog.Trainer(set); err != nil {
		return nil, err
	}
	p := &Plan{Spec: s, Notes: set.Notes, catalog: catalog, software: software, whole: newGroup("", set, events)}
	if p.groups, err = p.whole.divide(s.Evaluate); err != nil {
		return nil, err
	}
	if err := p.Place(s.Positions); err != nil {
		return nil, err
	}
	p.dropUnsuited()
	if err := p.checkNames(); err != nil {
		return nil, err
	}
	for _, plan := range analyses {
		merge, err := plan(p)
		if err != nil {
			return nil, err
		}
		if merge != nil {
			p.merges = append(p.merges, merge)
		}
	}
	return p, nil
}

// Place has the report draw its graphs at the positions in a file.
func (p *Plan) Place(path string) (err error) {
	p.positions, err = dataset.ReadPositions(path, p.whole.set.Names)
	return err
}

// dropUnsuited leaves out the baselines that the spec did not name and
// that the data have too few rows, or too many variables, for.
func (p *Plan) dropUnsuited() {
	d, rows := len(p.whole.set.Names), p.whole.set.Rows()
	for _, g := range p.groups {
		rows = min(rows, g.set.Rows())
	}
	p.Spec.Models = slices.DeleteFunc(p.Spec.Models, func(m spec.Model) bool {
		unsuited := m.Implied && m.Baseline && !p.catalog.Suits(m.Name, d, rows)
		if unsuited {
			p.Notes = append(p.Notes,
				fmt.Sprintf("the baseline %q does not suit %d variables in %d rows and is left out; name it in the spec to run it",
					m.Name, d, rows))
		}
		return unsuited
	})
}

// checkNames finds a column that a model names and the data lack.
func (p *Plan) checkNames() error {
	for _, m := range p.Spec.Models {
		for _, v := range m.Variants {
			if err := p.catalog.CheckNames(v.Config, p.whole.set.Names); err != nil {
				return fmt.Errorf("%s: model %q: %w", p.Spec.Path, m.Name, err)
			}
		}
	}
	return nil
}

// job is a task that leaves a T.
type job[T any] struct {
	task.Task
	// baseline is the name of its model, if that is a baseline.
	baseline string
}

// newJob adds a task to the plan. It is named by its kind, its model and the other
// words that are not empty. depends lists what its result depends on, beside the
// software.
func newJob[T any](
	p *Plan, kind string, m spec.Model, words []string, depends []any, run func(context.Context) (T, error),
) job[T] {
	words = slices.DeleteFunc(slices.Concat([]string{kind, m.Name}, words), func(word string) bool { return word == "" })
	j := job[T]{Task: task.Task{
		Name: strings.Join(words, " "),
		Key:  task.Key(kind, p.software, depends),
		Run:  func(ctx context.Context) (any, error) { return run(ctx) },
	}}
	if m.Baseline {
		j.baseline = m.Name
	}
	p.Tasks = append(p.Tasks, j.Task)
	return j
}

// fitter is Trainer.Fit or Trainer.FitTransition.
type fitter func(*model.Trainer, context.Context, model.Config) (*model.Model, error)

// eachVariant fits a model's variants to the set, and visits each. One task takes
// them all, since they share their marginals and their Gram matrix.
func (p *Plan) eachVariant(
	ctx context.Context, m spec.Model, set *dataset.Set, fit fitter, visit func(k int, learned *model.Model) error,
) error {
	trainer, err := p.catalog.Trainer(set)
	if err != nil {
		return err
	}
	for k, variant := range m.Variants {
		learned, err := fit(trainer, ctx, variant.Config)
		if err != nil {
			return err
		}
		if err := visit(k, learned); err != nil {
			return err
		}
	}
	return nil
}
