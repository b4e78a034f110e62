package network

import (
	"slices"

	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// searchCostly lets the costly copulas search among the linear graph's shortlist and the screen's. They can partial
// nothing out, so where there are confounds or hidden factors the linear graph stays.
func (l *learner) searchCostly() error {
	extra := l.Search.Options.Int("shortlist")
	keep := extra == 0 || l.design.Initial || l.adjusted.Params > 0
	if len(l.costly) == 0 || keep && len(l.costly) == 1 {
		return nil
	}
	shortlist, err := l.raw.Shortlist(l.ctx, l.arrows, (extra+1)/2, extra/2)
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
	l.measured = l.raw
	narrow := costly
	narrow.Rules = costly.Rules.Narrow(shortlist)
	narrow.Costly = true
	narrow.Start = l.arrows
	for child, parents := range l.arrows {
		if l.takesScreened(child) { // it will not take these copulas
			narrow.Rules.Required = slices.Clone(narrow.Rules.Required)
			narrow.Rules.Required[child] = parents
		}
	}
	l.arrows, err = narrow.Search(l.ctx, l.Search)
	return err
}

// chooseCopulas gives each child the costly copula that scores its parents best.
func (l *learner) chooseCopulas() error {
	l.chosen = make([]int, len(l.arrows))
	return parallel.For(len(l.chosen), func(child int) (err error) {
		if len(l.costly) > 1 && len(l.arrows[child]) > 0 {
			l.chosen[child], _, err = l.raw.Best(l.ctx, child, l.arrows[child])
		}
		return err
	})
}

// copulaOf returns the child's: the screened one, the chosen costly one or the linear one.
func (l *learner) copulaOf(child int) registry.Chosen[sdk.Copula] {
	switch {
	case l.takesScreened(child):
		return *l.screened
	case len(l.costly) > 0:
		return l.costly[l.chosen[child]]
	}
	return l.linear
}
