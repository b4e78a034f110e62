package model

import (
	"context"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/profile"
)

// Chooser fills what a config with Auto leaves out.
type Chooser interface {
	// Choose returns configs without Auto: the best for the prepared set, and then
	// those to fall back on.
	Choose(ctx context.Context, c *Catalog, set *dataset.Set, p profile.Profile, config Config) ([]Config, []Trial, error)
}

// Trial is a config that Auto tried, with its validation scores.
type Trial struct {
	Config      string  `json:"config"`
	BitsPerStep float64 `json:"bits_per_step"`
	// CRPS is that of its forecasts of many steps over the default model's, if they were judged.
	CRPS float64 `json:"crps,omitempty"`
	// Rejected says why it lost in spite of its bits.
	Rejected string `json:"rejected,omitempty"`
}

// choices returns the config itself or, if it asks for Auto, what the catalog's Chooser does.
func (t *Trainer) choices(ctx context.Context, config Config) ([]Config, []Trial, error) {
	if !config.Auto {
		return []Config{config}, nil, nil
	}
	type outcome struct {
		configs []Config
		trials  []Trial
	}
	o, err := shared(t, func() (o outcome, err error) {
		o.configs, o.trials, err = t.catalog.Chooser.Choose(ctx, t.catalog, t.set, t.profile(), config)
		return o, err
	}, "choices", config)
	return o.configs, o.trials, err
}

// fitFirst returns the model of the first choice that can be fitted.
func (t *Trainer) fitFirst(ctx context.Context, config Config, fit func(*plan) (*Model, error)) (*Model, error) {
	configs, trials, err := t.choices(ctx, config)
	for _, config := range configs {
		var p *plan
		if p, err = t.plan(config); err != nil {
			break
		}
		var m *Model
		if m, err = fit(p); err == nil {
			m.Trials = trials
			return m, nil
		}
	}
	return nil, err
}
