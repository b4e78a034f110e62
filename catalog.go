package dcbn

import (
	"github.com/dcbn/dcbn/families/additive"
	"github.com/dcbn/dcbn/families/dense"
	"github.com/dcbn/dcbn/families/factor"
	"github.com/dcbn/dcbn/families/filters"
	"github.com/dcbn/dcbn/families/gaussian"
	"github.com/dcbn/dcbn/families/marginals"
	"github.com/dcbn/dcbn/families/network"
	"github.com/dcbn/dcbn/families/scorers"
	"github.com/dcbn/dcbn/families/season"
	"github.com/dcbn/dcbn/families/spectral"
	"github.com/dcbn/dcbn/families/student"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/search"
	"github.com/dcbn/dcbn/sdk"
)

// Builtins returns the families that need no plugin.
func Builtins() *registry.Registry {
	return registry.New(
		marginals.Smooth{}, marginals.Histogram{}, marginals.KDE{}, marginals.Normal{}, marginals.Student{},
		marginals.SkewStudent{}, marginals.Auto{},
		gaussian.Copula{}, additive.Copula{}, student.Copula{},
		scorers.SerialBIC{}, scorers.BIC{}, scorers.AIC{}, scorers.Heldout{},
		season.Filter{}, filters.Volatility{}, filters.GARCH{}, filters.EWMA{},
		network.Process{}, dense.Gaussian{}, dense.Student{}, factor.Process{}, spectral.Process{},
	).With(search.Methods()...)
}

// Marginal returns the Marginals of a config in which all variables have one family.
func Marginal(name string) []model.MarginalChoice {
	return []model.MarginalChoice{{Choice: Choice{Name: name}}}
}

func named(name string) Choice { return Choice{Name: name} }

// dynamic is the dense t copula with DCC.
var dynamic = named("student").Set("dcc", true)

// volatility follows each variable's scale, and leaves its past to the process.
var volatility = named("volatility").Set("order", 0.0)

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
			Filters: []Choice{named("garch").Set("asymmetric", false)}, Marginals: Marginal("student"), NoPointMasses: true,
			Lags: noLags, Process: dynamic.Set("shrinkage", 0.0),
		},
	}
	stages := stages(baselines)
	for name, baseline := range baselines {
		baseline.Plain = true
		baselines[name] = baseline
	}
	return &model.Catalog{
		Registry: r,
		Default: Config{
			Season: named("season"), Filters: []Choice{volatility.Set("where_needed", true)},
			Lags: []int{1}, Marginals: Marginal("smooth"), Process: named("network"),
			Copulas: []Choice{named("gaussian"), named("additive")}, Scorer: named("serial_bic"), Search: named("auto"),
		},
		Baselines: baselines,
		Presets: map[string]Config{
			// Unchanged prices are no point mass: it would switch the filter off.
			"returns": {
				Filters: []Choice{volatility}, Marginals: Marginal("skew_student"), NoPointMasses: true,
				Lags: noLags, Process: named("factor"),
			},
			"paper": {
				Marginals: Marginal("histogram"), Process: named("network"), Scorer: named("bic"),
				Copulas: linear, Search: named("tabu"), Plain: true,
			},
		},
		Stages: stages,
	}
}

// stages lists auto's decisions, the weightiest first: scale, dependence,
// marginals, the past. The baselines compete last.
func stages(baselines map[string]Config) []model.Stage {
	tied := func(s model.Size) bool { return s.PointMasses }
	fewVariables := func(s model.Size) bool { return s.Variables <= 80 } // DCC factors a matrix for each row
	manyRows := func(s model.Size) bool { return s.Rows >= 6*s.Variables }
	parents := func(copula string, most float64) Config {
		return Config{
			Process: named("network"), Copulas: []Choice{named(copula)},
			Search: Choice{Name: "greedy", Options: sdk.Options{"max_parents": most, "shortlist": 0.0}},
		}
	}
	start := func(filter, marginal string, noPointMasses bool) Config {
		return Config{
			Filters: []Choice{named(filter)}, Marginals: Marginal(marginal), NoPointMasses: noPointMasses,
		}.Over(parents("gaussian", 8))
	}
	return []model.Stage{{
		{Config: start(model.NoFilter, "normal", false)},
		{Config: start(model.NoFilter, "auto", false)},
		{Config: start("volatility", "student", false)},
		{Config: start("volatility", "student", true), When: tied},
		{Config: start("garch", "student", true)},
	}, {
		{Config: Config{Scorer: named("bic")}.Over(parents("gaussian", 16))},
		{Config: parents("student", 8)},
		{Config: Config{Process: named("gaussian")}, When: manyRows},
		{Config: Config{Process: named("student")}, When: manyRows},
		{Config: Config{Process: named("student"), Lags: noLags}},
	}, {
		{Config: Config{Marginals: Marginal("student")}},
		{Config: Config{Marginals: Marginal("auto")}},
		{Config: Config{Marginals: Marginal("smooth")}},
	}, {
		{Config: Config{Lags: []int{1, 2, 3}}, When: manyRows},
		{Config: Config{Process: dynamic, Lags: noLags}, When: fewVariables},
		{Config: Config{Process: dynamic, Lags: []int{1}}, When: func(s model.Size) bool {
			return fewVariables(s) && s.Rows >= 100*s.Variables
		}},
		{Config: baselines["dbn"], Fresh: true},
		{Config: baselines["tmvg"], Fresh: true, When: manyRows},
	}}
}
