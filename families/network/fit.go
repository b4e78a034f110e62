package network

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/families/network/internal/curve"
	"github.com/dcbn/dcbn/families/network/internal/hidden"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// learner holds a network while it is learned.
type learner struct {
	Process
	ctx context.Context
	// declared has the lags that were asked for, and design those that were found as well.
	declared, design *sdk.Design
	mostHidden       int
	// linear scores parents quickly. costly are the other copulas that every child
	// tries, and screened is kept for those in which the screen finds a curve.
	linear   registry.Chosen[sdk.Copula]
	costly   []registry.Chosen[sdk.Copula]
	screened *registry.Chosen[sdk.Copula]
	bound    []sdk.Likelihood

	// raw is the problem of explaining the design, and causal the same without its confounds and hidden
	// factors. They may be one and the same.
	raw, causal *search.Problem
	// measured is the problem in which costly copulas chose the arrows, if they did.
	measured *search.Problem
	adjusted *confound.Adjusted
	overlap  *overlap
	offers   offers
	screen   *curve.Screen
	curves   []*curve.Child
	tests    []tested
	// noise holds the variance of each variable's noise of observation, if any has some.
	noise []float64
	// factors counts those that the adjusted design is without, and hadFactors says that a survey has found any.
	factors    int
	hadFactors bool
	// candidates counts the edges between variables that the rules allow.
	candidates float64

	arrows search.Graph
	// chosen holds the position of each child's copula among the costly ones.
	chosen []int
	// far holds each pair's gain at the lags that the design lacks, as [child][variable].
	far [][]float64
	// bent holds the arrows that act by a curve, and companions those that are not shown.
	bent, companions search.Graph
	// directed holds the pairs within a slice that non-Gaussian evidence directs, and
	// undirected those that nothing does.
	directed   map[[2]int]bool
	undirected map[[2]int]bool
	// capped says how many variables the bound on parents holds back, if any.
	capped string
}

// Fit implements sdk.Process. Parts of a constant whole are all joined in the law, as they must be to add up. Their
// graph shows what joins them besides, if they are enough for the whole to be found as a factor.
func (p Process) Fit(ctx context.Context, o sdk.Options, d *sdk.Design) (sdk.Law, error) {
	fitted, err := p.learn(ctx, o, d)
	if err != nil {
		return nil, err
	}
	parts := floats.Count(func(share float64) bool { return share > 0 }, d.Shares)
	if parts <= hidden.SeriesPerFactor || d.Plain || d.Initial || o.Int("hidden") == 0 {
		return fitted, nil
	}
	p.Inner = registry.Chosen[sdk.Process]{}
	referred, err := p.learn(ctx, o, d.Referred())
	if err != nil {
		return nil, err
	}
	fitted.Graph, fitted.Unjoined = referred.Graph, referred.Unjoined
	fitted.findings = append(fitted.findings, "edges adjusted for the columns' constant sum")
	return fitted, nil
}

// learn finds the arrows under the Gaussian score, lets any costly copulas search again among a shortlist, and builds
// the law.
func (p Process) learn(ctx context.Context, o sdk.Options, d *sdk.Design) (*law, error) {
	l := &learner{Process: p, ctx: ctx, declared: d, design: d, mostHidden: o.Int("hidden")}
	defer func() {
		for _, likelihood := range l.bound {
			_ = likelihood.Close() // the results are in
		}
	}()
	steps := []func() error{l.sortCopulas, l.survey, l.reachBack, l.searchLinear}
	if l.adapts() {
		steps = append(steps, l.orient, l.searchCurves, l.sift, l.direct, l.noteCap)
	}
	for _, step := range append(steps, l.searchCostly, l.chooseCopulas) {
		if err := errors.Join(step(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return l.build()
}

// adapts reports whether to go beyond the published method.
func (l *learner) adapts() bool { return !l.design.Plain && !l.design.Initial }

// sortCopulas sets linear, costly and screened.
func (l *learner) sortCopulas() error {
	l.costly = l.Copulas
	isScreened := func(c registry.Chosen[sdk.Copula]) bool { return c.Family.Info().Screened }
	if k := slices.IndexFunc(l.Copulas, isScreened); k >= 0 && len(l.Copulas) > 1 {
		if l.Inner.Family == nil {
			l.screened = &l.Copulas[k]
		}
		l.costly = slices.Delete(slices.Clone(l.Copulas), k, k+1)
	}
	if len(l.costly) == 1 && l.costly[0].Family.Info().Linear {
		l.linear, l.costly = l.costly[0], nil
		return nil
	}
	if l.Inner.Family != nil {
		return errors.New("a network around another process takes no copula but a linear one")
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
