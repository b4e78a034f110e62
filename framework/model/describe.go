package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/kind"
	"github.com/dcbn/dcbn/internal/margin"
	"github.com/dcbn/dcbn/sdk"
)

// Describe returns a complete config in a line. It shows each option that is not
// at its default, so different models read differently.
func (c *Catalog) Describe(config Config) string {
	var parts []string
	add := func(kind sdk.Kind, choices ...registry.Choice) {
		var names []string
		for _, choice := range choices {
			if choice.Name != "" && choice.Name != NoFilter {
				names = append(names, c.brief(kind, choice))
			}
		}
		if names != nil {
			parts = append(parts, string(kind)+" "+strings.Join(names, " + "))
		}
	}
	add(sdk.KindFilter, slices.Concat([]registry.Choice{config.Season}, config.Filters)...)
	for _, m := range config.Marginals {
		add(sdk.KindMarginal, m.Choice)
		if !m.general() {
			parts[len(parts)-1] += " for " + strings.Join(m.Columns, " ")
		}
	}
	if config.NoPointMasses {
		parts = append(parts, "no point masses")
	}
	add(sdk.KindProcess, config.Process)
	add(sdk.KindCopula, config.Copulas...)
	add(sdk.KindScorer, config.Scorer)
	add(sdk.KindSearch, config.Search)
	parts = append(parts, describeLags(config.Lags))
	if config.Plain {
		parts = append(parts, "not adapted")
	}
	return strings.Join(parts, ", ")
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

// listNames names a few columns, and counts more.
func listNames(names []string, all int) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%d of %d columns", len(names), all)
	}
	return strings.Join(names, ", ")
}

// findings say what the variables were found to be.
func findings(variables []margin.Variable, names []string) (found []string) {
	var phrases []string
	holders := map[string][]string{}
	note := func(phrase, name string) {
		if holders[phrase] == nil {
			phrases = append(phrases, phrase)
		}
		holders[phrase] = append(holders[phrase], name)
	}
	for _, v := range variables {
		if v.Derived != nil {
			found = append(found, v.Derived.Describe(v.Name, names))
			continue
		}
		if v.Shift != nil {
			for _, cycle := range v.Shift.Cycles {
				note("a "+cycle+" season in", v.Name)
			}
		}
		if v.Shift != nil && v.Shift.Degree > 0 {
			note("a trend in", v.Name)
		}
		if holds := kind.Describe(v.Support, v.Masses); holds != kind.Real {
			note(holds+":", v.Name)
		}
	}
	for _, phrase := range phrases {
		found = append(found, phrase+" "+listNames(holders[phrase], len(variables)))
	}
	return found
}
