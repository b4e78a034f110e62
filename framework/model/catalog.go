package model

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/profile"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Catalog is what models are made from: the families, and the configs that have
// names.
type Catalog struct {
	Registry *registry.Registry
	// Default fills what a config leaves out, for data of that profile. Parts are those of a process that takes any.
	Default            func(p profile.Profile, asked Config) Config
	Parts              Config
	Baselines, Presets map[string]Config
	// Suits reports whether a baseline is worth running unasked on data of that size.
	Suits func(baseline string, variables, rows int) bool
	// Chooser serves the configs with Auto.
	Chooser Chooser
}

// Resolve checks a config, and returns it as it is completed for data of a profile, with the number of earlier rows
// that its lags need.
func (c *Catalog) Resolve(config Config, data profile.Profile) (complete Config, history int, err error) {
	p, err := c.plan(config, data)
	if err != nil {
		return config, 0, err
	}
	return p.Config, depth(p.lags), nil
}

// Check is Resolve before any data are known.
func (c *Catalog) Check(config Config) (history int, err error) {
	_, history, err = c.Resolve(config, profile.Profile{})
	return history, err
}

// Named returns the preset or the baseline of that name.
func (c *Catalog) Named(name string) (Config, error) {
	named := maps.Clone(c.Baselines)
	maps.Copy(named, c.Presets)
	config, ok := named[name]
	if !ok {
		return config, fmt.Errorf("there is no preset %q; choose one of %s", name,
			strings.Join(slices.Sorted(maps.Keys(named)), ", "))
	}
	return config, nil
}

// CheckNames reports a column that the config names and that is not among names,
// and a contradiction among its constraints.
func (c *Catalog) CheckNames(config Config, names []string) error {
	p, err := c.plan(config, profile.Profile{})
	if err != nil {
		return err
	}
	roles, err := p.assign(names)
	if err != nil || p.Constraints.IsZero() {
		return err
	}
	_, err = p.Constraints.Rules(&sdk.Design{Names: names, Lags: p.lags, Exogenous: roles.exogenous})
	return err
}

// Fit fits one model.
func (c *Catalog) Fit(ctx context.Context, set *dataset.Set, config Config) (*Model, error) {
	set, err := set.WithIndicators(dataset.Options{Exogenous: config.Exogenous})
	if err != nil {
		return nil, err
	}
	t, err := c.Trainer(set)
	if err != nil {
		return nil, err
	}
	return t.Fit(ctx, config)
}
