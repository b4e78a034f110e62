package search

import "github.com/dcbn/dcbn/sdk"

type auto struct{}

func (auto) Info() sdk.Info {
	return methodInfo("auto", "exact for small problems, greedy for costly copulas, otherwise order")
}

// search is dear with many parents, and most graphs need few. So without a bound it sets
// itself one, doubles that once if it binds, and leaves any further parents to a climb. So
// does a dense graph, whose orderings are many and much alike, once it has spent the effort
// in which a sparse one settles twice over.
func (auto) search(e *engine, _ sdk.Options) (Graph, error) {
	if e.Costly {
		return greedy{}.search(e, nil)
	}
	if !e.unbounded {
		return e.thorough()
	}
	problem, budget := *e.Problem, 60000+1500*e.Rules.Variables
	for bound := problem.firstBound(); bound <= min(2*publishedParents, e.maxParents); bound *= 2 {
		bounded := problem.engine(e.ctx, bound)
		bounded.budget = budget
		g, err := bounded.thorough()
		if err == nil {
			err = bounded.err()
		}
		if err != nil {
			return nil, err
		}
		problem.Start, budget = g, bounded.budget
		if budget <= 0 || bounded.capped(g) == 0 {
			break
		}
	}
	free := problem.engine(e.ctx, e.maxParents)
	return free.climb().graph, free.err()
}

// firstBound returns publishedParents, or as many as the rules or Start give a child.
func (p *Problem) firstBound() int {
	e, bound := engine{Problem: p}, publishedParents
	for child, required := range p.Rules.Required {
		bound = max(bound, e.count(required))
		if p.Start != nil {
			bound = max(bound, e.count(p.Start[child]))
		}
	}
	return bound
}

func (e *engine) thorough() (Graph, error) {
	const fewVariables, fewFamilies = 12, 50000
	if e.Rules.Variables <= fewVariables && e.families() <= fewFamilies {
		return exact{}.search(e, nil)
	}
	defaults, err := order{}.Info().Complete(nil)
	if err != nil {
		return nil, err
	}
	return order{}.search(e, defaults)
}
