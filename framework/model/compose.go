package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// partsOf returns the parts of one kind that a process is to be made of.
type partsOf func(kind sdk.Kind) ([]sdk.Part, error)

// compose returns the process that a choice names, made of the parts that it
// declares. A process among those is the choice's Inner. It completes the choice
// in place.
func compose(choice *registry.Choice, inner registry.Choice, base sdk.Parts,
	others partsOf) (registry.Chosen[sdk.Process], error) {
	chosen, err := resolve[sdk.Process](base.Library, sdk.KindProcess, choice)
	if err != nil {
		return chosen, err
	}
	kinds := chosen.Family.Info().Parts
	if choice.Inner != nil && !slices.Contains(kinds, sdk.KindProcess) {
		return chosen, fmt.Errorf("the process %q wraps no other", choice.Name)
	}
	composer, ok := chosen.Family.(sdk.Composer)
	if !ok {
		return chosen, nil
	}
	parts := base
	parts.Chosen = map[sdk.Kind][]sdk.Part{}
	for _, kind := range kinds {
		if kind != sdk.KindProcess {
			if parts.Chosen[kind], err = others(kind); err != nil {
				return chosen, err
			}
			continue
		}
		if choice.Inner == nil && (inner.Name == "" || inner.Name == choice.Name) {
			continue
		}
		choice.Inner = new(*cmp.Or(choice.Inner, &inner))
		wrapped, err := compose(choice.Inner, inner, base, others)
		if err != nil {
			return chosen, err
		}
		parts.Chosen[kind] = []sdk.Part{{Family: wrapped.Family, Options: wrapped.Options}}
	}
	chosen.Family, err = composer.Compose(parts)
	return chosen, err
}

// planProcess composes the plan's process. The defaults supply the parts that it
// takes and the config leaves out.
func (c *Catalog) planProcess(p *plan) (err error) {
	taken := map[sdk.Kind]bool{}
	parts := func(kind sdk.Kind) (parts []sdk.Part, err error) {
		taken[kind] = true
		for _, choice := range p.partChoices(kind, c.Parts) {
			part, err := resolve[sdk.Family](c.Registry, kind, choice)
			if err != nil {
				return nil, err
			}
			parts = append(parts, sdk.Part(part))
		}
		if parts == nil {
			err = fmt.Errorf("the process %q needs a %s", p.Process.Name, kind)
		}
		return parts, err
	}
	base := sdk.Parts{Library: c.Registry, Constraints: sdk.Constraints(p.Constraints)}
	p.process, err = compose(&p.Process, c.Parts.Process, base, parts)
	switch {
	case err != nil:
		return err
	case p.Copulas != nil && !taken[sdk.KindCopula], !p.Scorer.IsZero() && !taken[sdk.KindScorer]:
		return fmt.Errorf("the process %q takes no copula or scorer; those set a network", p.Process.Name)
	case p.setsParts() && !taken[sdk.KindSearch]:
		return fmt.Errorf("the process %q is dense, and takes no search, max_parents or constraints", p.Process.Name)
	}
	return nil
}

// partChoices fills in the config's choices of one kind, and points to them.
func (c *Config) partChoices(kind sdk.Kind, defaults Config) (choices []*registry.Choice) {
	switch kind {
	case sdk.KindCopula:
		c.Copulas = slices.Clone(listOver(c.Copulas, defaults.Copulas))
		for k := range c.Copulas {
			choices = append(choices, &c.Copulas[k])
		}
	case sdk.KindScorer:
		c.Scorer = choiceOver(c.Scorer, defaults.Scorer)
		choices = append(choices, &c.Scorer)
	case sdk.KindSearch:
		c.Search = choiceOver(c.Search, defaults.Search)
		choices = append(choices, &c.Search)
	}
	return choices
}
