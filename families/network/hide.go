package network

import (
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/hidden"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// findHidden takes the hidden factors out of the adjusted design, if a graph with them scores better than any without.
func (l *learner) findHidden() error {
	a := l.adjusted
	if a.Validation > 0 {
		return nil
	}
	crowded, failure := l.crowded()
	problem := l.hiddenProblem(a.Design)
	problem.Given, problem.Surcharge = a.Given, l.raw.Surcharge
	problem.Bare = l.bare(l.causal.Start)
	problem.Crowded = crowded || l.hadFactors
	problem.Promising = l.pilotFindsFactors
	problem.Climb = func(moments *sdk.Moments, factors int, start search.Graph, within bool) search.Graph {
		if factors > 2*l.offers.factors { // a few more change the residuals little
			l.offers.renew(l.causal.Rules, a, moments, factors, problem.Bare)
		}
		graph, err := l.climbUnder(a.Assuming(moments), start, within, problem.Inflation)
		if err != nil {
			failure = err
			return start
		}
		return graph
	}
	model := problem.Find(l.causal.Start)
	if model.Count == 0 || failure != nil {
		return failure
	}
	l.factors, l.hadFactors = model.Count, true
	a.Shrink(model.Directions())
	// No real cause acts quite linearly on normal scores, so factors leave a little of their work undone. An edge must
	// gain at least that, whatever its price.
	const undone = 0.01
	l.raw.Surcharge = max(l.raw.Surcharge, undone*model.Gain()*float64(l.raw.Rows)-problem.EdgePrice())
	shrunk, err := l.under(a.Design)
	if err != nil {
		return err
	}
	return l.adjust(shrunk, model.Graph)
}

// crowded reports whether most children would take more parents than the first graph may give them. Among few
// variables a climb often ends far from the best graph, so that is sought before the answer is yes.
func (l *learner) crowded() (bool, error) {
	const few = 12
	p, bound := l.causal, l.causal.SketchBound(l.maxParents())
	mostCapped := func() bool {
		_, capped := p.Capped(l.ctx, p.Start, bound)
		return 4*capped >= 3*len(p.Start)
	}
	if crowded := mostCapped(); !crowded || len(p.Start) > few {
		return crowded, nil
	}
	best, err := p.Search(l.ctx, search.Thorough(bound))
	if err != nil {
		return false, err
	}
	p.Start = best
	return mostCapped(), nil
}

// pilotFindsFactors surveys the first rows of a long design alone. A short one needs no pilot.
func (l *learner) pilotFindsFactors() bool {
	const rows = 8192
	if l.hadFactors || l.design.Rows() < 2*rows {
		return true
	}
	starts := slices.DeleteFunc(slices.Clone(l.design.Starts), func(start int) bool { return start >= rows })
	pilot := *l
	pilot.design, pilot.bound = l.design.Resample(num.Indices(rows), starts), nil
	err := pilot.survey()
	l.bound = append(l.bound, pilot.bound...)
	return err != nil || pilot.hadFactors // the full trial reports any error
}

// hiddenProblem returns that of finding factors beside a fixed graph.
func (l *learner) hiddenProblem(d *sdk.Design) hidden.Problem {
	inflation := 0.0
	for child := range d.Names {
		seen := l.overlap.share(child, (child+1)%len(d.Names)) // filled gaps are no evidence
		inflation += l.inflation(child) / max(seen, 0.1) / float64(len(d.Names))
	}
	return hidden.Problem{
		Design: d, Given: func(_ int, parents []int) []int { return parents },
		Inflation: inflation * l.storms(), Most: l.mostHidden, Static: d.MinLag > 1 || len(d.Lags) == 0,
	}
}

// storms returns the factor by which a scale that all residuals share inflates the variance of their correlations.
func (l *learner) storms() float64 {
	const enoughRows, enoughVariables = 2048, 32
	count, rows := min(len(l.causal.Start), enoughVariables), min(l.adjusted.Rows(), enoughRows)
	sums, own := make([]float64, rows), 0.0
	for k := range count {
		child := k * len(l.causal.Start) / count
		residual := l.adjusted.Residual(child, l.causal.Start[child])[:rows]
		variance := max(num.Dot(residual, residual)/float64(rows), num.Singular)
		for i, e := range residual {
			square := e * e / variance
			sums[i] += square
			own += square * square
		}
	}
	return max((num.Dot(sums, sums)-own)/float64(rows*max(count*(count-1), 1)), 1)
}

// bare returns the graph with only the parents that no factor can stand for: a child's own past, and those that are
// exogenous or required.
func (l *learner) bare(graph search.Graph) search.Graph {
	bare := make(search.Graph, len(graph))
	for child, parents := range graph {
		bare[child] = slices.DeleteFunc(slices.Clone(parents), func(parent int) bool {
			return !l.outside(parent) && l.optional(child, parent)
		})
	}
	return bare
}

// outside reports whether a column is exogenous.
func (l *learner) outside(column int) bool { return l.design.Exogenous[column%len(l.design.Names)] }

// climbUnder improves a graph under a design's moments, with or without edges between the modelled variables of a
// slice.
func (l *learner) climbUnder(d *sdk.Design, start search.Graph, within bool, inflation float64) (search.Graph, error) {
	p, err := l.under(d)
	if err != nil {
		return nil, err
	}
	p.Rules = l.causal.Rules.Clone()
	if !within {
		p.Rules.Bar(slices.DeleteFunc(num.Indices(len(start)), l.outside))
	}
	p.Start = make(search.Graph, len(start))
	for child, parents := range start {
		p.Start[child] = slices.DeleteFunc(slices.Clone(parents), func(parent int) bool {
			return !p.Rules.Allowed(child, parent) && l.optional(child, parent)
		})
	}
	if len(p.Start.Order()) < len(start) {
		p.Start = nil
	}
	if l.causal.EffectiveRows != nil {
		p.EffectiveRows = slices.Repeat([]float64{float64(p.Rows) / inflation}, len(start))
	}
	const enoughParents = 8 // to tell a factor from edges
	if l.maxParents() >= 0 {
		return p.Search(l.ctx, l.greedy())
	}
	return p.Search(l.ctx, search.Greedy(max(enoughParents, len(slices.MaxFunc(p.Rules.Required, byLength)))))
}

func byLength(a, b []int) int {
	return len(a) - len(b)
}
