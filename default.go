package dcbn

import (
	"slices"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/profile"
	"github.com/dcbn/dcbn/framework/search"
)

// This file decides which model a data set gets. A plain fit, a fold, a backtest and each of auto's trials all ask
// defaultModel, with the profile of their own training rows.

// defaultModel returns the config that was asked for, with whatever it leaves out.
func defaultModel(p profile.Profile, asked Config) Config {
	returns := p.ReturnsNames()
	base := usualModel()
	switch {
	case asked.Returns || !asked.Plain && len(returns) > 0 && len(returns) == len(p.Names):
		base = returnsModel().Over(base)
	case asked.Plain:
		base.Season, base.Filters = named(model.NoFilter), nil
	case len(returns) > 0:
		base = someReturnsModel(p).Over(base)
	}
	// Only a linear network can wrap another process, and without parents the variables are meant to be independent.
	otherCopula := slices.ContainsFunc(asked.Copulas, func(c Choice) bool { return c.Name != "gaussian" })
	if otherCopula {
		base.Process = named("network")
	}
	if search.MaxParents(asked.Search.Options) == 0 && asked.Search.Options["max_parents"] != nil {
		base.Process = named("network").Set("hidden", 0.0)
	}
	if asked.Lags == nil && asked.MinLag <= 1 && !asked.Plain {
		base.Reach = longestLag
	}
	if asked.MinLag > 0 {
		base.Lags = []int{asked.MinLag}
	}
	return asked.Over(base)
}

// longestLag is how far back the network looks for a series that acts on another.
const longestLag = 128

// usualModel is for levels, counts and signals. Each filter takes only the columns that show what it models.
func usualModel() Config {
	return Config{
		Season: named("season"), Filters: []Choice{tether}, Marginals: Marginal("smooth"),
		Process: named("network"), Lags: []int{1},
	}
}

// usualParts are those of a process that takes any.
func usualParts() Config {
	return Config{
		Process: named("network"), Copulas: []Choice{named("gaussian"), named("additive")},
		Scorer: named("serial_bic"), Search: named("auto"),
	}
}

// returnsModel follows each asset's scale, and leaves room for crashes. The network finds which markets lead others,
// and the factors make them fall together. Unchanged prices are no point mass, and the worst loss so far is no bound.
func returnsModel() Config {
	return Config{
		Season: named(model.NoFilter), Filters: []Choice{volatility, tether}, Marginals: Marginal("returns"),
		NoPointMasses: true, Bounds: []string{"*=real"}, Process: around(named("factor")),
	}
}

// someReturnsModel follows the scale of the columns that behave like returns. They get all of returnsModel if they are
// most of the columns, and its marginals also where the data say that they are changes.
func someReturnsModel(p profile.Profile) Config {
	c := Config{Filters: []Choice{volatility.Set("where_needed", true).Set("alone", true), tether}}
	most := 2*len(p.ReturnsNames()) >= len(p.Names)
	if most {
		c.Process = returnsModel().Process
	}
	assets := model.MarginalChoice{Choice: named("returns")}
	for j, name := range p.Names {
		if p.Returns[j] && (most || p.Changes[j]) {
			assets.Columns = append(assets.Columns, name)
			c.Bounds = append(c.Bounds, name+"=real")
			c.Marginals = []model.MarginalChoice{assets}
		}
	}
	return c
}

// volatility follows each variable's scale, and leaves its past to the process.
var volatility = named("volatility").Set("order", 0.0)

// tether keeps the levels together whose gap reverts.
var tether = named("cointegration")

// around returns the network with another process for what the past does not predict.
func around(inner Choice) Choice { return Choice{Name: "network", Inner: &inner} }
