package search

import (
	"math/rand/v2"
	"slices"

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
		sdk.Option{Name: "rounds", Doc: "most passes that try to turn every edge round", Default: 12.0, Integer: true, Min: 0, Max: 1e6})
}

// walkers is fixed, so that the result does not depend on the number of cores.
const walkers = 2

func (order) search(e *engine, o sdk.Options) (Graph, error) {
	const widenings = 3
	start := e.Start
	if start == nil {
		start = e.climb().graph
	}
	pools, sequence := e.pools(start), start.Order()
	best, most := start, 0.0
	for child, parents := range start {
		most += e.score(child, parents)
	}
	for pass := range widenings {
		var found [walkers]*ordering
		parallel.Each(walkers, func(w int) {
			found[w] = newOrdering(pools, sequence)
			found[w].explore(e, rand.New(rand.NewPCG(e.Seed, uint64(pass*walkers+w))), o.Int("rounds"))
		})
		winner := found[0]
		for _, other := range found[1:] {
			if other.total() > winner.total()+tolerance {
				winner = other
			}
		}
		if winner.total() > most+tolerance {
			best, most = winner.graph(), winner.total()
		}
		if sequence = winner.order(); !e.widen(winner) {
			break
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

// widen adds to each pool the predecessors that would improve the child's
// parents, and reports whether there were any.
func (e *engine) widen(o *ordering) bool {
	g, widened := o.graph(), make([]bool, len(o.pools))
	parallel.Each(len(g), func(child int) {
		candidates := slices.DeleteFunc(e.candidates(nil, child, o.pools[child].columns), func(column int) bool {
			return column < len(g) && o.compare(column, child) > 0
		})
		bases := [][]int{g[child]}
		if len(g[child]) == e.maxParents {
			bases = nil
		}
		for _, parent := range g[child] {
			bases = append(bases, without(g[child], parent))
		}
		var better []int
		var scores []float64
		for _, base := range bases {
			scores = e.extend(child, base, candidates, scores)
			if k := top(scores[1:], 1); len(k) > 0 && scores[1+k[0]] > o.nodes[child].score+tolerance {
				better = append(better, candidates[k[0]])
			}
		}
		if widened[child] = len(better) > 0; widened[child] {
			o.pools[child] = newPool(e, child, slices.Concat(g[child], better, o.pools[child].columns))
		}
	})
	return slices.Contains(widened, true)
}

// explore settles the ordering, then tucks each edge in turn and keeps what is
// no worse. It ends after two rounds without a gain.
func (o *ordering) explore(e *engine, random *rand.Rand, rounds int) {
	for _, v := range random.Perm(len(o.nodes)) {
		o.enqueue(v)
	}
	o.settle()
	o.commit()
	for round, idle := 0, 0; round < rounds && idle < 2 && e.err() == nil; round++ {
		idle++
		o.renumber()
		for _, v := range random.Perm(len(o.nodes)) {
			for _, u := range o.parents(v) {
				if o.compare(u, v) > 0 {
					continue
				}
				o.tuck(u, v)
				random.Shuffle(len(o.queue), func(i, j int) { o.queue[i], o.queue[j] = o.queue[j], o.queue[i] })
				o.settle()
				if o.gain > tolerance {
					idle = 0
				} else if !(o.gain > -tolerance) {
					o.rollback(0, 0)
				}
				o.commit()
			}
		}
	}
}
