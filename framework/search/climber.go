package search

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
)

type moveKind int

const (
	add moveKind = iota
	remove
	reverse
)

type move struct {
	kind          moveKind
	parent, child int
	gain          float64
}

// climber holds a graph and the gain of the moves from it. A move rescores only
// the children that it changes.
type climber struct {
	*engine
	graph    Graph
	families []*family
	// ahead holds, by child, a family that it is likely to have next.
	ahead []*family
	// bounds holds, by child, a gain that none of its moves exceeds without
	// closing a cycle, and loose the same without regard to cycles.
	bounds, loose []float64
	reach         *reach
}

func newClimber(e *engine, start Graph) *climber {
	n := len(start)
	c := &climber{
		engine: e, graph: slices.Clone(start), families: make([]*family, n), ahead: make([]*family, n),
		bounds: make([]float64, n), loose: make([]float64, n),
	}
	c.reach = newReach(c.graph)
	parallel.Each(n, func(child int) { c.families[child] = e.family(child, start[child]) })
	for child := range start {
		c.rebound(child)
	}
	return c
}

func (c *climber) total() (sum float64) {
	for _, f := range c.families {
		sum += f.score
	}
	return sum
}

// moves calls visit with the child's moves: its removals and reversals, then
// its additions from the best down, until visit returns false for one.
func (c *climber) moves(child int, visit func(move) bool) {
	f := c.families[child]
	for k, parent := range f.parents {
		gain := f.dropping[k] - f.score
		visit(move{remove, parent, child, gain})
		if parent < len(c.graph) {
			visit(move{reverse, parent, child, gain + f.turning(c.engine, k, c.families[parent])})
		}
	}
	for rank := 0; f.ranks(c.engine, rank); rank++ {
		if !visit(move{add, f.best[rank].column, child, f.best[rank].score - f.score}) {
			return
		}
	}
}

func (c *climber) rebound(child int) {
	c.loose[child] = math.Inf(-1)
	c.moves(child, func(m move) bool {
		if m.gain > c.loose[child] {
			c.loose[child] = m.gain
		}
		return false
	})
	c.bounds[child] = c.loose[child]
}

// acyclic reports whether the graph has no cycle after m.
func (c *climber) acyclic(m move) bool {
	switch {
	case m.kind == remove || m.parent >= len(c.graph):
		return true
	case m.kind == add:
		return !c.reach.above(m.child, m.parent)
	}
	return !slices.ContainsFunc(c.graph.Within(m.child), func(other int) bool { return c.reach.above(m.parent, other) })
}

// bestOf returns the child's best move that gains more than least and is not
// barred, or one that gains -Inf.
func (c *climber) bestOf(child int, least float64, barred func(move) bool) move {
	best := move{gain: math.Inf(-1)}
	c.moves(child, func(m move) bool {
		if !(m.gain > max(least, best.gain+tolerance)) {
			return false
		}
		if !c.acyclic(m) || barred != nil && barred(m) {
			return true
		}
		best = m
		return false
	})
	return best
}

// best returns the best of all children's moves. It looks at the child with the
// highest bound first, which mostly leaves no other to look at.
func (c *climber) best(least float64, barred func(move) bool) (move, bool) {
	bounds := c.bounds
	if barred != nil {
		bounds = slices.Clone(c.loose)
	}
	first := top(bounds, 1)
	if len(first) == 0 {
		return move{}, false
	}
	best := c.bestOf(first[0], least, barred)
	if best.gain < bounds[first[0]]-tolerance {
		for child, bound := range bounds {
			if bound > best.gain+tolerance && bound > least {
				m := c.bestOf(child, least, barred)
				bounds[child] = m.gain
				if m.gain > best.gain+tolerance {
					best = m
				}
			}
		}
	}
	return best, best.gain > least
}

func (c *climber) apply(m move) {
	changed := []int{m.child}
	if m.kind == add {
		c.link(m.parent, m.child)
	} else {
		c.graph[m.child] = without(c.graph[m.child], m.parent)
		c.reach.unlink(m.parent, m.child)
		if m.parent < len(c.graph) {
			copy(c.bounds, c.loose)
		}
	}
	if m.kind == reverse {
		c.link(m.child, m.parent)
		changed = append(changed, m.parent)
	}
	for _, child := range changed {
		if f := c.ahead[child]; f != nil && slices.Equal(f.parents, c.graph[child]) {
			c.families[child], c.ahead[child] = f, nil
		} else {
			c.families[child] = c.family(child, c.graph[child])
			c.ahead[child] = nil
		}
	}
	for _, child := range changed {
		c.rebound(child)
		for _, below := range c.reach.children[child] {
			c.rebound(below)
		}
	}
}

func (c *climber) link(parent, child int) {
	c.graph[child] = with(c.graph[child], parent)
	c.reach.link(parent, child)
}

// climb takes the best move until none gains.
func (c *climber) climb() {
	const worthwhile = 100 // columns, from which a family takes longer than to wake a core
	for m, ok := c.best(tolerance, nil); ok && c.err() == nil; m, ok = c.best(tolerance, nil) {
		if m.kind == add && c.ahead[m.child] == nil && (c.Costly || c.Rules.Columns > worthwhile) {
			c.anticipate(0.8 * m.gain)
		}
		c.apply(m)
	}
}

// anticipate scores, on all cores, the families that children will have after best
// additions that gain more than least. It changes no result.
func (c *climber) anticipate(least float64) {
	var next []move
	for child, bound := range c.bounds {
		if c.ahead[child] == nil && bound > least {
			if m := c.bestOf(child, least, nil); m.kind == add && m.gain > least {
				next = append(next, m)
			}
		}
	}
	parallel.Each(len(next), func(k int) {
		m := next[k]
		c.ahead[m.child] = c.family(m.child, with(c.graph[m.child], m.parent))
	})
}
