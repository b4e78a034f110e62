package search

import (
	"context"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// forward adds the child's best parent, up to steps times and while the score
// rises, without regard to cycles. It returns the columns taken and, after
// them, the given number of runners-up from each step.
func (e *engine) forward(child, steps, runnersUp int) (taken, others []int) {
	parents := e.Rules.Required[child]
	r := rankingPool.Get().(*ranking)
	defer rankingPool.Put(r)
	for len(parents) < steps {
		r.candidates = e.Candidates(r.candidates, child, parents)
		r.scores = e.extend(child, parents, r.candidates, r.scores)
		candidates, scores := r.candidates, r.scores
		best := top(scores[1:], 1+runnersUp)
		for _, k := range best {
			if e.room(parents) {
				others = append(others, candidates[k])
			}
		}
		if len(best) == 0 || scores[1+best[0]] <= scores[0]+tolerance {
			break
		}
		taken = append(taken, candidates[best[0]])
		parents = with(parents, candidates[best[0]])
	}
	return taken, others
}

// Widen returns the child's parents with every lagged column that then raises its score,
// whatever the bound on parents.
func (p *Problem) Widen(ctx context.Context, child int, parents []int) []int {
	e := p.engine(ctx, mostParents)
	r := rankingPool.Get().(*ranking)
	defer rankingPool.Put(r)
	for e.room(parents) {
		r.candidates = e.Candidates(r.candidates, child, parents)
		first, _ := slices.BinarySearch(r.candidates, p.Rules.Variables)
		r.scores = e.extend(child, parents, r.candidates[first:], r.scores)
		best := top(r.scores[1:], 1)
		if len(best) == 0 || r.scores[1+best[0]] <= r.scores[0]+tolerance {
			break
		}
		parents = with(parents, r.candidates[first+best[0]])
	}
	return parents
}

// Shortlist returns for each child its neighbours in g, its own past (whose
// size may matter even where its sign does not), and so many columns that
// score best alone, and beside its parents.
func (p *Problem) Shortlist(ctx context.Context, g Graph, alone, beside int) (Graph, error) {
	e := p.engine(ctx, 0)
	lists := g.children()
	parallel.Each(len(g), func(child int) {
		r := rankingPool.Get().(*ranking)
		defer rankingPool.Put(r)
		list := append(lists[child], g[child]...)
		for own := child + len(g); own < p.Rules.Columns; own += len(g) {
			list = append(list, own)
		}
		for _, pass := range []struct {
			given []int
			count int
		}{{nil, alone}, {g[child], beside}} {
			slices.Sort(list)
			list = slices.Compact(list)
			if pass.count > 0 {
				r.candidates = e.Candidates(r.candidates, child, list)
				r.scores = e.extend(child, pass.given, r.candidates, r.scores)
				list = append(list, num.Pick(r.candidates, top(r.scores[1:], pass.count))...)
			}
		}
		lists[child] = list
	})
	return lists, e.err()
}
