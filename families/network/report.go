package network

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// report gives the law its edges, with their evidence, and says what was found.
func (b *builder) report() error {
	symmetric := make([]bool, len(b.arrows))
	for child, parents := range b.arrows { // a curve directs its own edge, and no other
		symmetric[child] = len(parents) == 0 || b.copulaOf(child).Family.Info().Symmetric || b.takesScreened(child)
	}
	likelihood := func(int) sdk.Likelihood { return b.causal.Likelihoods[0] }
	if b.measured != nil {
		likelihood = func(child int) sdk.Likelihood { return b.measured.Likelihoods[b.chosen[child]] }
	}
	edges, err := b.raw.Edges(b.arrows, b.design, likelihood, symmetric)
	if err != nil {
		return err
	}
	b.test()
	shown := []sdk.Edge{}
	for child, parents := range b.arrows {
		for k, parent := range parents {
			edge := edges[0]
			edges = edges[1:]
			if b.companions != nil && slices.Contains(b.companions[child], parent) {
				continue
			}
			undirected, known := b.undirected[pair(parent, child)]
			if known && edge.Lag == 0 && symmetric[child] && symmetric[parent] {
				edge.Undirected = undirected
			}
			b.describe(&edge, child, k)
			shown = append(shown, edge)
		}
	}
	b.law.Graph = append(shown, b.ownPast()...)
	slices.SortStableFunc(b.law.Graph, func(a, b sdk.Edge) int { return cmp.Or(cmp.Compare(a.To, b.To), a.Lag-b.Lag) })
	b.law.findings = b.findings()
	return nil
}

// describe gives an edge the evidence for the child's arrow k.
func (l *learner) describe(edge *sdk.Edge, child, k int) {
	e, parent := l.tests[child].evidence[k], l.arrows[child][k]
	edge.Family = l.copulaOf(child).Family.Info().Name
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

// ownPast returns the edges from a child's own past that its law has beside its arrows.
func (b *builder) ownPast() (edges []sdk.Edge) {
	arrows := relay(b.arrows, b.design, b.table)
	for child, parents := range b.parents {
		for k, parent := range parents {
			if !b.own(child, parent) || slices.Contains(arrows[child], parent) {
				continue
			}
			fit, _ := regress(b.table.Covariances(), child, parents, nil)
			weight, name := fit.correlation(k), b.table.Names[child]
			_, lag := b.table.Source(parent)
			edges = append(edges, sdk.Edge{
				From: name, To: name, Lag: lag, Weight: &weight, Family: b.copulaOf(child).Family.Info().Name,
				Strength: -math.Log2(max(1-weight*weight, num.Singular)) / 2,
			})
		}
	}
	return edges
}

func (b *builder) findings() (found []string) {
	if len(b.adjusted.Found) > 0 {
		found = append(found, "edges adjusted for "+strings.Join(b.adjusted.Found, ", "))
	}
	if count := len(b.law.Loadings); count == 1 {
		found = append(found, "1 hidden factor: an unrecorded cause that many series share")
	} else if count > 1 {
		found = append(found, fmt.Sprint(count, " hidden factors: unrecorded causes that many series share"))
	}
	if b.capped != "" {
		found = append(found, b.capped)
	}
	return found
}
