package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Describe returns a complete config in a line: how it differs from the default.
func (c *Catalog) Describe(config Config) string {
	parts := c.parts(config)
	if usual, _, err := c.Resolve(Config{}); err == nil {
		usualParts := c.parts(usual)
		parts = slices.DeleteFunc(parts, func(part string) bool { return slices.Contains(usualParts, part) })
	}
	return cmp.Or(strings.Join(parts, ", "), "the default")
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
	if config.Season.Name != NoFilter {
		add("filter", sdk.KindFilter, config.Season)
	}
	addIf(config.Season.Name == NoFilter && !config.Plain, "no season")
	add("filter", sdk.KindFilter, config.Filters...)
	addIf(len(config.Filters) == 0 && !config.Plain, "no filter of scale")
	for _, m := range config.Marginals {
		add(strings.TrimSpace(strings.Join(m.Columns, " ")+" marginal"), sdk.KindMarginal, m.Choice)
	}
	addIf(config.NoPointMasses, "no point masses")
	addIf(config.NoCombination && config.Season.Name != NoFilter, "no combination")
	add("process", sdk.KindProcess, config.Process)
	add("copula", sdk.KindCopula, config.Copulas...)
	add("scorer", sdk.KindScorer, config.Scorer)
	add("search", sdk.KindSearch, config.Search)
	return append(parts, describeLags(config.Lags))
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
