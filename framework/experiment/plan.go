package experiment

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/assess"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/spec"
	"github.com/dcbn/dcbn/internal/task"
)

// Plan is the tasks of a spec.
type Plan struct {
	Spec  *spec.Spec
	Tasks []task.Task
	// Notes warn of what may have been misread, or was left out.
	Notes []string

	catalog  *model.Catalog
	software Software
	whole    *group
	groups   []*group
	// Each of these holds the tasks of one kind, for the merge to find.
	scoring, drawing map[place][]task.Task
	fitting          map[place]task.Task
	classifying      *classification
	comparing        *task.Task
}

// Software is what results depend on beside the spec and the data.
type Software struct {
	Version string `json:"version"`
	// Binary and Plugins are SHA-256 checksums.
	Binary  string            `json:"binary"`
	Plugins map[string]string `json:"plugins,omitempty"`
}

// place is a model in a group, by their positions.
type place struct{ model, group int }

// group is the rows of one experiment.
type group struct {
	name   string
	set    *dataset.Set
	events *assess.Distances
	folds  []fold
	// digest stands for the rows, their sequences and their events.
	digest func() string
}

func newGroup(name string, set *dataset.Set, events *assess.Distances) *group {
	return &group{name: name, set: set, events: events, digest: sync.OnceValue(func() string {
		sums := make([][sha256.Size]byte, len(set.Columns))
		ends := make([]int, len(set.Sequences))
		parallel.Each(len(sums), func(j int) { sums[j] = sha256.Sum256(num.Bytes(set.Columns[j])) })
		for k, q := range set.Sequences {
			ends[k] = q.End
		}
		// Point masses and auto's validation depend on which rows share a recording.
		recordings, _ := set.Groups(dataset.Recording)
		return task.Key(set.Names, sums, ends, recordings, events)
	})}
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
	p := &Plan{
		Spec: s, Notes: set.Notes, catalog: catalog, software: software, whole: newGroup("", set, events),
		scoring: map[place][]task.Task{}, drawing: map[place][]task.Task{}, fitting: map[place]task.Task{},
	}
	if err := p.split(); err != nil {
		return nil, err
	}
	p.dropUnsuited()
	if err := p.checkNames(); err != nil {
		return nil, err
	}
	for m := range s.Models {
		for g := range p.groups {
			p.addModel(place{m, g})
		}
	}
	if s.Classify != nil {
		err = p.addClassification()
	}
	if s.Compare != nil && err == nil {
		err = p.addComparison()
	}
	return p, err
}

// split makes the groups and their folds.
func (p *Plan) split() (err error) {
	p.groups = []*group{p.whole}
	if per := p.Spec.Evaluate.Per; per != "" {
		groups, err := p.whole.set.Groups(per)
		if err != nil {
			return err
		}
		p.groups = nil
		for _, g := range groups {
			p.groups = append(p.groups, newGroup(g.Value, p.whole.set.Take(g.Spans...), p.whole.events.Take(g.Spans...)))
		}
	}
	for _, g := range p.groups {
		if g.folds, err = folds(p.Spec.Evaluate, g.set); err != nil {
			return fmt.Errorf("%s%w", strings.TrimPrefix(g.name+": ", ": "), err)
		}
	}
	return nil
}

// dropUnsuited leaves out the dense baselines that the spec did not name and
// that the data have too few rows, or too many variables, for.
func (p *Plan) dropUnsuited() {
	const mostDynamic = 100
	d, rows := len(p.whole.set.Names), p.whole.set.Rows()
	for _, g := range p.groups {
		rows = min(rows, g.set.Rows())
	}
	p.Spec.Models = slices.DeleteFunc(p.Spec.Models, func(m spec.Model) bool {
		c := m.Variants[0].Config
		unsuited := m.Implied && m.Baseline && c.Copulas == nil &&
			(rows < 2*d*(1+len(c.Lags)) || c.Process.Options.Bool("dcc") && d > mostDynamic)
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

// add appends a task, and returns it. depends lists what its result depends on,
// beside the software.
func (p *Plan) add(name []string, run func(context.Context) (any, error), depends ...any) task.Task {
	t := task.Task{Name: strings.Join(slices.DeleteFunc(name, func(s string) bool { return s == "" }), " "), Run: run}
	t.Key = task.Key(name[0], p.software, depends)
	p.Tasks = append(p.Tasks, t)
	return t
}
