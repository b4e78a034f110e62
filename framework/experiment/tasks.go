package experiment

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/assess"
	"github.com/dcbn/dcbn/internal/spec"
)

// drawsPerTask keeps a bootstrap task worth the fitting of its marginals.
const drawsPerTask = 10

// A task takes all variants of a model, which share its marginals and its Gram
// matrix. The last variant stands for the model in figures.

// scored is a variant's result in a fold.
type scored struct {
	*assess.Assessment
	Edges   int
	Seconds float64
	Chosen  string `json:",omitempty"`
}

// fitted is a model's variants, fitted to all rows of a group.
type fitted struct {
	Models   []json.RawMessage
	Portrait *assess.Portrait
}

func (p *Plan) addModel(at place) {
	m, g := p.Spec.Models[at.model], p.groups[at.group]
	for _, f := range g.folds {
		p.scoring[at] = append(p.scoring[at], p.add([]string{"score", m.Name, g.name, "fold " + f.Name},
			func(ctx context.Context) (any, error) { return p.score(ctx, m, g, f) }, g.digest(), m.Variants, f, p.Spec.History))
	}
	last := g.set.Rows() - 1
	p.fitting[at] = p.add([]string{"fit", m.Name, g.name}, func(ctx context.Context) (any, error) {
		return p.fit(ctx, m, g)
	},
		g.digest(), m.Variants, m.Baseline, g.set.Options, g.set.TimeLabel(last), g.set.FutureLabels(2),
		fmt.Sprint(g.set.LastLevels()))
	if b := p.Spec.Bootstrap; b != nil && !m.Baseline {
		config := m.Variants[len(m.Variants)-1].Config
		for first := 0; first < b.Count; first += drawsPerTask {
			end := min(first+drawsPerTask, b.Count)
			p.drawing[at] = append(p.drawing[at],
				p.add([]string{"bootstrap", m.Name, g.name, fmt.Sprintf("draws %d-%d", first+1, end)},
					func(ctx context.Context) (any, error) {
						return p.draw(ctx, config, g, first, end)
					}, g.digest(), config, b.Block, first, end))
		}
	}
}

// eachVariant fits the variants to the set, and visits each.
func (p *Plan) eachVariant(ctx context.Context, m spec.Model, set *dataset.Set, fit func(*model.Trainer,
	context.Context, model.Config) (*model.Model, error), visit func(k int, m *model.Model) error) error {
	trainer, err := p.catalog.Trainer(set)
	for k := 0; err == nil && k < len(m.Variants); k++ {
		var learned *model.Model
		if learned, err = fit(trainer, ctx, m.Variants[k].Config); err == nil {
			err = visit(k, learned)
		}
	}
	return err
}

func (p *Plan) score(ctx context.Context, m spec.Model, g *group, f fold) (results []scored, err error) {
	train, held := g.set.Take(f.Train...), g.set.Take(f.Held...)
	steps := slices.DeleteFunc(model.Steps(held, p.Spec.History), func(row int) bool { return row < f.Context })
	if len(steps) == 0 {
		return nil, fmt.Errorf(
			"no held-out row has the %d earlier rows that the models need; use fewer folds or shorter lags", p.Spec.History)
	}
	trial, err := assess.NewTrial(held, steps, assess.Reference(train))
	if err != nil {
		return nil, err
	}
	trial.Events = g.events.Take(f.Held...)
	began := time.Now()
	err = p.eachVariant(ctx, m, train, (*model.Trainer).FitTransition, func(k int, learned *model.Model) error {
		a, err := trial.Assess(ctx, learned, k == len(m.Variants)-1)
		r := scored{Assessment: a, Edges: -1, Seconds: time.Since(began).Seconds()}
		if edges := learned.Edges(); edges != nil {
			r.Edges = len(edges)
		}
		if learned.Trials != nil {
			r.Chosen = learned.Config.String()
		}
		results, began = append(results, r), time.Now()
		return err
	})
	return results, err
}

func (p *Plan) fit(ctx context.Context, m spec.Model, g *group) (result fitted, err error) {
	err = p.eachVariant(ctx, m, g.set, (*model.Trainer).Fit, func(k int, learned *model.Model) error {
		data, err := json.Marshal(learned)
		result.Models = append(result.Models, data)
		if err == nil && k == len(m.Variants)-1 && !m.Baseline {
			result.Portrait, err = assess.NewPortrait(learned, g.set)
		}
		return err
	})
	return result, err
}

// draw returns no draws for a dense process.
func (p *Plan) draw(ctx context.Context, config model.Config, g *group, first,
	end int) (draws []stability.Draw, err error) {
	trainer, err := p.catalog.Trainer(g.set)
	for k := first; err == nil && k < end; k++ {
		var d stability.Draw
		if d, err = stability.NewDraw(ctx, trainer, config, p.Spec.Bootstrap.Block, k); errors.Is(err, stability.ErrDense) {
			return nil, nil
		}
		draws = append(draws, d)
	}
	return draws, err
}

func (p *Plan) addComparison() error {
	set, tag := p.whole.set, p.Spec.Compare.Tag
	groups, err := set.Groups(tag)
	if err != nil {
		return err
	}
	if len(groups) < 2 {
		return fmt.Errorf("compare needs two values of the tag %q, and there is only %q", tag, groups[0].Value)
	}
	m := p.Spec.Models[slices.IndexFunc(p.Spec.Models, func(m spec.Model) bool { return !m.Baseline })]
	config := m.Variants[len(m.Variants)-1].Config
	p.comparing = new(p.add([]string{"compare", m.Name, "by " + tag}, func(ctx context.Context) (any, error) {
		var names []string
		var sets []*dataset.Set
		for _, g := range groups {
			names = append(names, g.Value)
			sets = append(sets, set.Take(g.Spans...))
		}
		return stability.Compare(ctx, p.catalog, config, names, sets)
	}, p.whole.digest(), config, groups))
	return nil
}
