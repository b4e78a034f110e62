package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Trait is one part of a fitted model.
type Trait struct {
	// Kind is that of a family, or "lags".
	Kind string `json:"kind"`
	// Name is the part as flags and specs write it, Words says what it does, and Options what was set in it.
	Name    string `json:"name"`
	Words   string `json:"words"`
	Options string `json:"options,omitempty"`
}

// Traits describes a model in its families' own words. Filters that took no variable are left out.
func Traits(m *model.Model, r *registry.Registry) (traits []Trait) {
	c := m.Config
	add := func(kind sdk.Kind, choices ...registry.Choice) {
		for _, choice := range choices {
			if choice.Name != "" {
				traits = append(traits, newTrait(r, kind, choice))
			}
		}
	}
	filters := append([]registry.Choice{c.Season}, c.Filters...)
	for _, f := range m.Filters {
		if k := slices.IndexFunc(filters, func(choice registry.Choice) bool { return choice.Name == f.Name }); k >= 0 {
			add(sdk.KindFilter, filters[k])
			traits[len(traits)-1].Words += scope(num.Pick(m.Names(), f.Variables), len(m.Variables))
			filters = slices.Delete(filters, k, k+1)
		}
	}
	for _, marginal := range c.Marginals {
		add(sdk.KindMarginal, marginal.Choice)
		traits[len(traits)-1].Words += scope(marginal.Columns, len(m.Variables))
	}
	for process := &c.Process; process != nil; process = process.Inner {
		add(sdk.KindProcess, *process)
	}
	add(sdk.KindCopula, c.Copulas...)
	add(sdk.KindScorer, c.Scorer)
	add(sdk.KindSearch, c.Search)
	return append(traits, lagTrait(m.Lags))
}

// scope says which variables a part is for, unless it is for all.
func scope(names []string, all int) string {
	const mostNamed = 3
	switch {
	case len(names) == 0 || len(names) == all:
		return ""
	case len(names) > mostNamed:
		return " (for some of the variables)"
	}
	return " (for " + strings.Join(names, ", ") + ")"
}

// newTrait gives a family's summary, or else its name, and the options that are not at their defaults.
func newTrait(r *registry.Registry, kind sdk.Kind, choice registry.Choice) Trait {
	family, err := r.Find(kind, choice.Name)
	if err != nil {
		return Trait{Kind: string(kind), Name: choice.String(), Words: choice.Name}
	}
	var words []string
	brief := registry.Choice{Name: choice.Name}
	for _, option := range family.Info().Options {
		value, set := choice.Options[option.Name]
		if !set || value == option.Default {
			continue
		}
		brief = brief.Set(option.Name, value)
		doc, _, _ := strings.Cut(option.Doc, ";")
		switch value {
		case true:
			words = append(words, doc)
		case false:
			words = append(words, "do not "+doc)
		default:
			words = append(words, fmt.Sprint(doc, ": ", value))
		}
	}
	return Trait{
		Kind: string(kind), Name: brief.String(), Words: family.Info().Summary, Options: strings.Join(words, "; "),
	}
}

// lagTrait writes runs of lags as ranges.
func lagTrait(lags []int) Trait {
	switch {
	case len(lags) == 0:
		return Trait{Kind: "lags", Name: "none", Words: "no earlier row"}
	case slices.Equal(lags, []int{1}):
		return Trait{Kind: "lags", Name: "1", Words: "the row before"}
	}
	var runs []string
	for first, k := 0, 1; k <= len(lags); k++ {
		if k < len(lags) && lags[k] == lags[k-1]+1 {
			continue
		}
		run := fmt.Sprint(lags[first])
		if k-1 > first {
			run += fmt.Sprint("..", lags[k-1])
		}
		runs, first = append(runs, run), k
	}
	words := strings.ReplaceAll(strings.Join(runs, ", "), "..", " to ") + " rows back"
	return Trait{Kind: "lags", Name: strings.Join(runs, ","), Words: words}
}
