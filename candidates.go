package dcbn

import (
	"slices"

	"github.com/dcbn/dcbn/framework/auto"
	"github.com/dcbn/dcbn/sdk"
)

// candidates lists auto's changes to the default model, the weightiest first: scale, dependence, marginals. Every
// process among them is a network, so whatever auto chooses has a graph.
func candidates() auto.Chooser {
	const narrow = 10 // variables, beyond which nothing else has been seen to beat the factors on returns
	open := func(s auto.Situation) bool { return !s.Returns || s.Variables <= narrow }
	manyRows := func(s auto.Situation) bool { return open(s) && s.Rows >= 6*s.Variables }
	joinedBy := func(inner Choice) Config { return Config{Process: around(inner), Copulas: []Choice{named("gaussian")}} }
	// The t copula is fitted on the Gaussian graph.
	heavyNetwork := Config{
		Process: named("network"), Copulas: []Choice{named("student")},
		Search: Choice{Options: sdk.Options{"shortlist": 0.0}},
	}
	// A dense t copula is costly, and can win only where one of its two traits has.
	denseOrHeavy := func(s auto.Situation) bool {
		heavy := slices.ContainsFunc(s.Leader.Copulas, func(c Choice) bool { return c.Name == "student" })
		return manyRows(s) && (s.Leader.Process.Inner != nil || heavy)
	}
	wide := func(s auto.Situation) bool {
		return s.Variables > narrow && !manyRows(s) && s.Leader.Process.Inner == nil
	}
	return auto.Chooser{Stages: [][]auto.Change{{
		{Config: Config{Filters: []Choice{named("volatility").Set("alone", true), tether}}, When: open},
		{Config: joinedBy(named("factor")), When: wide},
	}, {
		{Config: joinedBy(named("gaussian")), When: manyRows},
		{Config: heavyNetwork, When: func(s auto.Situation) bool { return open(s) && s.Rows >= s.Variables }},
	}, {
		{Config: joinedBy(named("student")), When: denseOrHeavy},
		{Config: joinedBy(dynamic), When: func(s auto.Situation) bool { return s.Returns && open(s) }},
	}, {
		{Config: Config{Marginals: Marginal("auto")}, When: open},
	}}}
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
