package experiment

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/internal/folds"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/table"
)

// Row is a row of results.csv.
type Row struct {
	Model       string            `json:"model"`
	Sweep       map[string]string `json:"sweep,omitempty"`
	Group       string            `json:"group"`
	Fold        string            `json:"fold"`
	Steps       int               `json:"steps"`
	BitsPerStep float64           `json:"bits_per_step"`
	Gain        float64           `json:"gain"`
	// Edges is nil for a dense process.
	Edges   *int    `json:"edges"`
	Seconds float64 `json:"seconds"`
	// Chosen is what auto chose.
	Chosen string `json:"chosen,omitempty"`
}

// scored is a variant's result in a fold.
type scored struct {
	*assess.Assessment
	Edges   int
	Seconds float64
	Chosen  string `json:",omitempty"`
	Traits  []assess.Trait
	// MaxParents is as in a Summary.
	MaxParents *int
}

// planScores scores every model on the held-out rows of every fold of every group.
func planScores(p *Plan) (merge, error) {
	jobs := make([][][]job[[]scored], len(p.Spec.Models)) // by model, group and fold
	for k, m := range p.Spec.Models {
		jobs[k] = make([][]job[[]scored], len(p.groups))
		for at, g := range p.groups {
			for _, f := range g.folds {
				depends := []any{g.digest(), m.Variants, f, p.Spec.History}
				score := func(ctx context.Context) ([]scored, error) { return p.score(ctx, m, g, f) }
				jobs[k][at] = append(jobs[k][at], newJob(p, "score", m, []string{g.name, "fold " + f.Name}, depends, score))
			}
		}
	}
	return func(m *merger) error {
		for k, candidate := range p.Spec.Models {
			m.scores(candidate, p.groups, jobs[k])
		}
		m.rank()
		m.tables["results"] = scoreTable(m.Rows, p.Spec.Sweeps)
		if p.Spec.Events != nil {
			m.tables["events"] = eventTable(m.Summaries, m.Rate)
		}
		return nil
	}, nil
}

// score returns the result of each variant.
func (p *Plan) score(ctx context.Context, m spec.Model, g *group, f folds.Fold) (results []scored, err error) {
	train, held := g.set.Take(f.Train...), g.set.Take(f.Held...)
	steps := f.Scored(model.Steps(held, p.Spec.History))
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
	err = p.eachVariant(ctx, m, train, (*model.Trainer).FitTransition, func(_ int, learned *model.Model) error {
		a, err := trial.Assess(ctx, learned, true)
		r := scored{Assessment: a, Edges: -1, Seconds: time.Since(began).Seconds()}
		r.Traits = assess.Traits(learned, p.catalog.Registry)
		if edges := learned.Edges(); edges != nil {
			r.Edges = len(edges)
		}
		c := learned.Config
		if learned.Trials != nil {
			r.Chosen = learned.Description
		} else if c.Copulas != nil && search.MaxParents(c.Search.Options) >= 0 {
			r.MaxParents = new(search.MaxParents(c.Search.Options))
		}
		results, began = append(results, r), time.Now()
		return err
	})
	return results, err
}

// scores adds a model's rows and, if no fold failed, the summaries of its variants.
func (m *merger) scores(candidate spec.Model, groups []*group, jobs [][]job[[]scored]) {
	summaries := make([]*Summary, len(candidate.Variants))
	whole := true
	for v, variant := range candidate.Variants {
		summaries[v] = &Summary{
			Title: candidate.Title(variant), Model: candidate.Name, Sweep: variant.Sweep, Baseline: candidate.Baseline,
			Auto: variant.Config.Auto,
		}
	}
	for g, group := range groups {
		for f, job := range jobs[g] {
			results, ok := job.get(m)
			whole = whole && ok
			part := group.name
			if len(groups) == 1 {
				part = "fold " + group.folds[f].Name
			}
			unit := ""
			if m.Spec.Evaluate.Method == spec.LeaveOut {
				unit = group.folds[f].Name
			}
			for v, r := range results {
				s := summaries[v]
				s.add(g, unit, r)
				if len(s.Parts) == 0 || s.Parts[len(s.Parts)-1].Name != part {
					s.Parts = append(s.Parts, assess.Part{Name: part})
				}
				s.Parts[len(s.Parts)-1].Add(unit, r.Assessment)
				row := Row{
					Model: candidate.Name, Sweep: candidate.Variants[v].Sweep, Group: group.name, Fold: group.folds[f].Name,
					Steps: r.Steps, BitsPerStep: r.Bits / float64(r.Steps), Gain: r.Gain / float64(r.Steps),
					Seconds: r.Seconds, Chosen: r.Chosen,
				}
				if r.Edges >= 0 {
					row.Edges = new(r.Edges)
				}
				m.Rows = append(m.Rows, row)
			}
		}
	}
	if whole {
		m.Summaries = append(m.Summaries, summaries...)
	}
}

func scoreTable(rows []Row, sweeps []string) *table.Table {
	t := table.New(table.From("model", rows, func(r Row) string { return r.Model }))
	for _, sweep := range sweeps {
		t.Add(table.From(sweep, rows, func(r Row) string { return r.Sweep[sweep] }))
	}
	edges := func(r Row) float64 {
		if r.Edges == nil {
			return math.NaN()
		}
		return float64(*r.Edges)
	}
	return t.Add(
		table.From("group", rows, func(r Row) string { return r.Group }),
		table.From("fold", rows, func(r Row) string { return r.Fold }),
		table.From("steps", rows, func(r Row) int { return r.Steps }),
		table.From("bits_per_step", rows, func(r Row) float64 { return r.BitsPerStep }),
		table.From("gain", rows, func(r Row) float64 { return r.Gain }),
		table.From("edges", rows, edges),
		table.From("seconds", rows, func(r Row) float64 { return math.Round(r.Seconds*1e4) / 1e4 }),
		table.From("chosen", rows, func(r Row) string { return r.Chosen }),
	)
}

func eventTable(summaries []*Summary, rate float64) *table.Table {
	var models []string
	var points []assess.Point
	for _, s := range summaries {
		for _, p := range s.Events {
			if rate == 0 {
				p.Seconds = math.NaN()
			}
			models = append(models, s.Title)
			points = append(points, p)
		}
	}
	return table.New(
		table.Of("model", models),
		table.From("steps", points, func(p assess.Point) int { return p.Steps }),
		table.From("seconds", points, func(p assess.Point) float64 { return p.Seconds }),
		table.From("rows", points, func(p assess.Point) int { return p.Rows }),
		table.From("gain", points, func(p assess.Point) float64 { return p.Gain }),
		table.From("shifted_low", points, func(p assess.Point) float64 { return p.Low }),
		table.From("shifted_high", points, func(p assess.Point) float64 { return p.High }),
	)
}
