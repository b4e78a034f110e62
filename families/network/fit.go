package network

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/families/network/internal/curve"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// learner holds a network while it is learned.
type learner struct {
	Process
	ctx    context.Context
	design *sdk.Design
	// linear scores parents quickly. costly are the other copulas that every child
	// tries, and screened is kept for those in which the screen finds a curve.
	linear   registry.Chosen[sdk.Copula]
	costly   []registry.Chosen[sdk.Copula]
	screened *registry.Chosen[sdk.Copula]
	bound    []sdk.Likelihood

	// raw is the problem of predicting the design, and causal that of explaining it
	// without its confounds. They may be one and the same.
	raw, causal *search.Problem
	adjusted    *confound.Adjusted
	overlap     *overlap
	screen      *curve.Screen
	curves      []*curve.Child
	tests       []tested
	// noise holds the variance of each variable's noise of observation, if any has some.
	noise []float64
	// candidates counts the edges between variables that the rules allow.
	candidates float64

	// parents are those of the law. Beside the arrows they hold stand-ins: parents
	// that predict a child only for what they tell of a confound.
	parents, arrows search.Graph
	// bent holds the arrows that act by a curve, and companions those that are not shown.
	bent, companions search.Graph
	// directed holds the pairs within a slice that non-Gaussian evidence directs, and
	// undirected those that nothing does.
	directed   map[[2]int]bool
	undirected map[[2]int]bool
	findings   []string
}

// Fit implements sdk.Process. It finds the arrows under the Gaussian score, adds the
// stand-ins that pay, and lets any costly copulas search again among a shortlist.
func (p Process) Fit(ctx context.Context, _ sdk.Options, d *sdk.Design) (sdk.Law, error) {
	l := &learner{Process: p, ctx: ctx, design: d}
	defer func() {
		for _, likelihood := range l.bound {
			_ = likelihood.Close() // the results are in
		}
	}()
	steps := []func() error{l.sortCopulas, l.pose, l.searchLinear}
	if l.adapts() {
		steps = append(steps, l.orient, l.searchCurves, l.sift, l.direct, l.addStandIns)
	}
	for _, step := range append(steps, l.searchCostly) {
		if err := errors.Join(step(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return l.law()
}

// adapts reports whether to go beyond the published method.
func (l *learner) adapts() bool { return !l.design.Plain && !l.design.Initial }

// sortCopulas sets linear, costly and screened.
func (l *learner) sortCopulas() error {
	l.costly = l.Copulas
	isScreened := func(c registry.Chosen[sdk.Copula]) bool { return c.Family.Info().Screened }
	if k := slices.IndexFunc(l.Copulas, isScreened); k >= 0 && len(l.Copulas) > 1 {
		l.screened = &l.Copulas[k]
		l.costly = slices.Delete(slices.Clone(l.Copulas), k, k+1)
	}
	if len(l.costly) == 1 && l.costly[0].Family.Info().Linear {
		l.linear, l.costly = l.costly[0], nil
		return nil
	}
	for _, family := range l.Registry.Builtin() {
		if info := family.Info(); info.Kind == sdk.KindCopula && info.Linear {
			var err error
			l.linear, err = registry.Resolve[sdk.Copula](l.Registry, sdk.KindCopula, registry.Choice{Name: info.Name})
			return err
		}
	}
	return errors.New("the registry has no linear copula to search with")
}

// bind returns the copula's likelihood, which Fit closes.
func (l *learner) bind(c registry.Chosen[sdk.Copula], d *sdk.Design) (sdk.Likelihood, error) {
	likelihood, err := sdk.Bind(c.Family, c.Options, d)
	if err == nil {
		l.bound = append(l.bound, likelihood)
	}
	return likelihood, err
}

// law fits each child's copula to its parents.
func (l *learner) law() (*law, error) {
	nodes, chosen := make([]node, len(l.parents)), make([]int, len(l.parents))
	err := parallel.For(len(nodes), func(child int) (err error) {
		if len(l.costly) > 1 && len(l.parents[child]) > 0 {
			if chosen[child], _, err = l.raw.Best(l.ctx, child, l.parents[child]); err != nil {
				return err
			}
		}
		nodes[child], err = l.node(child, l.parents[child], chosen[child])
		return err
	})
	if err != nil {
		return nil, err
	}
	result := &law{}
	if result.Graph, err = l.report(nodes, chosen); err != nil {
		return nil, err
	}
	if l.suitsMarket(result.Graph) {
		if result.Market, err = l.fitMarket(); err != nil {
			return nil, err
		}
		l.findings = append(l.findings, "returns that move together, which common factors predict")
	} else {
		l.keepTotal(nodes)
	}
	for _, child := range l.parents.Order() {
		result.Nodes = append(result.Nodes, nodes[child])
	}
	if result.Direct, err = l.directNodes(chosen); err != nil {
		return nil, err
	}
	result.findings = l.findings
	result.finish()
	return result, nil
}

// node fits a child's copula: the screened one, the chosen costly one or the linear one.
func (l *learner) node(child int, parents []int, chosen int) (node, error) {
	n, copula := node{Child: child, Parents: parents}, l.linear
	switch {
	case len(parents) == 0:
		return n, nil
	case l.takesScreened(child):
		copula = *l.screened
	case len(l.costly) > 0:
		copula = l.costly[chosen]
	}
	if err := errors.Join(l.ctx.Err(), n.fit(copula, l.design)); err != nil {
		return n, fmt.Errorf("the copula %q of %q: %w", copula.Family.Info().Name, l.design.Names[child], err)
	}
	return n, nil
}

// directNodes fits again, without them, the children that have modelled variables as stand-ins.
func (l *learner) directNodes(chosen []int) ([]node, error) {
	var nodes []node
	for child, parents := range l.parents {
		direct := slices.DeleteFunc(slices.Clone(parents), func(parent int) bool {
			return !slices.Contains(l.arrows[child], parent) && !l.design.Exogenous[parent%len(l.parents)]
		})
		if len(direct) < len(parents) {
			nodes = append(nodes, node{Child: child, Parents: direct})
		}
	}
	return nodes, parallel.For(len(nodes), func(k int) (err error) {
		nodes[k], err = l.node(nodes[k].Child, nodes[k].Parents, chosen[nodes[k].Child])
		return err
	})
}
