package network

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/search"
)

// sift takes from the arrows those that are not evidence of one variable acting on
// another, and marks those whose direction is not.
func (l *learner) sift() error {
	l.arrows = slices.Clone(l.arrows)
	if l.Scorer.Family.Info().NeedsEffectiveRows { // any other scorer was asked for as it is
		l.measureNoise()
		l.retime()
		l.dropDoubtful()
		l.dropEchoes()
		l.dropDetours()
		l.dropDoubtful()
	}
	if err := l.markUndirected(); err != nil {
		return err
	}
	l.dropCompanions()
	return nil
}

// optional reports whether sift may drop an arrow.
func (l *learner) optional(child, parent int) bool {
	return !l.own(child, parent) && !slices.Contains(l.causal.Rules.Required[child], parent)
}

func (l *learner) drop(child, parent int) {
	l.arrows[child] = slices.DeleteFunc(slices.Clone(l.arrows[child]), func(c int) bool { return c == parent })
}

// dropDoubtful drops each child's least sure arrow while its false discovery rate is
// high. The score prices a parent for one child with errors of one scale; among many
// children, or rare large errors, that lets some in by chance.
func (l *learner) dropDoubtful() {
	const doubtful = 0.05
	for dropped := true; dropped && l.ctx.Err() == nil; {
		l.test()
		dropped = false
		for child, t := range l.tests {
			worst := -1
			for k, e := range t.evidence {
				if e.q > doubtful && l.optional(child, t.parents[k]) && (worst < 0 || e.p > t.evidence[worst].p) {
					worst = k
				}
			}
			if worst >= 0 {
				l.drop(child, t.parents[worst])
				dropped = true
			}
		}
	}
}

// dropEchoes drops the weaker of two opposite arrows where noise explains it. If a is
// seen through noise and drives b, then b's past tells what a's was, and so predicts a,
// with the sign of the true arrow.
func (l *learner) dropEchoes() {
	const weaker = 0.5
	if l.noise == nil {
		return
	}
	variables := len(l.arrows)
	type flow struct{ gain, sum float64 }
	flows := map[[2]int]flow{}
	for child, t := range l.tests {
		for k, parent := range t.parents {
			pair, r := [2]int{parent % variables, child}, t.evidence[k].weight
			flows[pair] = flow{flows[pair].gain + r*r, flows[pair].sum + r}
		}
	}
	for child, t := range l.tests {
		for _, parent := range t.parents {
			echo, source := flows[[2]int{parent % variables, child}], flows[[2]int{child, parent % variables}]
			explained := echo.gain < weaker*source.gain && echo.sum*source.sum > 0
			if explained && l.noise[child] > 0 && l.optional(child, parent) && !l.bends(child, parent) {
				l.drop(child, parent)
			}
		}
	}
}

// dropDetours drops an arrow that is much weaker than both legs of a detour, has the
// sign of their product and is no greater, if the variable between is seen through a filter.
// Conditioning on that variable then fails to close the path.
func (l *learner) dropDetours() {
	const weaker = 3
	l.test()
	variables := len(l.arrows)
	legs := make([]map[int]float64, variables)
	for v := range legs {
		legs[v] = map[int]float64{}
	}
	for child, t := range l.tests {
		for k, parent := range t.parents {
			if u, w := parent%variables, t.evidence[k].weight; u != child && math.Abs(w) > math.Abs(legs[u][child]) {
				legs[u][child], legs[child][u] = w, w
			}
		}
	}
	for child, t := range l.tests {
		for _, parent := range t.parents {
			u := parent % variables
			for between, first := range legs[u] {
				direct, second := legs[u][child], legs[between][child]
				weak := weaker*math.Abs(direct) < min(math.Abs(first), math.Abs(second))
				if weak && direct*first*second > 0 && l.adjusted.Past[between] != nil && l.optional(child, parent) &&
					!l.bends(child, parent) {
					l.drop(child, parent)
				}
			}
		}
	}
}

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
	l.undirected = map[[2]int]bool{}
	symmetric := slices.Repeat([]bool{true}, len(l.arrows))
	for child, open := range l.arrows.Reversible(rules, symmetric, l.sharesShock) {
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

func pair(u, v int) [2]int { return [2]int{min(u, v), max(u, v)} }

// sharesShock reports whether v has u's past as a parent only to subtract it from u.
// Then it is their innovations that are joined, and their pasts cannot direct the edge.
func (l *learner) sharesShock(u, v int) bool {
	past := len(l.arrows) + u
	if !slices.Contains(l.arrows[v], past) {
		return false
	}
	return slices.Contains(l.idle(v, l.arrows.Within(v)), past)
}

// idle returns the child's lagged parents that say nothing of it once the given parents
// within its slice are left out.
func (l *learner) idle(child int, within []int) (idle []int) {
	rest := slices.DeleteFunc(slices.Clone(l.arrows[child]), func(parent int) bool {
		return slices.Contains(within, parent)
	})
	r, _ := l.regress(child, l.adjusted.Given(child, rest), nil)
	n := float64(l.causal.Rows)
	for k, parent := range rest {
		if parent >= len(l.arrows) && n*r.correlation(k)*r.correlation(k) < l.inflation(child)*math.Log(n) {
			idle = append(idle, parent)
		}
	}
	return idle
}

// dropCompanions drops the lagged arrows that exist only because an undirected edge had
// to be given some direction.
func (l *learner) dropCompanions() {
	companions := make(search.Graph, len(l.arrows))
	parallel.Each(len(l.arrows), func(child int) {
		open := slices.DeleteFunc(slices.Clone(l.arrows.Within(child)), func(parent int) bool {
			return !l.undirected[pair(parent, child)]
		})
		if len(open) == 0 {
			return
		}
		companions[child] = slices.DeleteFunc(l.idle(child, open), func(parent int) bool {
			shared := slices.ContainsFunc(open, func(u int) bool { return slices.Contains(l.arrows[u], parent) })
			return !shared || !l.optional(child, parent) || l.bends(child, parent)
		})
	})
	l.companions = companions
}
