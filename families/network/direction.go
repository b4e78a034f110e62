package network

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// markUndirected finds the arrows within a slice that an equivalent graph has the other
// way round, or one that fits about as well.
func (l *learner) markUndirected() error {
	const clear = 3 // nats, or odds of 20 to 1
	rules := l.causal.Rules.Clone()
	for child := range l.arrows {
		for _, parent := range l.arrows.Within(child) {
			if l.directed[[2]int{parent, child}] || l.bends(child, parent) {
				rules.Forbid(parent, child)
			}
		}
	}
	// Paths cancel by chance too, so a shared shock must show in all of u's lagged parents.
	sharesShock := func(u, v int) bool {
		lagged := l.laggedArrows(u)
		shown := func(column int) bool { return slices.Contains(l.companions[v], column) }
		return slices.ContainsFunc(lagged, shown) && !slices.ContainsFunc(lagged, func(column int) bool {
			return !slices.Contains(l.arrows[v], column)
		})
	}
	l.undirected = map[[2]int]bool{}
	symmetric := slices.Repeat([]bool{true}, len(l.arrows))
	for child, open := range l.arrows.Reversible(rules, symmetric, sharesShock) {
		for k, parent := range l.arrows.Within(child) {
			l.undirected[pair(parent, child)] = open[k]
		}
	}
	settled := *l.causal
	settled.Rules = rules
	reversals, err := settled.Reversals(l.ctx, l.arrows)
	for _, r := range reversals {
		if r.Loss < clear {
			l.undirected[pair(r.From, r.To)] = true
		}
	}
	return err
}

// laggedArrows returns the child's arrows from earlier slices.
func (l *learner) laggedArrows(child int) []int { return l.arrows[child][len(l.arrows.Within(child)):] }

func pair(u, v int) [2]int { return [2]int{min(u, v), max(u, v)} }

// findCompanions finds the lagged parents that a child has only to subtract them from a
// parent in its slice: without those parents they say nothing of it. Then it is the shocks
// of the two that are joined, as by a hidden input, and their pasts cannot direct the edge.
func (l *learner) findCompanions() {
	level := 2 * num.Phi(-math.Sqrt(math.Log(float64(l.causal.Rows)))) // that of BIC
	l.companions = make(search.Graph, len(l.arrows))
	parallel.Each(len(l.arrows), func(child int) {
		lagged := l.laggedArrows(child)
		shared := func(column int) bool { return l.sharer(child, column, func(int) bool { return true }) }
		if !slices.ContainsFunc(lagged, shared) {
			return
		}
		for k, e := range l.weigh(child, lagged) {
			if column := lagged[k]; shared(column) && e.p > level {
				l.companions.Add(child, column)
			}
		}
	})
}

// sharer reports whether the column is a parent of one of the child's parents within its
// slice that meets the condition.
func (l *learner) sharer(child, column int, condition func(u int) bool) bool {
	return slices.ContainsFunc(l.arrows.Within(child), func(u int) bool {
		return slices.Contains(l.arrows[u], column) && condition(u)
	})
}

// direct marks the undirected edges, and keeps as companions those that exist only because
// an edge had to be given some direction.
func (l *learner) direct() error {
	l.findCompanions()
	if err := l.markUndirected(); err != nil {
		return err
	}
	for child := range l.companions {
		open := func(u int) bool { return l.undirected[pair(u, child)] }
		l.companions[child] = slices.DeleteFunc(l.companions[child], func(column int) bool {
			return !l.sharer(child, column, open) || !l.optional(child, column) || l.bends(child, column)
		})
	}
	return nil
}
