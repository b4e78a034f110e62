package network

import (
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// G0 explains few rows, and gets the quick search. Among many variables it takes
// each one's parents from the initialCandidates that correlate most with it.
const initialCandidates = 12

// pose returns the problem of explaining a design under the linear copula, and the design with its validation rows.
func (l *learner) pose(d *sdk.Design) (*search.Problem, *sdk.Design, error) {
	rules, err := l.Constraints.Rules(d)
	if err != nil {
		return nil, nil, err
	}
	for child, required := range rules.Required { // what is required at every lag is so at the declared ones
		rules.Required[child] = slices.DeleteFunc(required, l.found)
	}
	if l.Scorer.Family.Info().NeedsValidation {
		d = d.Holding(d.Rows() / 4)
	}
	likelihood, err := l.bind(l.linear, d)
	p := &search.Problem{
		Rules: rules, Likelihoods: []sdk.Likelihood{likelihood}, Scorer: l.Scorer, Rows: d.Rows() - d.Validation,
		Seed: d.Seed, Open: l.adapts(),
	}
	if !d.Plain && l.Scorer.Family.Info().NeedsEffectiveRows {
		// The best of C useless columns gains about log C. If C > n the price of ½ log(nC)
		// falls short of that, and this puts it as far above.
		p.Surcharge = max(0, math.Log(float64(rules.Columns)/float64(p.Rows)))
	}
	if !d.Plain && slices.Contains(d.Exogenous, true) {
		p.Free = d.Exogenous
	}
	return p, d, err
}

// found reports whether a column is at a lag that was not declared.
func (l *learner) found(column int) bool { return column >= len(l.declared.Columns) }

// survey poses the design's problems. It climbs to a first graph, whose residuals show the confounds, the hidden
// factors and the autocorrelation.
func (l *learner) survey() error {
	raw, d, err := l.pose(l.design)
	if err != nil {
		return err
	}
	l.raw, l.causal = raw, raw
	l.adjusted, l.factors = confound.None(d), 0
	l.overlap = newOverlap(l.adjusted)
	l.tests = make([]tested, len(d.Names))
	l.candidates = raw.Rules.Candidates()
	if !d.Plain {
		raw.Tolls = l.overlap.tolls(d.Wide())
	}
	for column := len(l.declared.Columns); column < len(d.Columns); column++ {
		raw.Rules.Forbid(column%len(d.Names), column) // a series' own longer past is a confound
	}
	if d.Wide() {
		raw.Offered = l.offers.first(raw.Rules, d)
	} else if d.Initial && len(d.Names) > 4*initialCandidates {
		shortlist, err := raw.Shortlist(l.ctx, make(search.Graph, len(d.Names)), initialCandidates, 0)
		if err != nil {
			return err
		}
		raw.Rules = raw.Rules.Narrow(shortlist)
	}
	if !l.adapts() && !l.Scorer.Family.Info().NeedsEffectiveRows {
		return nil
	}
	if err := l.climb(raw); err != nil || !l.adapts() || len(d.Names) == 1 {
		return err
	}
	l.adjusted.FindShared(raw.Start)
	if err := l.adjust(raw, raw.Start); err != nil {
		return err
	}
	return l.findHidden()
}

func (l *learner) maxParents() int { return l.Search.Options.Int("max_parents") }

func (l *learner) greedy() registry.Chosen[search.Method] { return search.Greedy(l.maxParents()) }

// searchLinear searches in earnest.
func (l *learner) searchLinear() (err error) {
	const rounds = 3
	method := l.Search
	if l.design.Initial {
		method = l.greedy()
	}
	if l.arrows, err = l.causal.Search(l.ctx, method); err != nil || l.design.Initial {
		return err
	}
	l.arrows, err = l.pursue(l.causal, l.arrows, l.maxParents(), rounds)
	return err
}

// climb gives a problem on the adjusted design its Start and its EffectiveRows.
func (l *learner) climb(p *search.Problem) (err error) {
	p.Start, err = p.Sketch(l.ctx, l.maxParents())
	if err == nil && !l.design.Initial {
		p.Start, err = l.pursue(p, p.Start, p.SketchBound(l.maxParents()), 1)
	}
	if err == nil && l.Scorer.Family.Info().NeedsEffectiveRows {
		p.EffectiveRows = effectiveRows(l.adjusted, p.Start, l.adapts())
	}
	return err
}

// adjust finds each child's Past, beside its parents in a graph and any more that pay in that problem. It poses the
// causal problem, if there are confounds.
func (l *learner) adjust(p *search.Problem, graph search.Graph) error {
	a := l.adjusted
	a.FindPast(graph, func(child int) []int { return p.Widen(l.ctx, child, graph[child]) })
	if a.Design == a.Raw {
		return nil
	}
	causal, err := l.under(a.Design)
	if err != nil {
		return err
	}
	// A child's Past must not cost it the place that its law needs for its own past.
	causal.Rules = causal.Rules.Clone()
	for child, parents := range graph {
		own := len(a.Names) + child
		if a.Past[child] != nil && slices.Contains(parents, own) {
			causal.Rules.Require(child, own)
		}
	}
	l.causal = causal
	return l.climb(l.causal)
}

// under returns the raw problem with the likelihood of an adjusted design.
func (l *learner) under(d *sdk.Design) (*search.Problem, error) {
	likelihood, err := l.bind(l.linear, d)
	p := *l.raw
	p.Likelihoods = []sdk.Likelihood{given{likelihood, l.adjusted}}
	p.Start, p.EffectiveRows = nil, nil
	return &p, err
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

// noteCap says if the bound on parents binds.
func (l *learner) noteCap() error {
	if bound, capped := l.causal.Capped(l.ctx, l.arrows, l.maxParents()); capped > 0 && bound > 0 {
		l.capped = fmt.Sprintf("%d of %d variables would take more than the %d parents allowed", capped, len(l.arrows), bound)
	}
	return nil
}
