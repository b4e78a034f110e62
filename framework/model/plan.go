package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/framework/profile"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/internal/wildcard"
	"github.com/dcbn/dcbn/sdk"
)

// Limits on a model, far above real use.
const (
	// MaxLag is the longest lag, and MaxLags the most of them.
	MaxLag  = 100000
	MaxLags = 256
	// maxDesignColumns bounds variables × slices; a plain or dense model's Gram matrix is then 3.2 GB.
	maxDesignColumns = 20000
)

// plan is a complete config with its families.
type plan struct {
	Config
	lags      []int
	filters   []registry.Chosen[sdk.Filter]
	marginals []registry.Chosen[sdk.Marginal]
	bounds    []kind.Declaration
	process   registry.Chosen[sdk.Process]
}

func (c *Catalog) plan(config Config, data profile.Profile) (*plan, error) {
	p := &plan{Config: c.Default(data, config)}
	p.Lags = append([]int{}, slices.Compact(slices.Sorted(slices.Values(p.Lags)))...)
	if p.MinLag == 0 {
		p.MinLag = append(slices.Clone(p.Lags), 1)[0]
	}
	err := cmp.Or(checkLags(p.Lags, p.MinLag), p.Constraints.Check())
	if err != nil {
		return nil, err
	}
	if p.bounds, err = kind.ParseBounds(p.Bounds); err != nil {
		return nil, err
	}
	if err := c.planFilters(p); err != nil {
		return nil, err
	}
	p.Marginals = slices.Clone(p.Marginals)
	p.marginals = make([]registry.Chosen[sdk.Marginal], len(p.Marginals))
	for k := range p.Marginals {
		if p.marginals[k], err = resolve[sdk.Marginal](c.Registry, sdk.KindMarginal, &p.Marginals[k].Choice); err != nil {
			return nil, err
		}
	}
	if err := c.planProcess(p); err != nil {
		return nil, err
	}
	p.lags = p.Lags
	if lagger, ok := p.process.Family.(sdk.Lagger); ok {
		p.lags = lagger.Lags(p.process.Options, p.Lags)
	}
	if !slices.Equal(p.lags, []int{1}) {
		p.Reach = 0
	}
	return p, checkLags(p.lags, p.MinLag)
}

func (c *Catalog) planFilters(p *plan) error {
	p.Season.Name = cmp.Or(p.Season.Name, NoFilter)
	p.Filters = slices.DeleteFunc(append([]registry.Choice{}, p.Filters...), isNoFilter)
	var chain []*registry.Choice
	if !isNoFilter(p.Season) {
		chain = append(chain, &p.Season)
	}
	for k := range p.Filters {
		chain = append(chain, &p.Filters[k])
	}
	for _, choice := range chain {
		filter, err := resolve[sdk.Filter](c.Registry, sdk.KindFilter, choice)
		if err != nil {
			return err
		}
		p.filters = append(p.filters, filter)
	}
	return nil
}

// resolve finds a family, and completes the choice in place.
func resolve[F sdk.Family](r sdk.Library, kind sdk.Kind, choice *registry.Choice) (registry.Chosen[F], error) {
	chosen, err := registry.Resolve[F](r, kind, *choice)
	if err == nil {
		choice.Options = chosen.Options
	}
	return chosen, err
}

func checkLags(lags []int, minLag int) error {
	switch {
	case len(lags) > MaxLags:
		return fmt.Errorf("%d lags are more than the limit of %d", len(lags), MaxLags)
	case minLag < 1 || max(minLag, depth(lags)) > MaxLag:
		return fmt.Errorf("a lag must be between 1 and %d", MaxLag)
	case len(lags) > 0 && lags[0] < minLag:
		return fmt.Errorf("lag %d is below the run's smallest lag of %d: no model may see a newer past than the others",
			lags[0], minLag)
	}
	return nil
}

// roles are what a config says of each variable.
type roles struct {
	exogenous []bool
	// marginals holds positions in the config's list.
	marginals []int
	declared  [][]kind.Declaration
}

func (p *plan) assign(names []string) (r roles, err error) {
	if r.exogenous, err = wildcard.Mark(p.Exogenous, names); err != nil {
		return r, fmt.Errorf("exogenous: %w", err)
	}
	if !slices.Contains(r.exogenous, false) {
		return r, fmt.Errorf("exogenous: %q leaves no column to model", p.Exogenous)
	}
	r.marginals = slices.Repeat([]int{slices.IndexFunc(p.Marginals, MarginalChoice.general)}, len(names))
	for k, m := range p.Marginals {
		marks, err := wildcard.Mark(m.Columns, names)
		if err != nil {
			return r, fmt.Errorf("marginal %q: %w", m.Name, err)
		}
		for _, j := range marked(marks) {
			r.marginals[j] = k
		}
	}
	r.declared = make([][]kind.Declaration, len(names))
	for _, d := range p.bounds {
		marks, err := wildcard.Mark([]string{d.Columns}, names)
		if err != nil {
			return r, fmt.Errorf("bounds: %w", err)
		}
		for _, j := range marked(marks) {
			r.declared[j] = append(r.declared[j], d)
		}
	}
	return r, nil
}

// marked returns the positions of the marks.
func marked(marks []bool) (positions []int) {
	for j, mark := range marks {
		if mark {
			positions = append(positions, j)
		}
	}
	return positions
}
