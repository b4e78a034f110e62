package search

import (
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// order searches over orderings of the variables. It moves one variable at a
// time to its best place (as BOSS does), and escapes a maximum by turning an
// edge round (GRaSP's tuck) and settling again. Parents come from a small pool
// for each child, which grows until no other column would help.
type order struct{}

func (order) Info() sdk.Info {
	return methodInfo("order", "search over orderings of the variables, with cached best parents",
		sdk.Option{
			Name: "rounds", Doc: "most passes that try to turn the edges round", Default: 12.0, Integer: true, Min: 0, Max: 1e6,
		})
}

// walkers is fixed, so that the result does not depend on the number of cores.
const walkers = 2

func (order) search(e *engine, o sdk.Options) (Graph, error) {
	const widenings = 4
	start := e.Start
	if start == nil {
		start = e.climb().graph
	}
	pools, sequence := e.pools(start), start.Order()
	best, most := start, 0.0
	for child, parents := range start {
		most += e.score(child, parents)
	}
	for pass, focus := 0, num.Indices(len(start)); pass < widenings && len(focus) > 0 && e.budget > 0; pass++ {
		var found [walkers]*ordering
		parallel.Each(walkers, func(w int) {
			found[w] = newOrdering(pools, sequence)
			found[w].explore(e, slices.Clone(focus), num.Random(e.Seed, pass*walkers+w), o.Int("rounds"))
		})
		e.budget -= found[0].effort
		winner := found[0]
		for _, other := range found[1:] {
			if other.total() > winner.total()+tolerance {
				winner = other
			}
		}
		if winner.total() > most+tolerance {
			best, most = winner.graph(), winner.total()
		}
		if pass+1 < widenings && e.budget > 0 {
			sequence, focus = winner.order(), e.widen(winner)
		}
	}
	c := newClimber(e, best)
	c.climb()
	return c.graph, nil
}

// pools gives each child its neighbours in start, its estimated Markov blanket,
// and the variables in whose blanket it is.
func (e *engine) pools(start Graph) []*pool {
	const runnersUp = 1
	n := len(start)
	blankets, others := make(Graph, n), make(Graph, n)
	parallel.Each(n, func(child int) {
		blankets[child], others[child] = e.forward(child, min(2*e.maxParents+4, poolSize/2), runnersUp)
		slices.Sort(blankets[child])
	})
	children, members := start.children(), blankets.children()
	pools := make([]*pool, n)
	for v := range pools {
		pools[v] = newPool(e, v, slices.Concat(start[v], blankets[v], children[v], others[v], members[v]))
	}
	return pools
}

// widen enlarges the pools around each child that some predecessor still says more
// about than its parents do, which in the right order none would. It returns
// the variables whose pools grew.
func (e *engine) widen(o *ordering) (widened []int) {
	g := o.graph()
	children, wanted := g.children(), make(Graph, len(g))
	parallel.Each(len(g), func(child int) {
		r := rankingPool.Get().(*ranking)
		defer rankingPool.Put(r)
		r.candidates = slices.DeleteFunc(e.Candidates(r.candidates, child, g[child]), func(column int) bool {
			return column < len(g) && o.compare(column, child) > 0
		})
		r.scores = e.extend(child, g[child], r.candidates, r.scores)
		for _, k := range top(r.scores[1:], 3) {
			if r.scores[1+k] > r.scores[0]+tolerance {
				wanted[child] = append(wanted[child], r.candidates[k])
			}
		}
	})
	// If many children want more, the cause is the bound on parents, not the order.
	extra := slices.Clone(wanted)
	wanting := slices.DeleteFunc(num.Indices(len(g)), func(child int) bool { return len(wanted[child]) == 0 })
	for k := 0; k < len(wanting) && len(wanting) <= max(len(g)/4, 10); k++ {
		child, columns := wanting[k], wanted[wanting[k]]
		// Any of those near the child may have taken a parent for another.
		near := slices.Concat([]int{child}, g[child], children[child], columns)
		known := slices.Clone(near)
		for _, v := range near {
			known = append(known, g[v%len(g)]...)
		}
		for _, v := range near {
			extra[v%len(g)] = append(extra[v%len(g)], known...)
		}
	}
	for v, p := range o.pools {
		if len(extra[v]) > 0 {
			if wider := newPool(e, v, slices.Concat(g[v], wanted[v], p.columns, extra[v])); !slices.Equal(wider.columns,
				p.columns) {
				o.pools[v], widened = wider, append(widened, v)
			}
		}
	}
	return widened
}

// explore settles the ordering, then tucks each edge into the variables in focus,
// and keeps what is no worse. The next round takes those that a gain has changed.
func (o *ordering) explore(e *engine, focus []int, random *rand.Rand, rounds int) {
	shuffle := func(x []int) { random.Shuffle(len(x), func(i, j int) { x[i], x[j] = x[j], x[i] }) }
	shuffle(focus)
	for _, v := range focus {
		o.enqueue(v)
	}
	o.settle()
	o.commit()
	for round := 0; round < rounds && len(focus) > 0 && e.err() == nil; round++ {
		var changed []int
		o.renumber()
		for _, v := range focus {
			for _, u := range o.parents(v) {
				if o.compare(u, v) > 0 || o.effort > e.budget {
					continue
				}
				o.tuck(u, v)
				shuffle(o.queue)
				o.settle()
				if !(o.gain > -tolerance) {
					o.rollback(0, 0)
				}
				for _, c := range o.undo {
					if o.gain > tolerance {
						changed = append(changed, c.variable)
					}
				}
				o.commit()
			}
		}
		slices.Sort(changed)
		focus = slices.Compact(changed)
		shuffle(focus)
	}
}
