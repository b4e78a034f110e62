package network

import (
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// offers are the columns among which the search of a Wide design looks for each child's parents: its own past, and
// those that correlated best with what some graph left of it. Such a screen is a product of all columns with all, so it
// is repeated only for the children whose parents have changed.
type offers struct {
	// columns is the Offered of every problem, and grows in place.
	columns search.Graph
	// screened holds the parents beside which each child was last screened, and factors the number taken out then.
	screened search.Graph
	factors  int
}

// first returns the columns, after a screen beside each child's own past.
func (o *offers) first(rules *search.Rules, d *sdk.Design) search.Graph {
	*o = offers{columns: make(search.Graph, rules.Variables), screened: make(search.Graph, rules.Variables)}
	own := make(search.Graph, rules.Variables)
	for child := range own {
		for column := child + rules.Variables; column < rules.Columns; column += rules.Variables {
			o.columns.Add(child, column)
			if rules.Allowed(child, column) {
				own.Add(child, column)
			}
		}
	}
	o.screen(rules, confound.None(d), d.Covariances(), own, num.Indices(len(own)))
	return o.columns
}

// renew screens the children that have a parent beside which they were not screened, or all if the factors are others.
// It reports whether there were any.
func (o *offers) renew(rules *search.Rules, a *confound.Adjusted, m *sdk.Moments, factors int,
	graph search.Graph) bool {
	var children []int
	for child := range o.columns {
		unseen := func(parent int) bool { return !slices.Contains(o.screened[child], parent) }
		if factors != o.factors || slices.ContainsFunc(graph[child], unseen) {
			children = append(children, child)
		}
	}
	if children != nil {
		o.factors = factors
		o.screen(rules, a, m, graph, children)
	}
	return children != nil
}

func (o *offers) screen(rules *search.Rules, a *confound.Adjusted, m *sdk.Moments, graph search.Graph, children []int) {
	const most = 8
	residuals := make([]num.Weighted, len(children))
	parallel.Each(len(children), func(k int) {
		child := children[k]
		residuals[k] = linear.Residual(linear.Regress(m, child, a.Given(child, graph[child])))
		o.screened[child] = graph[child]
	})
	allowed := func(k, column int) bool { return rules.Allowed(children[k], column) }
	for k, closest := range m.Closest(residuals, rules.Columns, most, allowed) {
		o.columns[children[k]] = union(o.columns[children[k]], closest)
	}
}

// pursue climbs on from a graph of the adjusted design for as long as it leads to new offers, so many times at most.
func (l *learner) pursue(p *search.Problem, graph search.Graph, maxParents, rounds int) (search.Graph, error) {
	further := *p
	for range rounds {
		if !l.offers.renew(p.Rules, l.adjusted, l.adjusted.Covariances(), l.factors, graph) {
			break
		}
		further.Start = graph
		var err error
		if graph, err = further.Search(l.ctx, search.Greedy(maxParents)); err != nil {
			return nil, err
		}
	}
	return graph, nil
}
