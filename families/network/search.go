package network

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// G0 explains few rows, and gets the quick search. Among many variables it takes
// each one's parents from the initialCandidates that correlate most with it.
const initialCandidates = 12

// pose sets up the raw problem.
func (l *learner) pose() error {
	rules, err := l.Constraints.Rules(l.design)
	if err != nil {
		return err
	}
	d := l.design
	if l.Scorer.Family.Info().NeedsValidation {
		d = d.Holding(d.Rows() / 4)
	}
	likelihood, err := l.bind(l.linear, d)
	if err != nil {
		return err
	}
	l.raw = &search.Problem{
		Rules: rules, Likelihoods: []sdk.Likelihood{likelihood}, Scorer: l.Scorer, Rows: d.Rows() - d.Validation,
		Seed: d.Seed, Open: l.adapts(),
	}
	l.causal = l.raw
	l.adjusted = confound.None(d)
	l.overlap = newOverlap(l.adjusted)
	l.tests = make([]tested, len(d.Names))
	l.candidates = rules.Candidates()
	if !d.Plain && l.Scorer.Family.Info().NeedsEffectiveRows {
		// The best of C useless columns gains about log C. If C > n the price of ½ log(nC)
		// falls short of that, and this puts it as far above.
		l.raw.Surcharge = max(0, math.Log(float64(rules.Columns)/float64(l.raw.Rows)))
	}
	if !d.Plain {
		l.raw.Tolls = l.overlap.tolls()
		if slices.Contains(d.Exogenous, true) {
			l.raw.Free = d.Exogenous
		}
	}
	if d.Initial && len(d.Names) > 4*initialCandidates {
		shortlist, err := l.raw.Shortlist(l.ctx, make(search.Graph, len(d.Names)), initialCandidates, 0)
		l.raw.Rules = rules.Narrow(shortlist)
		return err
	}
	return nil
}

func (l *learner) maxParents() int { return l.Search.Options.Int("max_parents") }

func (l *learner) greedy() registry.Chosen[search.Method] { return search.Greedy(l.maxParents()) }

// searchLinear climbs to a first graph, whose residuals show the confounds and the
// autocorrelation, and then searches in earnest.
func (l *learner) searchLinear() (err error) {
	if l.adapts() || l.Scorer.Family.Info().NeedsEffectiveRows {
		if err := l.climb(l.raw); err != nil {
			return err
		}
	}
	if l.adapts() {
		if err := l.adjust(); err != nil {
			return err
		}
	}
	method := l.Search
	if l.design.Initial {
		method = l.greedy()
	}
	l.arrows, err = l.causal.Search(l.ctx, method)
	l.parents = l.arrows
	return err
}

// climb gives a problem on the adjusted design its Start and its EffectiveRows.
func (l *learner) climb(p *search.Problem) (err error) {
	p.Start, err = p.Sketch(l.ctx, l.maxParents())
	if err == nil && l.Scorer.Family.Info().NeedsEffectiveRows {
		p.EffectiveRows = effectiveRows(l.adjusted, p.Start, l.adapts())
	}
	return err
}

// adjust poses the causal problem, if there are confounds.
func (l *learner) adjust() error {
	a := l.adjusted
	a.Find(l.raw.Start, func(child int) []int { return l.raw.Widen(l.ctx, child, l.raw.Start[child]) })
	if len(a.Found) == 0 {
		return nil
	}
	l.findings = append(l.findings, "edges adjusted for "+strings.Join(a.Found, ", "))
	likelihood, err := l.bind(l.linear, a.Design)
	if err != nil {
		return err
	}
	causal := *l.raw
	causal.Likelihoods = []sdk.Likelihood{given{likelihood, a}}
	causal.Start = nil
	causal.EffectiveRows = nil
	// A child's Past must not cost it the place that its law needs for its own past.
	causal.Rules = causal.Rules.Clone()
	for child, parents := range l.raw.Start {
		own := len(a.Names) + child
		if a.Past[child] != nil && slices.Contains(parents, own) {
			causal.Rules.Require(child, own)
		}
	}
	l.causal = &causal
	return l.climb(l.causal)
}

// given is a likelihood in which every set of parents has the child's Past beside it.
type given struct {
	sdk.Likelihood
	adjusted *confound.Adjusted
}

func (g given) Extend(q sdk.Query, out sdk.Fits) error {
	if g.adjusted.Past[q.Child] != nil {
		q.Parents = g.adjusted.Given(q.Child, q.Parents)
	}
	return g.Likelihood.Extend(q, out)
}

// addStandIns gives the law the parents that pay beside the arrows when the confounds
// are left in, as they are in any forecast. Without confounds those are the parents
// that sift took from the arrows.
func (l *learner) addStandIns() (err error) {
	bound, capped := l.causal.Capped(l.ctx, l.parents, l.maxParents())
	if capped > 0 && bound > 0 {
		l.findings = append(l.findings, fmt.Sprintf("%d of %d variables would take more than the %d parents allowed",
			capped, len(l.parents), bound))
	}
	if len(l.adjusted.Found) == 0 {
		return nil
	}
	rules := *l.raw.Rules
	rules.Required = l.arrows
	beside := *l.raw
	beside.Rules, beside.Start = &rules, nil
	l.parents, err = beside.Search(l.ctx, l.greedy())
	return err
}

// searchCostly lets the costly copulas search among the linear graph's shortlist and
// the screen's.
func (l *learner) searchCostly() error {
	extra := l.Search.Options.Int("shortlist")
	keep := extra == 0 || l.design.Initial
	if len(l.costly) == 0 || keep && len(l.costly) == 1 {
		return nil
	}
	shortlist, err := l.raw.Shortlist(l.ctx, l.parents, (extra+1)/2, extra/2)
	if err != nil {
		return err
	}
	costly := *l.raw
	costly.Likelihoods = nil
	for _, copula := range l.costly {
		likelihood, err := l.bind(copula, l.adjusted.Raw)
		if err != nil {
			return err
		}
		costly.Likelihoods = append(costly.Likelihoods, search.Memo(likelihood))
	}
	l.raw = &costly
	if keep {
		return nil
	}
	narrow := costly
	narrow.Rules = costly.Rules.Narrow(shortlist)
	narrow.Costly = true
	narrow.Start = l.parents
	for child, parents := range l.arrows {
		if l.takesScreened(child) { // it will not take these copulas
			narrow.Rules.Required = slices.Clone(narrow.Rules.Required)
			narrow.Rules.Required[child] = parents
		}
	}
	found, err := narrow.Search(l.ctx, l.Search)
	if err == nil {
		l.adopt(found)
	}
	return err
}

// adopt makes g the law's graph. Its edges are arrows, but for those that were stand-ins.
func (l *learner) adopt(g search.Graph) {
	arrows := make(search.Graph, len(g))
	for child, parents := range g {
		arrows[child] = slices.DeleteFunc(slices.Clone(parents), func(parent int) bool {
			return l.parents.Joins(child, parent) && !l.arrows.Joins(child, parent)
		})
	}
	l.parents, l.arrows = g, arrows
}
