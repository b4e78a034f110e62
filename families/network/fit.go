package network

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/search"
	"github.com/dcbn/dcbn/sdk"
)

// Fit implements sdk.Process. It searches under the Gaussian score first. Any
// other copulas then search again, among that search's shortlist.
func (p Process) Fit(ctx context.Context, _ sdk.Options, d *sdk.Design) (sdk.Law, error) {
	rules, err := p.Constraints.Rules(d)
	if err != nil {
		return nil, err
	}
	searched := d
	if p.Scorer.Family.Info().NeedsValidation {
		searched = d.With(d.Columns, d.Starts)
		searched.Validation = d.Rows() / 4
	}
	problem := &search.Problem{Rules: rules, Scorer: p.Scorer, Rows: searched.Rows() - searched.Validation, Seed: d.Seed}
	defer func() {
		for _, l := range problem.Likelihoods {
			_ = l.Close() // the results are in
		}
	}()
	g, err := p.searchLinear(ctx, problem, searched)
	if err == nil {
		g, err = p.searchCostly(ctx, problem, searched, g)
	}
	if err != nil {
		return nil, err
	}

	nodes := make([]node, len(g))
	chosen := make([]int, len(g))
	symmetric := slices.Repeat([]bool{true}, len(g))
	err = parallel.For(len(g), func(child int) (err error) {
		nodes[child] = (node{Child: child, Parents: g[child]})
		if len(g[child]) == 0 {
			return nil
		}
		if len(p.Copulas) > 1 {
			if chosen[child], _, err = problem.Best(ctx, child, g[child]); err != nil {
				return err
			}
		}
		copula := p.Copulas[chosen[child]]
		symmetric[child] = copula.Family.Info().Symmetric
		if err := errors.Join(ctx.Err(), nodes[child].fit(copula, d)); err != nil {
			return fmt.Errorf("the copula %q of %q: %w", copula.Family.Info().Name, d.Names[child], err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	l := &law{}
	for _, child := range g.Order() {
		l.Nodes = append(l.Nodes, nodes[child])
	}
	l.finish()
	l.Graph, err = problem.Edges(g, d, func(child int) sdk.Likelihood {
		return problem.Likelihoods[chosen[child]]
	}, symmetric)
	for k, edge := range l.Graph {
		child, _ := slices.BinarySearch(d.Names, edge.To)
		l.Graph[k].Family = nodes[child].Copula
	}
	return l, err
}

// linear returns the copula whose score screens candidates for the others.
func (p Process) linear() (registry.Chosen[sdk.Copula], error) {
	for _, family := range p.Registry.Builtin() {
		if info := family.Info(); info.Kind == sdk.KindCopula && info.Linear {
			return registry.Resolve[sdk.Copula](p.Registry, sdk.KindCopula, registry.Choice{Name: info.Name})
		}
	}
	return registry.Chosen[sdk.Copula]{}, errors.New("the registry has no linear copula to search with")
}

func (p Process) costly() bool { return len(p.Copulas) > 1 || !p.Copulas[0].Family.Info().Linear }

// G0 explains few rows, and gets the quick search. Among many variables it takes
// each one's parents from the initialCandidates that correlate most with it.
const initialCandidates = 12

func (p Process) method(d *sdk.Design) registry.Chosen[search.Method] {
	if d.Initial {
		return search.Greedy(p.Search.Options.Int("max_parents"))
	}
	return p.Search
}

func (p Process) searchLinear(ctx context.Context, problem *search.Problem, d *sdk.Design) (g search.Graph, err error) {
	copula := p.Copulas[0]
	if p.costly() {
		if copula, err = p.linear(); err != nil {
			return nil, err
		}
	}
	likelihood, err := sdk.Bind(copula.Family, copula.Options, d)
	if err != nil {
		return nil, err
	}
	problem.Likelihoods = []sdk.Likelihood{likelihood}
	if d.Initial && len(d.Names) > 4*initialCandidates {
		shortlist, err := problem.Shortlist(ctx, make(search.Graph, len(d.Names)), initialCandidates, 0)
		if err != nil {
			return nil, err
		}
		problem.Rules = problem.Rules.Narrow(shortlist)
	}
	if p.Scorer.Family.Info().NeedsEffectiveRows {
		if problem.Start, err = problem.Search(ctx, search.Greedy(p.Search.Options.Int("max_parents"))); err != nil {
			return nil, err
		}
		problem.EffectiveRows = effectiveRows(d, problem.Start)
	}
	return problem.Search(ctx, p.method(d))
}

func (p Process) searchCostly(ctx context.Context, problem *search.Problem, d *sdk.Design,
	g search.Graph) (search.Graph, error) {
	extra := p.Search.Options.Int("shortlist")
	keep := extra == 0 || d.Initial
	if !p.costly() || keep && len(p.Copulas) == 1 {
		return g, nil
	}
	shortlist, err := problem.Shortlist(ctx, g, (extra+1)/2, extra/2)
	if err = errors.Join(err, problem.Likelihoods[0].Close()); err != nil {
		return nil, err
	}
	problem.Likelihoods = nil
	for _, copula := range p.Copulas {
		likelihood, err := sdk.Bind(copula.Family, copula.Options, d)
		if err != nil {
			return nil, err
		}
		problem.Likelihoods = append(problem.Likelihoods, search.Memo(likelihood))
	}
	if keep {
		return g, nil
	}
	narrow := *problem
	narrow.Rules = problem.Rules.Narrow(shortlist)
	narrow.Costly = true
	narrow.Start = g
	return narrow.Search(ctx, p.Search)
}
