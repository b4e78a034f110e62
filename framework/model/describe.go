package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Describe returns a complete config in a line. It leaves out the parts of a process that are the usual ones.
func (c *Catalog) Describe(config Config) string { return strings.Join(c.parts(config), ", ") }

// describeFitted is Describe of what a fit kept: the filters that took any variable, the copulas that some child
// has, the hidden factors, and the lags that were found.
func (c *Catalog) describeFitted(m *Model) string {
	config := m.Config
	idle := func(filter registry.Choice) bool {
		return !slices.ContainsFunc(m.Filters, func(f *chain.Filter) bool { return f.Name == filter.Name })
	}
	if idle(config.Season) {
		config.Season.Name = NoFilter
	}
	config.Filters = slices.DeleteFunc(slices.Clone(config.Filters), idle)
	config.Copulas = slices.DeleteFunc(slices.Clone(config.Copulas), func(copula registry.Choice) bool {
		return !slices.ContainsFunc(m.Edges(), func(e sdk.Edge) bool { return e.Family == copula.Name })
	})
	config.Lags, config.Reach = m.Lags, 0
	parts := c.parts(config)
	if count := len(m.Process.traits.Loadings); count > 0 {
		parts = append(parts, fmt.Sprint("hidden factors ", count))
	}
	return strings.Join(parts, ", ")
}

func (c *Catalog) parts(config Config) (parts []string) {
	add := func(label string, kind sdk.Kind, choices ...registry.Choice) {
		var names []string
		for _, choice := range choices {
			if choice.Name != "" {
				names = append(names, c.brief(kind, choice))
			}
		}
		if names != nil {
			parts = append(parts, label+" "+strings.Join(names, " + "))
		}
	}
	addIf := func(holds bool, part string) {
		if holds {
			parts = append(parts, part)
		}
	}
	addIf(config.Plain, "plain")
	filters := slices.DeleteFunc(slices.Concat([]registry.Choice{config.Season}, config.Filters), isNoFilter)
	add("filter", sdk.KindFilter, filters...)
	for _, m := range config.Marginals {
		add(strings.TrimSpace(listColumns(m.Columns)+" marginal"), sdk.KindMarginal, m.Choice)
	}
	addIf(config.NoPointMasses, "no point masses")
	addIf(config.NoCombination && config.Season.Name != NoFilter, "no combination")
	add("process", sdk.KindProcess, config.Process)
	add("copula", sdk.KindCopula, config.Copulas...)
	if c.brief(sdk.KindScorer, config.Scorer) != c.Parts.Scorer.Name {
		add("scorer", sdk.KindScorer, config.Scorer)
	}
	if c.brief(sdk.KindSearch, config.Search) != c.Parts.Search.Name {
		add("search", sdk.KindSearch, config.Search)
	}
	if config.Reach > 0 {
		return append(parts, fmt.Sprint("lags up to ", config.Reach))
	}
	return append(parts, describeLags(config.Lags))
}

func isNoFilter(filter registry.Choice) bool { return filter.Name == NoFilter }

// listColumns names a few, and counts more.
func listColumns(names []string) string {
	if len(names) > mostNamed {
		return fmt.Sprintf("%d columns'", len(names))
	}
	return strings.Join(names, " ")
}

// brief writes a choice without the options that a built-in has by default.
func (c *Catalog) brief(kind sdk.Kind, choice registry.Choice) string {
	choice.Options = maps.Clone(choice.Options)
	for _, family := range c.Registry.Builtin() {
		if info := family.Info(); info.Kind == kind && info.Name == choice.Name {
			for _, option := range info.Options {
				if choice.Options[option.Name] == option.Default {
					delete(choice.Options, option.Name)
				}
			}
		}
	}
	if choice.Inner != nil {
		return choice.String() + " around " + c.brief(kind, *choice.Inner)
	}
	return choice.String()
}

func describeLags(lags []int) string {
	switch len(lags) {
	case 0:
		return "no lags"
	case 1:
		return fmt.Sprint("lag ", lags[0])
	}
	return "lags " + strings.Trim(fmt.Sprint(lags), "[]")
}
