package network

import (
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/curve"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/sdk"
)

// searchCurves screens for dependence that is not monotone or is in scale alone, and
// lets the children that have some choose their parents again. Costly copulas get
// those parents on their shortlist.
func (l *learner) searchCurves() error {
	if l.screened == nil && l.costly == nil || l.Scorer.Family.Info().NeedsValidation {
		return nil
	}
	l.screen = &curve.Screen{Adjusted: l.adjusted, Graph: l.arrows, Allowed: l.causal.Rules.Allowed}
	for child := range l.arrows {
		l.screen.Inflation = append(l.screen.Inflation, l.inflation(child))
	}
	l.curves = l.screen.Run()
	if !slices.ContainsFunc(l.curves, func(c *curve.Child) bool { return c != nil }) {
		return nil
	}
	shortlist := slices.Clone(l.arrows)
	for child, c := range l.curves {
		if c != nil {
			shortlist[child] = c.Shortlist
		}
	}
	narrow := *l.causal
	narrow.Rules = narrow.Rules.Narrow(shortlist)
	for edge, directed := range l.directed {
		// Against its direction, a linear edge with skewed shocks looks like a strong curve.
		if from, to := edge[0], edge[1]; directed && slices.Contains(l.arrows[to], from) {
			narrow.Rules.Forbid(from, to)
		}
	}
	narrow.Likelihoods = []sdk.Likelihood{search.Memo(bending{l.causal.Likelihoods[0], l.curves})}
	narrow.Start = l.arrows
	found, err := narrow.Search(l.ctx, l.greedy())
	if err != nil {
		return err
	}
	l.arrows = found
	// From here on a child keeps its curves only for the parents that need them.
	l.bent = make(search.Graph, len(found))
	for child, c := range l.curves {
		for k := 0; c != nil && k < len(found[child]); k++ {
			if l.screen.Curved(c, child, found[child], found[child][k]) {
				l.bent[child] = append(l.bent[child], found[child][k])
			}
		}
	}
	return nil
}

// curved reports whether the child has a parent that acts on it by a curve.
func (l *learner) curved(child int) bool { return l.bent != nil && l.bent[child] != nil }

// takesScreened reports whether the child gets the screened copula.
func (l *learner) takesScreened(child int) bool { return l.screened != nil && l.curved(child) }

// bends reports whether that parent acts on the child by a curve.
func (l *learner) bends(child, parent int) bool {
	return l.bent != nil && slices.Contains(l.bent[child], parent)
}

// bending is a likelihood in which some children have additive regressions.
type bending struct {
	sdk.Likelihood
	curves []*curve.Child
}

func (b bending) Extend(q sdk.Query, out sdk.Fits) error {
	if c := b.curves[q.Child]; c != nil {
		c.Extend(q, out)
		return nil
	}
	return b.Likelihood.Extend(q, out)
}
