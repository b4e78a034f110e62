package network

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// report returns the arrows among the law's edges, with their evidence. A child's own past
// is always among them. chosen holds the position of each child's likelihood.
func (l *learner) report(nodes []node, chosen []int) ([]sdk.Edge, error) {
	symmetric := make([]bool, len(nodes))
	for child, n := range nodes { // a curve directs its own edge, and no other
		symmetric[child] = n.copula == nil || n.copula.Info().Symmetric || l.takesScreened(child)
	}
	likelihood := func(child int) sdk.Likelihood { return l.raw.Likelihoods[chosen[child]] }
	edges, err := l.raw.Edges(l.parents, l.design, likelihood, symmetric)
	if err != nil {
		return nil, err
	}
	l.arrows = slices.Clone(l.arrows)
	for child, parents := range l.parents {
		l.arrows[child] = slices.DeleteFunc(slices.Clone(parents), func(parent int) bool {
			return !l.own(child, parent) && !slices.Contains(l.arrows[child], parent)
		})
	}
	l.test()
	arrows := []sdk.Edge{}
	for child, parents := range l.parents {
		for _, parent := range parents {
			edge := edges[0]
			edges = edges[1:]
			k := slices.Index(l.arrows[child], parent)
			if k < 0 || l.companions != nil && slices.Contains(l.companions[child], parent) {
				continue
			}
			edge.Family = nodes[child].Copula
			undirected, known := l.undirected[pair(parent, child)]
			if known && edge.Lag == 0 && symmetric[child] && symmetric[parent] {
				edge.Undirected = undirected
			}
			l.describe(&edge, child, k)
			arrows = append(arrows, edge)
		}
	}
	return arrows, nil
}

// describe gives an edge the evidence for the child's arrow k.
func (l *learner) describe(edge *sdk.Edge, child, k int) {
	e, parent := l.tests[child].evidence[k], l.arrows[child][k]
	if !l.bends(child, parent) {
		edge.Weight = &e.weight
	} else if l.screened != nil {
		s := l.curves[child].Share(l.arrows[child], parent)
		edge.Strength = (s.Gain + s.Linear) / float64(l.causal.Rows) / math.Ln2
	}
	edge.Q = nil
	if !l.own(child, parent) && !l.design.Initial {
		edge.Q = &e.q
	}
}
