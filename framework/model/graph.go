package model

import (
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Graph returns the transition graph, with the edges that the filters add, or G0.
func (m *Model) Graph(initial bool) (graph.Graph, error) {
	p := &m.Process
	if initial && m.Initial != nil {
		p = m.Initial
	}
	g := graph.Graph{Names: m.Columns, Edges: p.traits.Edges, Note: p.traits.Note}
	if !p.traits.Sparse {
		return g, fmt.Errorf("the process %q is dense and has no graph; fit the default process", p.Name)
	}
	if p == &m.Process {
		g.Edges = m.withFilterEdges(g.Edges)
	}
	places := make(map[string]int, len(m.Columns))
	for k, name := range m.Columns {
		places[name] = k
	}
	free := num.Pick(m.Names(), m.free)
	for _, loadings := range p.traits.Loadings {
		factor := make([]float64, len(m.Columns))
		for k, name := range free {
			factor[places[name]] = loadings[k]
		}
		g.Hidden = append(g.Hidden, factor)
	}
	pairs := p.traits.Unjoined
	for k, gain := range pairs.Gains {
		g.Unjoined = append(g.Unjoined, sdk.Edge{From: free[pairs.From[k]], To: free[pairs.To[k]], Strength: float64(gain)})
	}
	return g, nil
}

// withFilterEdges adds those that the process does not have too.
func (m *Model) withFilterEdges(edges []sdk.Edge) []sdk.Edge {
	edges = slices.Clip(edges)
	for _, f := range m.Filters {
		for _, e := range f.Edges {
			e.Lag *= m.Config.MinLag
			same := func(other sdk.Edge) bool { return other.From == e.From && other.To == e.To && other.Lag == e.Lag }
			if !slices.ContainsFunc(edges, same) {
				edges = append(edges, e)
			}
		}
	}
	return edges
}
