package dcbn

import (
	"github.com/dcbn/dcbn/framework/auto"
	"github.com/dcbn/dcbn/sdk"
)

// candidates lists auto's changes to the default model, the weightiest first: scale,
// dependence, marginals, the past. forReturns is the preset of that name.
func candidates(forReturns Config) auto.Chooser {
	const narrow = 10 // variables, beyond which nothing else has been seen to beat the factors on returns
	returns := func(s auto.Situation) bool { return s.Returns }
	factors := func(s auto.Situation) bool { return s.Leader.Process.Name == forReturns.Process.Name }
	open := func(s auto.Situation) bool { return !factors(s) || s.Variables <= narrow }
	manyRows := func(s auto.Situation) bool { return open(s) && s.Rows >= 6*s.Variables }
	// The t copula is fitted on the Gaussian graph.
	heavyNetwork := Config{
		Process: named("network"), Copulas: []Choice{named("student")},
		Search: Choice{Name: "greedy", Options: sdk.Options{"shortlist": 0.0}},
	}
	// A dense t copula is costly, and can win only where one of its two traits has.
	denseOrHeavy := func(s auto.Situation) bool {
		c := s.Leader
		return manyRows(s) && (c.Process.Name != "network" || c.Copulas[0].Name == "student")
	}
	stages := [][]auto.Change{{
		{
			Config: Config{Filters: []Choice{named("volatility")}, Marginals: Marginal("student")},
			When:   func(s auto.Situation) bool { return !s.Returns || s.Variables <= narrow },
		},
		{Config: forReturns, When: returns},
		{
			Config: Config{Process: forReturns.Process, Lags: noLags},
			When:   func(s auto.Situation) bool { return !s.Returns && s.Variables > narrow && !manyRows(s) },
		},
	}, {
		{Config: Config{Process: named("gaussian")}, When: manyRows},
		{Config: heavyNetwork, When: func(s auto.Situation) bool { return open(s) && s.Rows >= s.Variables }},
	}, {
		{Config: Config{Process: named("student")}, When: denseOrHeavy},
		{Config: Config{Process: dynamic}, When: func(s auto.Situation) bool { return factors(s) && open(s) }},
	}, {
		{Config: Config{Marginals: Marginal("auto")}, When: open},
	}, {
		{Config: Config{Lags: []int{1, 2, 3}}, When: func(s auto.Situation) bool { return manyRows(s) && !factors(s) }},
	}}
	// The thorough search changes the graph, but hardly its density.
	return auto.Chooser{Stages: stages, Quick: Config{Process: named("network"), Search: named("greedy")}}
}

// suitsBaseline reports whether a baseline is worth running unasked on so many variables
// and rows. A dense one needs more rows than columns, and DCC factors a matrix for each row.
func suitsBaseline(name string, variables, rows int) bool {
	switch name {
	case "mvg":
		return rows >= 2*variables
	case "tmvg":
		return rows >= 4*variables
	case "dcc":
		return rows >= 2*variables && variables <= 100
	}
	return true
}
