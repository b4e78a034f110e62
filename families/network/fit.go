package network

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/confound"
	"github.com/dcbn/dcbn/internal/curve"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/search"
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
		steps = append(steps, l.orient, l.searchCurves, l.sift, l.addStandIns)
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
	nodes := make([]node, len(l.parents))
	chosen := make([]int, len(nodes))
	symmetric := slices.Repeat([]bool{true}, len(nodes))
	err := parallel.For(len(nodes), func(child int) (err error) {
		nodes[child] = node{Child: child, Parents: l.parents[child]}
		if len(l.parents[child]) == 0 {
			return nil
		}
		copula := l.linear
		if len(l.costly) > 1 {
			if chosen[child], _, err = l.raw.Best(l.ctx, child, l.parents[child]); err != nil {
				return err
			}
		}
		if len(l.costly) > 0 {
			copula = l.costly[chosen[child]]
		}
		symmetric[child] = copula.Family.Info().Symmetric
		if l.screened != nil && l.curved(child) {
			copula = *l.screened
		}
		if err := errors.Join(l.ctx.Err(), nodes[child].fit(copula, l.design)); err != nil {
			return fmt.Errorf("the copula %q of %q: %w", copula.Family.Info().Name, l.design.Names[child], err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := &law{}
	for _, child := range l.parents.Order() {
		result.Nodes = append(result.Nodes, nodes[child])
	}
	result.finish()
	edges, err := l.raw.Edges(l.parents, l.design, func(child int) sdk.Likelihood {
		return l.raw.Likelihoods[chosen[child]]
	}, symmetric)
	if err != nil {
		return nil, err
	}
	result.Graph = l.report(edges, nodes, symmetric)
	result.findings = l.findings
	return result, nil
}
