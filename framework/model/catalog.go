package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dcbn/dcbn/families/network"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/search"
	"github.com/dcbn/dcbn/sdk"
)

// Limits on a model, far above real use.
const (
	// MaxLag is the longest lag, and MaxLags the most of them.
	MaxLag  = 100000
	MaxLags = 256
	// MaxDesignColumns bounds variables × slices; their Gram matrix is 3.2 GB.
	MaxDesignColumns = 20000
)

// Catalog is what models are made from: the families, and the configs that have
// names.
type Catalog struct {
	Registry *registry.Registry
	// Default fills what a config leaves out.
	Default            Config
	Baselines, Presets map[string]Config
	// Stages are what Auto tries.
	Stages []Stage
}

// Over returns c, with base supplying what it leaves out. A choice without a
// name adds its options to base's. Where one of the two sets a network and the
// other names a different process, c has its way.
func (c Config) Over(base Config) Config {
	choice := func(own, base registry.Choice) registry.Choice {
		if own.Name != "" {
			return own
		}
		for _, option := range slices.Sorted(maps.Keys(own.Options)) {
			base = base.Set(option, own.Options[option])
		}
		return base
	}
	if name := c.Process.Name; name != "" && name != network.Name {
		base.Copulas = nil
		base.Scorer = registry.Choice{}
		base.Search = registry.Choice{}
	} else if c.wantsNetwork() && base.Process.Name != network.Name {
		base.Process = registry.Choice{}
	}
	if c.Lags == nil {
		c.Lags = base.Lags
	}
	if c.Copulas == nil {
		c.Copulas = base.Copulas
	}
	if c.Exogenous == nil {
		c.Exogenous = base.Exogenous
	}
	if c.Constraints.IsZero() {
		c.Constraints = base.Constraints
	}
	if !slices.ContainsFunc(c.Marginals, func(m MarginalChoice) bool { return len(m.Columns) == 0 }) {
		c.Marginals = slices.Concat(base.Marginals, c.Marginals)
	}
	c.Filter = choice(c.Filter, base.Filter)
	c.Process = choice(c.Process, base.Process)
	c.Scorer = choice(c.Scorer, base.Scorer)
	c.Search = choice(c.Search, base.Search)
	c.Horizon = cmp.Or(c.Horizon, base.Horizon)
	c.Seed = cmp.Or(c.Seed, base.Seed)
	c.NoPointMasses = c.NoPointMasses || base.NoPointMasses
	c.Auto = c.Auto || base.Auto
	return c
}

// wantsNetwork reports whether the config sets something that only a network has.
func (c Config) wantsNetwork() bool {
	return c.Copulas != nil || c.Scorer.Name != "" || c.Search.Name != "" ||
		len(c.Search.Options) > 0 || !c.Constraints.IsZero()
}

// plan is a complete config with its families.
type plan struct {
	Config
	lags      []int
	filter    registry.Chosen[sdk.Filter]
	marginals []registry.Chosen[sdk.Marginal]
	process   registry.Chosen[sdk.Process]
}

// Resolve checks a config and returns it complete, with the number of earlier
// rows that its model can need.
func (c *Catalog) Resolve(config Config) (complete Config, history int, err error) {
	p, err := c.plan(config)
	if err != nil {
		return config, 0, err
	}
	if config.Auto {
		config.Horizon = p.Horizon
		return config, c.autoDepth(config, depth(p.lags)), nil
	}
	return p.Config, depth(p.lags), nil
}

func (c *Catalog) plan(config Config) (p *plan, err error) {
	if config.Lags == nil && config.Horizon > 0 {
		config.Lags = []int{config.Horizon}
	}
	p = &plan{Config: config.Over(c.Default)}
	p.Lags = append([]int{}, slices.Compact(slices.Sorted(slices.Values(p.Lags)))...)
	if p.Horizon == 0 {
		p.Horizon = 1
		if len(p.Lags) > 0 {
			p.Horizon = p.Lags[0]
		}
	}
	if err := checkLags(p.Lags, p.Horizon); err != nil {
		return nil, err
	}
	if p.Filter.Name == NoFilter {
		p.Filter = registry.Choice{}
	} else if p.Filter.Name != "" {
		if p.filter, err = resolve[sdk.Filter](c, sdk.KindFilter, &p.Filter); err != nil {
			return nil, err
		}
	}
	p.Marginals = slices.Clone(p.Marginals)
	p.marginals = make([]registry.Chosen[sdk.Marginal], len(p.Marginals))
	for k := range p.Marginals {
		if p.marginals[k], err = resolve[sdk.Marginal](c, sdk.KindMarginal, &p.Marginals[k].Choice); err != nil {
			return nil, err
		}
	}
	if p.process, err = resolve[sdk.Process](c, sdk.KindProcess, &p.Process); err != nil {
		return nil, err
	}
	p.lags = p.Lags
	if lagger, ok := p.process.Family.(sdk.Lagger); ok {
		p.lags = lagger.Lags(p.process.Options, p.Lags)
	}
	if _, ok := p.process.Family.(network.Process); ok {
		err = c.planNetwork(p)
	} else if config.Copulas != nil || config.Scorer.Name != "" {
		err = fmt.Errorf("the process %q takes no copula or scorer; those set a network", p.Process.Name)
	}
	if searcher, ok := p.process.Family.(search.Searcher); ok && err == nil {
		var method registry.Chosen[search.Method]
		p.Search.Name = cmp.Or(p.Search.Name, c.Default.Search.Name)
		method, err = resolve[search.Method](c, sdk.KindSearch, &p.Search)
		p.process.Family = searcher.Searching(method, p.Constraints)
	} else if config.wantsNetwork() && err == nil {
		err = fmt.Errorf("the process %q is dense, and takes no search, max_parents or constraints", p.Process.Name)
	}
	return p, cmp.Or(err, p.Constraints.Check(), checkLags(p.lags, p.Horizon))
}

func (c *Catalog) planNetwork(p *plan) (err error) {
	if len(p.Copulas) == 0 {
		return errors.New("a network needs a copula")
	}
	n := network.Process{Registry: c.Registry, Copulas: make([]registry.Chosen[sdk.Copula], len(p.Copulas))}
	p.Copulas = slices.Clone(p.Copulas)
	for k := range p.Copulas {
		if n.Copulas[k], err = resolve[sdk.Copula](c, sdk.KindCopula, &p.Copulas[k]); err != nil {
			return err
		}
	}
	n.Scorer, err = resolve[sdk.Scorer](c, sdk.KindScorer, &p.Scorer)
	p.process.Family = n
	return err
}

// resolve finds a family, and completes the choice in place.
func resolve[F sdk.Family](c *Catalog, kind sdk.Kind, choice *registry.Choice) (registry.Chosen[F], error) {
	chosen, err := registry.Resolve[F](c.Registry, kind, *choice)
	if err == nil {
		*choice = chosen.Choice()
	}
	return chosen, err
}

func checkLags(lags []int, horizon int) error {
	switch {
	case len(lags) > MaxLags:
		return fmt.Errorf("%d lags are more than the limit of %d", len(lags), MaxLags)
	case horizon < 1 || max(horizon, depth(lags)) > MaxLag:
		return fmt.Errorf("a lag must be between 1 and %d", MaxLag)
	case len(lags) > 0 && lags[0] < horizon:
		return fmt.Errorf("lag %d is below the horizon of %d: no model may see a newer past than the others",
			lags[0], horizon)
	}
	return nil
}

// CheckNames reports a column that the config names and that is not among names,
// and a contradiction among its constraints.
func (c *Catalog) CheckNames(config Config, names []string) error {
	p, err := c.plan(config)
	if err != nil {
		return err
	}
	d := &sdk.Design{Names: names, Lags: p.lags}
	if d.Exogenous, _, err = p.assign(names); err == nil && !p.Constraints.IsZero() {
		_, err = p.Constraints.Rules(d)
	}
	return err
}

// Fit fits one model.
func (c *Catalog) Fit(ctx context.Context, set *dataset.Set, config Config) (*Model, error) {
	t, err := c.Trainer(set)
	if err != nil {
		return nil, err
	}
	return t.Fit(ctx, config)
}
