package network

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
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
			fit, _ := regress(b.table.Moments(), child, parents, nil)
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
		found = append(found, "1 hidden factor: a cause that many series share, and that was not recorded")
	} else if count > 1 {
		found = append(found, fmt.Sprintf("%d hidden factors: causes that many series share, and that were not recorded", count))
	}
	if b.capped != "" {
		found = append(found, b.capped)
	}
	return found
}

// rank notes what the likeliest of the other pairs would gain by a lagged edge, given the child's arrows.
func (b *builder) rank() error {
	const fewest, forVariable = 2500, 10
	d := len(b.arrows)
	gains := num.Columns(d, d)
	err := parallel.For(d, func(child int) error {
		parents := b.arrows[child]
		candidates := slices.DeleteFunc(num.Indices(len(b.design.Columns))[d:], func(column int) bool {
			return b.own(child, column) || slices.Contains(parents, column) || !b.causal.Rules.Allowed(child, column)
		})
		fits := sdk.NewFits(1 + len(candidates))
		err := b.causal.Likelihoods[0].Extend(sdk.Query{Child: child, Parents: parents, Candidates: candidates}, fits)
		for k, column := range candidates {
			gain := (fits.LogLik[1+k] - fits.LogLik[0]) / float64(b.causal.Rows) / b.inflation(child)
			if b.far != nil {
				gain = max(gain, b.far[child][column%d])
			}
			if gain > gains[child][column%d] {
				gains[child][column%d] = gain
			}
		}
		return err
	})
	least, kept := 0.0, max(fewest, forVariable*d)
	if d*d > kept {
		least = num.Ranked(slices.Concat(gains...), d*d-kept)
	}
	for child, row := range gains {
		for j, gain := range row {
			if gain > least {
				b.law.Unjoined.Add(j, child, gain/math.Ln2)
			}
		}
	}
	return err
}
