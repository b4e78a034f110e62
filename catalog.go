package dcbn

import (
	"slices"

	"github.com/dcbn/dcbn/families/cointegration"
	"github.com/dcbn/dcbn/families/dense"
	"github.com/dcbn/dcbn/families/factor"
	"github.com/dcbn/dcbn/families/filters"
	"github.com/dcbn/dcbn/families/gaussian"
	"github.com/dcbn/dcbn/families/marginals"
	"github.com/dcbn/dcbn/families/network"
	"github.com/dcbn/dcbn/families/network/additive"
	"github.com/dcbn/dcbn/families/scorers"
	"github.com/dcbn/dcbn/families/season"
	"github.com/dcbn/dcbn/families/spectral"
	"github.com/dcbn/dcbn/families/student"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Builtins returns the families that need no plugin.
func Builtins() *registry.Registry {
	return registry.New(slices.Concat(
		marginals.Families(),
		[]sdk.Family{gaussian.Copula{}, additive.Copula{}, student.Copula{}},
		scorers.Families(),
		[]sdk.Family{season.Filter{}, cointegration.Filter{}}, filters.Families(),
		[]sdk.Family{network.Process{}}, dense.Families(), []sdk.Family{factor.Process{}, spectral.Process{}},
		search.Methods(),
	)...)
}

// Marginal returns the Marginals of a config in which all variables have one family.
func Marginal(name string) []model.MarginalChoice {
	return []model.MarginalChoice{{Choice: Choice{Name: name}}}
}

func named(name string) Choice { return Choice{Name: name} }

// dynamic is the dense t copula with DCC.
var dynamic = named("student").Set("dcc", true)

// noLags is a model without a past, as against nil, the default lags.
var noLags = []int{}

// NewCatalog returns the defaults, baselines, presets and auto's candidates,
// over a registry that holds at least the Builtins.
func NewCatalog(r *registry.Registry) *model.Catalog {
	unshrunk := named("gaussian").Set("shrinkage", 0.0)
	linear := []Choice{named("gaussian")}
	baselines := map[string]Config{
		"independent": {
			Marginals: Marginal("normal"), Lags: noLags, Process: named("network"),
			Search: named("greedy").Set("max_parents", 0.0), Copulas: linear,
		},
		"mvg":  {Marginals: Marginal("normal"), Lags: noLags, Process: unshrunk},
		"tmvg": {Marginals: Marginal("normal"), Process: unshrunk},
		"dbn": {
			Marginals: Marginal("normal"), Process: named("network"), Scorer: named("bic"), Search: named("greedy"),
			Copulas: linear,
		},
		"dcc": {
			Filters: []Choice{textbookGARCH.Set("asymmetric", false)}, Marginals: Marginal("student"), NoPointMasses: true,
			Lags: noLags, Process: dynamic.Set("shrinkage", 0.0),
		},
	}
	for name, baseline := range baselines {
		baseline.Plain = true
		baselines[name] = baseline
	}
	return &model.Catalog{
		Registry: r, Default: defaultModel, Parts: usualParts(), Baselines: baselines,
		Presets: map[string]Config{
			"returns": {Returns: true},
			"paper": {
				Marginals: Marginal("histogram"), Process: named("network"), Scorer: named("bic"),
				Copulas: linear, Search: named("tabu"), Plain: true,
			},
		},
		Suits: suitsBaseline, Chooser: candidates(),
	}
}
