package experiment

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
	"github.com/dcbn/dcbn/framework/internal/rolling"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/table"
)

// naive is the baseline that every evaluation of forecasts has.
var naive = spec.Model{Name: "seasonal naive", Baseline: true, Variants: make([]spec.Variant, 1)}

// forecasting is a model's jobs. Each serves a stint, and leaves its scores by variant and origin.
type forecasting struct {
	model spec.Model
	jobs  []job[[][]hindcast.Score]
}

// planForecasts has every model forecast many steps ahead, from rolling origins.
func planForecasts(p *Plan) (merge, error) {
	f := p.Spec.Forecast
	if f == nil {
		return nil, nil
	}
	trial, err := hindcast.NewTrial(p.whole.set, forecastOptions(p.Spec, p.whole.set))
	if err != nil {
		return nil, fmt.Errorf("forecast: %w", err)
	}
	season := f.Season
	if season == 0 {
		season = trial.Period()
	}
	var all []forecasting
	for _, m := range append([]spec.Model{naive}, p.Spec.Models...) {
		one := forecasting{model: m}
		for _, stint := range trial.Stints() {
			depends := []any{p.whole.digest(), m.Variants, trial.Options, stint, season}
			run := func(ctx context.Context) ([][]hindcast.Score, error) { return p.forecast(ctx, m, trial, stint, season) }
			one.jobs = append(one.jobs, newJob(p, "forecast", m, []string{"from " + trial.Time(stint.Train.End)}, depends, run))
		}
		all = append(all, one)
	}
	return func(m *merger) error {
		var entries []hindcast.Entry
		for _, one := range all {
			entries = append(entries, one.entries(m)...)
		}
		if len(entries) > 0 {
			m.Forecasts = trial.Rank(entries, season)
			m.tables["forecasts"] = seriesTable(m.Forecasts)
			m.tables["forecast_steps"] = stepTable(m.Forecasts)
		}
		return nil
	}, nil
}

// forecastOptions completes the spec's block from the data.
func forecastOptions(s *spec.Spec, set *dataset.Set) hindcast.Options {
	const mostOrigins, heldShare, mostFits = 20, 0.25, 4
	f := s.Forecast
	o := hindcast.Options{
		Steps: f.Steps, Origins: f.Origins, Every: cmp.Or(f.Every, f.Steps), Window: f.Window, Past: s.History,
		Samples: scenario.RoundSamples(f.Samples, 400), Exogenous: s.Models[0].Last().Config.Exogenous, Seed: s.Seed,
	}
	if o.Origins == 0 {
		_, longest := hindcast.Recordings(set)
		held := int(heldShare * float64(longest.End-longest.Start))
		o.Origins = min(max((held-o.Steps)/o.Every+1, 1), mostOrigins)
	}
	o.Refit = cmp.Or(f.Refit, (o.Origins+mostFits-1)/mostFits)
	return o
}

func (p *Plan) forecast(
	ctx context.Context, m spec.Model, trial *hindcast.Trial, stint rolling.Stint, season int,
) ([][]hindcast.Score, error) {
	scores := make([][]hindcast.Score, len(m.Variants))
	serve := func(ctx context.Context, stint rolling.Stint, origins iter.Seq[rolling.Origin]) (err error) {
		if m.Baseline && m.Name == naive.Name {
			scores[0], err = trial.Judge(ctx, trial.Naive(season), origins)
			return err
		}
		judge := func(k int, learned *model.Model) (err error) {
			scores[k], err = trial.Judge(ctx, trial.Model(learned), origins)
			return err
		}
		return p.eachVariant(ctx, m, trial.Training(stint), (*model.Trainer).Fit, judge)
	}
	return scores, rolling.Run(ctx, []rolling.Stint{stint}, serve)
}

// entries returns one for each variant, or none if a job failed.
func (f forecasting) entries(m *merger) []hindcast.Entry {
	entries := make([]hindcast.Entry, len(f.model.Variants))
	for v, variant := range f.model.Variants {
		entries[v] = hindcast.Entry{Title: f.model.Title(variant), Baseline: f.model.Baseline}
	}
	whole := true
	for _, job := range f.jobs {
		scores, ok := job.get(m)
		whole = whole && ok
		for v, some := range scores {
			entries[v].Scores = append(entries[v].Scores, some...)
		}
	}
	if !whole {
		return nil
	}
	return entries
}

func seriesTable(o *hindcast.Outcome) *table.Table {
	var models, series []string
	var all []hindcast.Accuracy
	add := func(model, name string, a hindcast.Accuracy) {
		models = append(models, model)
		series = append(series, name)
		all = append(all, a)
	}
	for _, s := range o.Models {
		add(s.Title, "(all)", s.Accuracy)
		add(s.Title, "(total)", hindcast.Accuracy{CRPS: s.TotalCRPS, Coverage: s.TotalCoverage})
		for j, a := range s.BySeries {
			add(s.Title, o.Series[j], a)
		}
	}
	return table.New(table.Of("model", models), table.Of("series", series)).Join(accuracyTable(all))
}

func stepTable(o *hindcast.Outcome) *table.Table {
	var all []hindcast.Accuracy
	for _, s := range o.Models {
		all = append(all, s.ByStep...)
	}
	return table.New(
		table.By("model", len(all), func(row int) string { return o.Models[row/o.Steps].Title }),
		table.By("step", len(all), func(row int) int { return row%o.Steps + 1 }),
	).Join(accuracyTable(all))
}

func accuracyTable(all []hindcast.Accuracy) *table.Table {
	none := new(math.NaN())
	return table.New(
		table.From("crps", all, func(a hindcast.Accuracy) float64 { return *cmp.Or(a.CRPS, none) }),
		table.From("coverage", all, func(a hindcast.Accuracy) float64 { return *cmp.Or(a.Coverage, none) }),
	)
}
