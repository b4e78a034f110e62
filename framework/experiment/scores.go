package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/assess"
	"github.com/dcbn/dcbn/internal/folds"
	"github.com/dcbn/dcbn/internal/spec"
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
		header := []string{"group", "fold", "steps", "bits_per_step", "gain", "edges", "seconds", "chosen"}
		m.table("results.csv", slices.Concat([]string{"model"}, p.Spec.Sweeps, header), m.scoreRows)
		if p.Spec.Events != nil {
			header := []string{"model", "steps", "seconds", "rows", "gain", "shifted_low", "shifted_high"}
			m.table("events.csv", header, m.eventRows)
		}
		return nil
	}, nil
}

// score returns the result of each variant. The last stands for the model in figures.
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

// scores adds a model's rows and, if no fold failed, the summaries of its variants.
func (m *merger) scores(candidate spec.Model, groups []*group, jobs [][]job[[]scored]) {
	summaries := make([]*Summary, len(candidate.Variants))
	whole := true
	for v, variant := range candidate.Variants {
		summaries[v] = &Summary{
			Title: candidate.Title(variant), Model: candidate.Name, Sweep: variant.Sweep, Baseline: candidate.Baseline,
		}
		if c := variant.Config; c.Copulas != nil && !c.Auto {
			summaries[v].MaxParents = new(c.Search.Options.Int("max_parents"))
		}
	}
	for g, group := range groups {
		for f, job := range jobs[g] {
			results, ok := job.get(m)
			whole = whole && ok
			for v, r := range results {
				summaries[v].add(g, r)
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

func (r *Results) scoreRows(t *table.Writer) {
	for _, row := range r.Rows {
		t.Text(row.Model)
		for _, sweep := range r.Spec.Sweeps {
			t.Text(row.Sweep[sweep])
		}
		edges := math.NaN()
		if row.Edges != nil {
			edges = float64(*row.Edges)
		}
		t.Text(row.Group, row.Fold).Int(row.Steps).Float(row.BitsPerStep, row.Gain, edges,
			math.Round(row.Seconds*1e4)/1e4).Text(row.Chosen).End()
	}
}

func (r *Results) eventRows(t *table.Writer) {
	for _, s := range r.Summaries {
		for _, p := range s.Events {
			if r.Rate == 0 {
				p.Seconds = math.NaN()
			}
			t.Text(s.Title).Int(p.Steps).Float(p.Seconds).Int(p.Rows).Float(p.Gain, p.Low, p.High).End()
		}
	}
}
