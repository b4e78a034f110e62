package search

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Reversible returns, for each parent of each child, whether an equivalent
// graph within the rules has that edge the other way round. symmetric says
// which variables' families score both directions alike. It starts from the
// edges that time, the rules or a collider direct, and applies Meek's rules.
// timeless, unless nil, reports an edge of which a lagged parent makes no collider.
func (g Graph) Reversible(rules *Rules, symmetric []bool, timeless func(u, v int) bool) [][]bool {
	open := make([][]bool, len(g))
	children := g.children()
	parent := func(a, b int) bool { return b < len(g) && slices.Contains(g[b], a) }
	adjacent := func(a, b int) bool { return parent(a, b) || parent(b, a) }
	for v := range g {
		open[v] = make([]bool, len(g[v]))
		for k, u := range g.Within(v) {
			others := g[v]
			if timeless != nil && timeless(u, v) {
				others = g.Within(v)
			}
			collider := slices.ContainsFunc(others, func(w int) bool { return w != u && !adjacent(w, u) })
			open[v][k] = !collider && symmetric[u] && symmetric[v] && rules.Allowed(u, v) &&
				!slices.Contains(rules.Required[v], u)
		}
	}
	directed := func(a, b int) bool { return parent(a, b) && !open[b][slices.Index(g[b], a)] }
	undirected := func(a, b int) bool { return adjacent(a, b) && !directed(a, b) && !directed(b, a) }
	compelled := func(u, v int) bool {
		for _, w := range g[u] {
			if directed(w, u) && !adjacent(w, v) {
				return true
			}
		}
		for _, w := range g.Within(v) {
			if w == u || !directed(w, v) {
				continue
			}
			if directed(u, w) {
				return true
			}
			for _, x := range slices.Concat(g.Within(u), children[u]) {
				if x != v && x != w && undirected(u, x) &&
					(undirected(u, w) && directed(x, v) && !adjacent(x, w) || directed(x, w) && !adjacent(x, v)) {
					return true
				}
			}
		}
		return false
	}
	for changed := true; changed; {
		changed = false
		for v := range g {
			for k, u := range g.Within(v) {
				if open[v][k] && compelled(u, v) {
					open[v][k], changed = false, true
				}
			}
		}
	}
	return open
}

// Edges returns the graph's edges by name. Strength is the log likelihood that
// the child's likelihood loses without the edge, in bits per row, and Q is from
// the test of that loss.
func (p *Problem) Edges(g Graph, d *sdk.Design, likelihood func(child int) sdk.Likelihood,
	symmetric []bool) ([]sdk.Edge, error) {
	reversible := g.Reversible(p.Rules, symmetric, nil)
	edges := make([][]sdk.Edge, len(g))
	tests := make([][]float64, len(g))
	err := parallel.For(len(g), func(child int) error {
		fits := sdk.NewFits(2)
		for k, parent := range g[child] {
			if err := likelihood(child).Extend(sdk.Query{
				Child: child, Parents: without(g[child], parent), Candidates: []int{parent},
			}, fits); err != nil {
				return err
			}
			from, lag := d.Source(parent)
			edge := sdk.Edge{From: d.Names[from], To: d.Names[child], Lag: lag, Undirected: reversible[child][k]}
			gain := fits.LogLik[1] - fits.LogLik[0]
			tests[child] = append(tests[child], num.LikelihoodRatioTest(gain, fits.Params[1]-fits.Params[0]))
			if gain > 0 && !math.IsInf(gain, 0) {
				edge.Strength = gain / float64(p.Rows) / math.Ln2
			}
			edges[child] = append(edges[child], edge)
		}
		return nil
	})
	all := append([]sdk.Edge{}, slices.Concat(edges...)...)
	for k, q := range num.DiscoveryRates(slices.Concat(tests...), p.Rules.Candidates()) {
		all[k].Q = &q
	}
	return all, err
}
