package dcbn

import (
	"errors"
	"slices"

	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/sdk"
)

// GraphOptions say which edges to keep.
type GraphOptions struct {
	// Initial asks for G0, the graph of the first slice.
	Initial bool
	// Confidence keeps the edges that this share of draws or models hold. By default that is all edges of one model,
	// and 0.5 of several.
	Confidence *float64
	// FDR keeps the edges up to this false discovery rate.
	FDR *float64
}

// Network is variables and the edges between them: Names, Edges, and a Note to show with them. Its method Table lists
// the edges, Ranking scores every pair, Loadings gives the hidden factors, and
// WriteDOT, WriteGraphML and WriteSVG draw them.
type Network = graph.Graph

// Graph returns a model's graph, or the consensus of several.
func Graph(models []*Model, o GraphOptions) (Network, error) {
	confidence, fdr := 0.0, 1.0
	if o.Confidence != nil {
		confidence = *o.Confidence
	} else if len(models) > 1 {
		confidence = 0.5
	}
	if o.FDR != nil {
		fdr = *o.FDR
	}
	var all Network
	var graphs [][]sdk.Edge
	for _, m := range models {
		g, err := m.Graph(o.Initial)
		if err != nil {
			return all, err
		}
		if confidence > 0 && len(models) == 1 && len(m.Edges()) > 0 && g.Edges[0].Confidence == nil {
			return all, errors.New("the model has no confidences; fit it with --bootstrap 100")
		}
		if fdr < 1 && slices.ContainsFunc(g.Edges, func(e sdk.Edge) bool { return e.From != e.To && e.Q == nil }) {
			return all, errors.New("these edges have no false discovery rates: G0 has none, and an older model needs a new fit")
		}
		all.Edges = slices.DeleteFunc(slices.Clone(g.Edges), func(e sdk.Edge) bool { return e.Q != nil && *e.Q > fdr })
		all.Note = g.Note
		if len(models) == 1 {
			all.Hidden, all.Unjoined = g.Hidden, g.Unjoined
		}
		graphs = append(graphs, all.Edges)
		for _, name := range g.Names {
			if !slices.Contains(all.Names, name) {
				all.Names = append(all.Names, name)
			}
		}
	}
	if len(graphs) > 1 {
		all.Edges = stability.Consensus(graphs, confidence)
	}
	all.Edges = slices.DeleteFunc(all.Edges, func(e sdk.Edge) bool {
		return e.Confidence != nil && *e.Confidence < confidence
	})
	return all, nil
}
