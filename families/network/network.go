package network

import (
	"encoding/json"
	"slices"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Process learns networks.
type Process struct {
	Registry sdk.Library
	// Copulas compete for each child.
	Copulas     []registry.Chosen[sdk.Copula]
	Scorer      registry.Chosen[sdk.Scorer]
	Search      registry.Chosen[search.Method]
	Constraints search.Constraints
	// Inner, if it has a family, is the joint law of what the past does not predict.
	Inner registry.Chosen[sdk.Process]
}

// Info implements sdk.Family.
func (Process) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindProcess, Name: "network", Version: "1",
		Parts:   []sdk.Kind{sdk.KindCopula, sdk.KindScorer, sdk.KindSearch, sdk.KindProcess},
		Summary: "a network in which each variable depends on a few others, and on any hidden factors",
		Options: []sdk.Option{
			{Name: "hidden", Doc: "most hidden factors", Default: 40.0, Integer: true, Min: 0, Max: 200},
		},
	}
}

// Compose implements sdk.Composer.
func (Process) Compose(parts sdk.Parts) (sdk.Process, error) {
	return Process{
		Registry:    parts.Library,
		Copulas:     registry.All[sdk.Copula](parts, sdk.KindCopula),
		Scorer:      registry.First[sdk.Scorer](parts, sdk.KindScorer),
		Search:      registry.First[search.Method](parts, sdk.KindSearch),
		Constraints: search.Constraints(parts.Constraints),
		Inner:       registry.First[sdk.Process](parts, sdk.KindProcess),
	}, nil
}

// Load implements sdk.Process.
func (p Process) Load(data []byte, variables, columns int) (sdk.Law, error) {
	var file struct {
		law
		Market *shocks `json:"market"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	l := &file.law
	for k := range l.Nodes {
		if err := l.Nodes[k].restore(p.Registry); err != nil {
			return nil, err
		}
	}
	if file.Market != nil {
		l.adoptMarket(file.Market)
	}
	if err := l.check(variables, columns); err != nil {
		return nil, err
	}
	if l.Shocks != nil {
		if err := l.Shocks.load(p.Registry, variables, columns); err != nil {
			return nil, err
		}
	}
	l.finish()
	return l, nil
}

// adoptMarket migrates a law of format 2 in which another process predicted returns, without the nodes' past.
func (l *law) adoptMarket(market *shocks) {
	variables := len(l.Nodes)
	l.Shocks = market
	market.Scales, market.Columns = slices.Repeat([]float64{1}, variables), variables
	market.Padding = 1 // it counted the steps since a cell was known
	for k := range l.Nodes {
		n := &l.Nodes[k]
		within := len(slices.DeleteFunc(slices.Clone(n.Parents), func(parent int) bool { return parent >= variables }))
		if within == 0 || !n.isLinear() || len(n.Params) < 2+within {
			*n = node{Child: n.Child}
			continue
		}
		n.Parents, n.Params = n.Parents[:within], n.Params[:2+within]
	}
}
