package search

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/families/gaussian"
	"github.com/dcbn/dcbn/families/scorers"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

func design(p synth.Process, rows int, seed uint64) *sdk.Design {
	set := p.Sample(rows+1, seed)
	return &sdk.Design{
		Names: set.Names, Lags: []int{1}, Starts: []int{0},
		Columns: slices.Concat(num.Rows(set.Columns, 1, rows+1), num.Rows(set.Columns, 0, rows)),
	}
}

func problem(d *sdk.Design, c Constraints) *Problem {
	return &Problem{
		Rules: check.Must(c.Rules(d)), Likelihoods: []sdk.Likelihood{check.Must(gaussian.Copula{}.Bind(nil, d))},
		Scorer: registry.Chosen[sdk.Scorer]{Family: synth.Family[sdk.Scorer](scorers.Families(), "bic")}, Rows: d.Rows(),
	}
}

func solve(t *testing.T, p *Problem, m Method, maxParents int) (g Graph, score float64) {
	g = check.Must(p.Search(t.Context(), registry.Chosen[Method]{
		Family: m, Options: check.Must(m.Info().Complete(sdk.Options{"max_parents": maxParents})),
	}))
	if len(g.Order()) != len(g) || slices.ContainsFunc(g, func(parents []int) bool { return len(parents) > maxParents }) {
		t.Fatalf("%s gave a cycle or too many parents: %v", m.Info().Name, g)
	}
	return g, newClimber(p.engine(t.Context(), maxParents), g).total()
}

// everyGraph visits each acyclic graph of n variables among so many columns.
func everyGraph(n, columns, maxParents int, visit func(Graph)) {
	g := make(Graph, n)
	var fill func(child int)
	fill = func(child int) {
		if child == n {
			if len(g.Order()) == n {
				visit(g)
			}
			return
		}
		for set := range uint(1 << columns) {
			if set>>child&1 == 0 && bits.OnesCount(set) <= maxParents {
				g[child] = slices.DeleteFunc(num.Indices(columns), func(c int) bool { return set>>c&1 == 0 })
				fill(child + 1)
			}
		}
	}
	fill(0)
}

func TestExactEqualsBruteForce(t *testing.T) {
	for seed := range uint64(6) {
		d := design(synth.Sparse(3, seed), 150, seed)
		// The score by its definition, from a regression for each family.
		known, best := map[string]float64{}, math.Inf(-1)
		everyGraph(3, 6, 3, func(g Graph) {
			total := 0.0
			for child, parents := range g {
				key := familyKey(child, parents)
				if _, ok := known[key]; !ok {
					known[key] = 150*math.Log(linear.Regress(d.Moments(), child, nil).Deviation/linear.Regress(d.Moments(), child,
						parents).Deviation) - float64(len(parents))*math.Log(150)/2
				}
				total += known[key]
			}
			best = max(best, total)
		})
		_, score := solve(t, problem(d, Constraints{}), exact{}, 3)
		check.Near(t, "score", score, best, 1e-6)
	}
}

func TestOrderReachesTheExactScoreAndBeatsClimbing(t *testing.T) {
	var ahead [2]float64
	for seed := range uint64(8) {
		p := problem(design(synth.Sparse(11, seed), 20000, seed), Constraints{})
		_, want := solve(t, p, exact{}, 4)
		_, got := solve(t, p, order{}, 4)
		check.Near(t, "order's score", got, want, 1e-3)
		_, climbed := solve(t, p, greedy{}, 4)
		_, walked := solve(t, p, tabu{}, 4)
		if walked < climbed-1e-6 || walked > want+1e-3 {
			t.Errorf("greedy %v, tabu %v, exact %v", climbed, walked, want)
		}
		ahead[0], ahead[1] = ahead[0]+walked-climbed, ahead[1]+want-climbed
	}
	if ahead[0] < 1 || ahead[1] < 1 {
		t.Errorf("tabu and exact gained only %v over greedy", ahead)
	}
}

func TestGreedyEndsWhereNoMoveGains(t *testing.T) {
	p := problem(design(synth.Sparse(60, 1), 400, 1), Constraints{})
	g, _ := solve(t, p, greedy{}, 3)
	e := p.engine(t.Context(), 3)
	try := func(child int, parents []int, other int, others []int) {
		moved := slices.Clone(g)
		moved[other], moved[child] = others, parents
		gain := e.score(child, parents) - e.score(child, g[child])
		if other != child {
			gain += e.score(other, others) - e.score(other, g[other])
		}
		if gain > 1e-4 && max(len(parents), len(others)) <= 3 && len(moved.Order()) == len(g) {
			t.Errorf("parents %v of %d would gain %v", parents, child, gain)
		}
	}
	for child := range g {
		for _, column := range e.Candidates(nil, child, g[child]) {
			try(child, with(g[child], column), child, nil)
		}
		for _, parent := range g[child] {
			try(child, without(g[child], parent), child, nil)
			if parent < len(g) {
				try(child, without(g[child], parent), parent, with(g[parent], child))
			}
		}
	}
}

func TestEveryMethodKeepsToTheConstraints(t *testing.T) {
	d := design(synth.Sparse(6, 2), 3000, 2)
	d.Exogenous = []bool{4: true, 5: false}
	p := problem(d, Constraints{
		Require: []string{"v0005@0 -> v0000", "v0001@1 -> v0003"}, Forbid: []string{"*@1 -> v0002"},
		Tiers: [][]string{{"v0003"}, {"v0001", "v0002"}},
	})
	for _, m := range Methods() {
		g, _ := solve(t, p, m.(Method), 3)
		if !slices.Contains(g[0], 5) || !slices.Contains(g[3], 7) || len(g[4]) > 0 || len(g.Within(2)) != len(g[2]) ||
			slices.Contains(g[3], 1) || slices.Contains(g[3], 2) {
			t.Errorf("%s gave %v", m.Info().Name, g)
		}
	}
}

func TestContradictionsAreNamed(t *testing.T) {
	d := &sdk.Design{Names: []string{"a", "b", "c"}, Lags: []int{1}, Exogenous: []bool{false, false, true}}
	for want, c := range map[string]Constraints{
		`"a@1 -> b" is required, but "* -> b" forbids it`: {Require: []string{"a@1 -> b"}, Forbid: []string{"* -> b"}},
		"later tier":           {Require: []string{"b@0 -> a"}, Tiers: [][]string{{"a"}, {"b"}}},
		"exogenous":            {Require: []string{"a@1 -> c"}},
		"a -> b -> a":          {Require: []string{"a -> b", "b -> a"}},
		"is in two tiers":      {Tiers: [][]string{{"a"}, {"*"}}},
		"lags are [1]":         {Forbid: []string{"a@2 -> b"}},
		"the data do not have": {Forbid: []string{"d -> b"}},
		"is not an edge":       {Forbid: []string{"a b"}},
	} {
		_, err := c.Rules(d)
		check.Error(t, err, want)
	}
}

// An edge is reversible if a graph with the same skeleton and colliders has it the
// other way round.
func TestReversibleEqualsBruteForce(t *testing.T) {
	const n = 4
	signature := func(g Graph) (s [n][n][n]bool) {
		for v, parents := range g {
			for _, a := range parents {
				s[min(a, v)][max(a, v)][max(a, v)] = true
				for _, b := range parents {
					s[v][a][b] = s[v][a][b] || a != b && !slices.Contains(g[a], b) && !slices.Contains(g[b], a)
				}
			}
		}
		return s
	}
	classes := map[[n][n][n]bool][]Graph{}
	everyGraph(n, n, n, func(g Graph) { classes[signature(g)] = append(classes[signature(g)], slices.Clone(g)) })
	if len(classes) != 185 {
		t.Fatalf("%d equivalence classes, want 185", len(classes))
	}
	rules := check.Must(Constraints{}.Rules(&sdk.Design{Names: make([]string, n)}))
	for _, class := range classes {
		for _, g := range class {
			for v, open := range g.Reversible(rules, slices.Repeat([]bool{true}, n), nil) {
				for k, u := range g[v] {
					if want := slices.ContainsFunc(class, func(other Graph) bool {
						return slices.Contains(other[u], v)
					}); open[k] != want {
						t.Fatalf("%v: %d -> %d is reversible: %v, want %v", g, u, v, open[k], want)
					}
				}
			}
		}
	}
}
