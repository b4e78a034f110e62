package model

import (
	"context"

	"github.com/dcbn/dcbn/framework/dataset"
)

// Chooser fills what a config with Auto leaves out.
type Chooser interface {
	// Depth is the longest lag that it may choose for the config.
	Depth(Config) int
	// Choose returns configs without Auto: the best for the prepared set, and then
	// those to fall back on.
	Choose(ctx context.Context, c *Catalog, set *dataset.Set, config Config) ([]Config, []Trial, error)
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
		o.configs, o.trials, err = t.catalog.Chooser.Choose(ctx, t.catalog, t.set, config)
		return o, err
	}, "choices", config)
	return o.configs, o.trials, err
}

// fitFirst returns the model of the first choice that can be fitted and does not run away, or else of the last.
func (t *Trainer) fitFirst(ctx context.Context, config Config,
	fit func(*plan, Config) (*Model, error)) (*Model, error) {
	configs, trials, err := t.choices(ctx, config)
	var m *Model
	for _, config := range configs {
		var p *plan
		if p, err = t.catalog.plan(config); err != nil {
			return nil, err
		}
		if m, err = fit(p, config); err == nil && len(m.Runaways) == 0 {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	m.Trials = trials
	return m, nil
}
