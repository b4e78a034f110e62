package network

import "slices"

// sift takes from the arrows those that are not evidence of one variable acting on
// another.
func (l *learner) sift() error {
	l.arrows = slices.Clone(l.arrows)
	if l.Scorer.Family.Info().NeedsEffectiveRows { // any other scorer was asked for as it is
		l.measureNoise()
		l.retime()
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
