package experiment

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
	"github.com/dcbn/dcbn/framework/internal/rolling"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/framework/spec"
)

// naive is the baseline that every evaluation of forecasts has.
var naive = spec.Model{Name: hindcast.NaiveTitle, Baseline: true, Variants: make([]spec.Variant, 1)}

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
	trial, err := newTrial(p.whole.set, *f, p.Spec.Models[0].Last().Config, p.Spec.History)
	if err != nil {
		return nil, fmt.Errorf("forecast: %w", err)
	}
	var all []forecasting
	for _, m := range append([]spec.Model{naive}, p.Spec.Models...) {
		one := forecasting{model: m}
		for _, stint := range trial.Stints() {
			depends := []any{p.whole.digest(), m.Variants, trial.Options, stint}
			run := func(ctx context.Context) ([][]hindcast.Score, error) { return p.forecast(ctx, m, trial, stint) }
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
			m.Forecasts = trial.Rank(entries)
			m.tables["forecasts"] = m.Forecasts.SeriesTable()
			m.tables["forecast_steps"] = m.Forecasts.StepTable()
		}
		return nil
	}, nil
}

// newTrial takes a prepared set, and the number of earlier rows that the models need.
func newTrial(set *dataset.Set, f spec.Forecast, config model.Config, history int) (*hindcast.Trial, error) {
	trial, err := hindcast.NewTrial(set, hindcast.Options{
		Steps: f.Steps, Origins: f.Origins, Every: f.Every, Refit: f.Refit, Window: f.Window, Season: f.Season,
		Past: history, Samples: scenario.RoundSamples(f.Samples, 400), Exogenous: config.Exogenous, Seed: config.Seed,
	})
	if err == nil && trial.Season == 0 {
		trial.Season = trial.Period()
	}
	return trial, err
}

// Evaluate judges one model's forecasts, under a title, as a spec's block does, but keeps no tasks. It also
// returns the last model that was fitted.
func Evaluate(
	ctx context.Context, catalog *model.Catalog, set *dataset.Set, title string, config model.Config, f spec.Forecast,
) (_ *hindcast.Outcome, last *model.Model, _ error) {
	if err := f.Complete(set.Options); err != nil {
		return nil, nil, err
	}
	set, err := set.Prepared()
	if err != nil {
		return nil, nil, err
	}
	history, err := catalog.Check(config)
	if err != nil {
		return nil, nil, err
	}
	trial, err := newTrial(set, f, config, history)
	if err != nil {
		return nil, nil, err
	}
	stints := trial.Stints()
	own, baseline := make([][]hindcast.Score, len(stints)), make([][]hindcast.Score, len(stints))
	err = rolling.Run(ctx, stints, func(ctx context.Context, s rolling.Stint, origins iter.Seq[rolling.Origin]) error {
		learned, err := catalog.Fit(ctx, trial.Training(s), config)
		if err != nil {
			return fmt.Errorf("the fit to the rows before %s: %w", trial.Time(s.Train.End), err)
		}
		if s.Number == len(stints)-1 {
			last = learned
		}
		if own[s.Number], err = trial.Judge(ctx, trial.Model(learned), origins); err != nil {
			return err
		}
		baseline[s.Number], err = trial.Judge(ctx, trial.Naive(), slices.Values(s.Origins))
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return trial.Rank([]hindcast.Entry{
		{Title: naive.Name, Baseline: true, Scores: slices.Concat(baseline...)},
		{Title: title, Scores: slices.Concat(own...)},
	}), last, nil
}

func (p *Plan) forecast(
	ctx context.Context, m spec.Model, trial *hindcast.Trial, stint rolling.Stint,
) ([][]hindcast.Score, error) {
	scores := make([][]hindcast.Score, len(m.Variants))
	serve := func(ctx context.Context, stint rolling.Stint, origins iter.Seq[rolling.Origin]) (err error) {
		if m.Baseline && m.Name == naive.Name {
			scores[0], err = trial.Judge(ctx, trial.Naive(), origins)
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
