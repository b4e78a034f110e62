package assess

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Trait is one part of a fitted model.
type Trait struct {
	// Kind is that of a family, or "lags".
	Kind string `json:"kind"`
	// Name is the part as flags and specs write it, and Words says what it does.
	Name  string `json:"name"`
	Words string `json:"words"`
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
			filters = slices.Delete(filters, k, k+1)
		}
	}
	for _, marginal := range c.Marginals {
		add(sdk.KindMarginal, marginal.Choice)
		if len(marginal.Columns) > 0 {
			traits[len(traits)-1].Words += ", for " + strings.Join(marginal.Columns, ", ")
		}
	}
	for process := &c.Process; process != nil; process = process.Inner {
		add(sdk.KindProcess, *process)
	}
	add(sdk.KindCopula, c.Copulas...)
	add(sdk.KindScorer, c.Scorer)
	add(sdk.KindSearch, c.Search)
	return append(traits, lagTrait(m.Lags))
}

// newTrait gives a family's summary, and the options that are not at their defaults. Of an unknown one it has the name.
func newTrait(r *registry.Registry, kind sdk.Kind, choice registry.Choice) Trait {
	family, err := r.Find(kind, choice.Name)
	if err != nil {
		return Trait{Kind: string(kind), Name: choice.String()}
	}
	words, brief := []string{family.Info().Summary}, registry.Choice{Name: choice.Name}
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
	return Trait{Kind: string(kind), Name: brief.String(), Words: strings.Join(words, "; ")}
}

// lagTrait writes runs of lags as ranges.
func lagTrait(lags []int) Trait {
	switch {
	case len(lags) == 0:
		return Trait{"lags", "none", "no earlier row"}
	case slices.Equal(lags, []int{1}):
		return Trait{"lags", "1", "the row before"}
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
	return Trait{"lags", strings.Join(runs, ","), words}
}
