package search

import (
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
)

// Reversal is an edge within a slice.
type Reversal struct {
	From, To int
	// Loss is the score that turning it costs, in nats for independent rows. It is
	// infinite if the rules or a cycle forbid that.
	Loss float64
}

// Reversals returns that of each edge within a slice. Either end may take parents of
// the other, and give up those that only served the old direction.
func (p *Problem) Reversals(ctx context.Context, g Graph) ([]Reversal, error) {
	e, reach := p.engine(ctx, 0), newReach(g)
	var all []Reversal
	for v := range g {
		for _, u := range g.Within(v) {
			all = append(all, Reversal{From: u, To: v, Loss: math.Inf(1)})
		}
	}
	scores := make([]float64, len(g))
	parallel.Each(len(g), func(child int) { scores[child] = e.score(child, g[child]) })
	parallel.Each(len(all), func(k int) {
		r := &all[k]
		u, v := r.From, r.To
		roundabout := slices.ContainsFunc(g.Within(v), func(other int) bool { return reach.above(u, other) })
		if roundabout || !p.Rules.Allowed(u, v) || slices.Contains(p.Rules.Required[v], u) {
			return
		}
		gained := e.adapt(u, with(g[u], v), v, without(g[v], u))
		kept := e.adapt(v, without(g[v], u), u, g[u])
		r.Loss = scores[u] + scores[v] - gained - kept
		if p.EffectiveRows != nil {
			r.Loss *= (p.EffectiveRows[u] + p.EffectiveRows[v]) / float64(2*p.Rows)
		}
	})
	return all, e.err()
}

// adapt adds to the child's parents those of its partner that gain, and then drops
// those that the two shared, or are the partner's past, if that gains.
func (e *engine) adapt(child int, parents []int, partner int, partners []int) (score float64) {
	offered := slices.DeleteFunc(slices.Clone(partners), func(column int) bool {
		return !e.Rules.Allowed(child, column) || slices.Contains(parents, column)
	})
	doubtful := slices.DeleteFunc(slices.Clone(parents), func(column int) bool {
		past := column != partner && column%e.Rules.Variables == partner
		return !past && !slices.Contains(partners, column) || slices.Contains(e.Rules.Required[child], column)
	})
	var scores []float64
	for {
		scores = e.extend(child, parents, offered, scores)
		best := top(scores[1:], 1)
		if len(best) == 0 || scores[1+best[0]] <= scores[0]+tolerance {
			break
		}
		parents = with(parents, offered[best[0]])
		offered = slices.Delete(offered, best[0], best[0]+1)
	}
	score = scores[0]
	for _, column := range doubtful {
		if fewer := e.score(child, without(parents, column)); fewer > score+tolerance {
			parents, score = without(parents, column), fewer
		}
	}
	return score
}

// Room reports whether max_parents lets a child with these parents take another.
func (p *Problem) Room(parents []int, maxParents int) bool {
	return p.engine(context.Background(), maxParents).room(parents)
}

// Capped returns the bound on parents, and the number of children that it keeps from another.
func (p *Problem) Capped(ctx context.Context, g Graph, maxParents int) (bound, children int) {
	e := p.engine(ctx, maxParents)
	return e.maxParents, e.capped(g)
}

// capped counts the full children that a further parent would raise by more than chance
// raises the luckiest of them.
func (e *engine) capped(g Graph) int {
	reach, chance := newReach(g), math.Log(float64(len(g)))
	capped := make([]bool, len(g))
	parallel.Each(len(g), func(child int) {
		if e.room(g[child]) {
			return
		}
		r := rankingPool.Get().(*ranking)
		defer rankingPool.Put(r)
		r.candidates = e.Candidates(r.candidates, child, g[child])
		r.scores = e.extend(child, g[child], r.candidates, r.scores)
		for k, column := range r.candidates {
			if r.scores[1+k] > r.scores[0]+chance && (column >= len(g) || !reach.above(child, column)) {
				capped[child] = true
			}
		}
	})
	return len(slices.DeleteFunc(capped, func(is bool) bool { return !is }))
}
