package network

import (
	"math"
	"slices"
)

// sift takes from the arrows those that are not evidence of one variable acting on
// another.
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
	return nil
}

// optional reports whether sift may drop an arrow.
func (l *learner) optional(child, parent int) bool {
	return !l.own(child, parent) && !slices.Contains(l.causal.Rules.Required[child], parent)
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
				l.arrows.Drop(child, t.parents[worst])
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
				l.arrows.Drop(child, parent)
			}
		}
	}
}

// dropDetours drops an arrow that is much weaker than both legs of a detour and has the
// sign of their product, if the variable between is seen through a filter, as its Past shows.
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
					l.arrows.Drop(child, parent)
				}
			}
		}
	}
}
