package search

import (
	"context"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
)

// forward adds the child's best parent, up to steps times and while the score
// rises, without regard to cycles. It returns the columns taken and, after
// them, the given number of runners-up from each step.
func (e *engine) forward(child, steps, runnersUp int) (taken, others []int) {
	parents := e.Rules.Required[child]
	var candidates []int
	var scores []float64
	for len(parents) < steps {
		candidates = e.candidates(candidates[:0], child, parents)
		scores = e.extend(child, parents, candidates, scores)
		best := top(scores[1:], 1+runnersUp)
		for _, k := range best {
			if len(parents) < e.maxParents {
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

// Shortlist returns for each child its neighbours in g, its own past (whose
// size may matter even where its sign does not), and the extra columns that
// score best alone and beside its parents.
func (p *Problem) Shortlist(ctx context.Context, g Graph, extra int) (Graph, error) {
	e := p.engine(ctx, 0)
	lists := g.children()
	parallel.Each(len(g), func(child int) {
		list := append(lists[child], g[child]...)
		for own := child + len(g); own < p.Rules.Columns; own += len(g) {
			list = append(list, own)
		}
		for _, pass := range []struct {
			given []int
			count int
		}{{nil, (extra + 1) / 2}, {g[child], extra / 2}} {
			slices.Sort(list)
			list = slices.Compact(list)
			candidates := e.candidates(nil, child, list)
			if pass.count > 0 {
				for _, k := range top(e.extend(child, pass.given, candidates, nil)[1:], pass.count) {
					list = append(list, candidates[k])
				}
			}
		}
		lists[child] = list
	})
	return lists, e.err()
}
