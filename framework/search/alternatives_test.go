package search

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// fanIn has a last variable that all others drive, at lag 1.
func fanIn(parents int) *sdk.Design {
	p := synth.Process{Variables: parents + 1}
	for j := range parents {
		p.Edges = append(p.Edges, synth.Edge{From: j, To: parents, Lag: 1, Weight: 0.5})
	}
	return design(p, 1500, 1)
}

func byDefault(t *testing.T, p *Problem, m Method) Graph {
	options := check.Must(m.Info().Complete(nil))
	return check.Must(p.Search(t.Context(), registry.Chosen[Method]{Family: m, Options: options}))
}

func TestOnlyAnOpenProblemHasNoBound(t *testing.T) {
	for _, m := range []Method{auto{}, greedy{}, order{}} {
		p := problem(fanIn(10), Constraints{})
		g := byDefault(t, p, m)
		if bound, capped := p.Capped(t.Context(), g, -1); len(g[10]) != 4 || bound != 4 || capped != 1 {
			t.Errorf("%s: parents %v, and %d capped at %d", m.Info().Name, g[10], capped, bound)
		}
		p.Open = true
		g = byDefault(t, p, m)
		if _, capped := p.Capped(t.Context(), g, -1); len(g[10]) < 10 || capped != 0 {
			t.Errorf("%s, open: parents %v, and %d capped", m.Info().Name, g[10], capped)
		}
	}
}

func TestAFreeVariableTakesNoPlace(t *testing.T) {
	for _, m := range []Method{exact{}, greedy{}, order{}} {
		p := problem(fanIn(3), Constraints{Forbid: []string{"* -> v0000"}})
		p.Free = []bool{true, false, false, false}
		options := check.Must(m.Info().Complete(sdk.Options{"max_parents": 2}))
		if g := check.Must(p.Search(t.Context(), registry.Chosen[Method]{Family: m, Options: options})); len(g[3]) != 3 {
			t.Errorf("%s: parents %v", m.Info().Name, g[3])
		}
	}
}

func TestATollDecidesBetweenEquivalentDirections(t *testing.T) {
	d := design(synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 0.5}}}, 500, 1)
	for child := range 2 {
		p := problem(d, Constraints{Forbid: []string{"*@1 -> *"}})
		p.Tolls = func(payer int, columns []int, out []float64) {
			if k := slices.Index(columns, child); k >= 0 && payer != child {
				out[k] += 2
			}
		}
		g := byDefault(t, p, auto{})
		if !slices.Equal(g[child], []int{1 - child}) {
			t.Errorf("got %v", g)
		}
		check.Near(t, "loss of the reverse", check.Must(p.Reversals(t.Context(), g))[0].Loss, 2, 1e-6)
	}
}

func TestReversingAColliderCostsAnEdge(t *testing.T) {
	const rows = 2000
	collider := synth.Process{Variables: 3, Edges: []synth.Edge{{To: 2, Weight: 0.6}, {From: 1, To: 2, Weight: 0.6}}}
	p := problem(design(collider, rows, 1), Constraints{})
	for _, r := range check.Must(p.Reversals(t.Context(), Graph{nil, nil, {0, 1}})) {
		check.Near(t, "loss", r.Loss, math.Log(rows)/2-0.5, 1.5)
	}
}

func TestCandidatesCountEachPairOnceWithinASlice(t *testing.T) {
	d := fanIn(3)
	check.Near(t, "all", check.Must(Constraints{}.Rules(d)).Candidates(), 6+12, 0)
	check.Near(t, "one root", check.Must(Constraints{Forbid: []string{"* -> v0002"}}.Rules(d)).Candidates(), 6+9, 0)
}

func TestCandidatesEqualACountOfThePairs(t *testing.T) {
	const variables = 70
	rules, random := openRules(variables, 3*variables), num.Random(1, 0)
	for range 6000 {
		rules.Forbid(random.IntN(variables), random.IntN(rules.Columns))
	}
	want := 0.0
	for child := range variables {
		for column := range rules.Columns {
			within := column < child && (rules.Allowed(child, column) || rules.Allowed(column, child))
			if within || column >= variables && column%variables != child && rules.Allowed(child, column) {
				want++
			}
		}
	}
	check.Near(t, "candidates", rules.Candidates(), want, 0)
}
