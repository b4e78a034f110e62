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

// climber holds a graph and the gain of every move from it. A move rescores
// only the children that it changes.
type climber struct {
	*engine
	graph    Graph
	families []family
	// bounds holds, by child, a gain that none of its moves exceeds.
	bounds []float64
	reach  *reach
}

type family struct {
	score float64
	// adding[k] is the score with candidates[k], and ranked its best k.
	candidates []int
	adding     []float64
	ranked     []int
	// dropping[k] is the score without parent k.
	dropping []float64
}

func newClimber(e *engine, start Graph) *climber {
	c := &climber{engine: e, graph: slices.Clone(start), families: make([]family, len(start)), bounds: make([]float64, len(start))}
	c.reach = newReach(c.graph)
	parallel.Each(len(start), c.rescore)
	for child := range start {
		c.rebound(child)
	}
	return c
}

func (c *climber) total() (sum float64) {
	for k := range c.families {
		sum += c.families[k].score
	}
	return sum
}

func (c *climber) rescore(child int) {
	const ranks = 6
	f, parents := &c.families[child], c.graph[child]
	if f.candidates == nil {
		f.candidates = make([]int, 0, c.Rules.Columns)
	}
	if f.candidates = f.candidates[:0]; len(parents) < c.maxParents {
		f.candidates = c.candidates(f.candidates, child, parents)
	}
	f.adding = c.extend(child, parents, f.candidates, f.adding)
	f.score = f.adding[0]
	f.ranked = top(f.adding[1:], ranks)
	f.dropping = f.dropping[:0]
	for _, parent := range parents {
		score := math.Inf(-1)
		if !slices.Contains(c.Rules.Required[child], parent) {
			score = c.score(child, without(parents, parent))
		}
		f.dropping = append(f.dropping, score)
	}
}

// moves calls visit with the child's moves: its removals and reversals, then
// its additions from the best down, until visit returns false for one.
func (c *climber) moves(child int, visit func(move) bool) {
	f := &c.families[child]
	for k, parent := range c.graph[child] {
		gain := f.dropping[k] - f.score
		visit(move{remove, parent, child, gain})
		if parent < len(c.graph) {
			other := &c.families[parent]
			if at, ok := slices.BinarySearch(other.candidates, child); ok {
				visit(move{reverse, parent, child, gain + other.adding[1+at] - other.score})
			}
		}
	}
	for rank := 0; rank < len(f.ranked); rank++ {
		k := f.ranked[rank]
		if !visit(move{add, f.candidates[k], child, f.adding[1+k] - f.score}) {
			return
		}
		if rank == len(f.ranked)-1 {
			f.ranked = top(f.adding[1:], 2*len(f.ranked))
		}
	}
}

func (c *climber) rebound(child int) {
	c.bounds[child] = math.Inf(-1)
	c.moves(child, func(m move) bool {
		if m.gain > c.bounds[child] {
			c.bounds[child] = m.gain
		}
		return false
	})
}

// acyclic reports whether the graph has no cycle after m.
func (c *climber) acyclic(m move) bool {
	switch {
	case m.kind == remove || m.parent >= len(c.graph):
		return true
	case m.kind == add:
		return !c.reach.above(m.child, m.parent)
	}
	return !slices.ContainsFunc(c.graph.within(m.child), func(other int) bool { return c.reach.above(m.parent, other) })
}

// best returns the best move that gains more than least and is not barred.
func (c *climber) best(least float64, barred func(move) bool) (best move, ok bool) {
	visit := func(m move) bool {
		if !(m.gain > least) {
			return false
		}
		if !c.acyclic(m) || barred != nil && barred(m) {
			return true
		}
		best, least, ok = m, m.gain+tolerance, true
		return false
	}
	for child, bound := range c.bounds {
		if bound > least {
			c.moves(child, visit)
		}
	}
	return best, ok
}

func (c *climber) apply(m move) {
	changed := []int{m.child}
	if m.kind == add {
		c.link(m.parent, m.child)
	} else {
		c.graph[m.child] = without(c.graph[m.child], m.parent)
		c.reach.unlink(m.parent, m.child)
	}
	if m.kind == reverse {
		c.link(m.child, m.parent)
		changed = append(changed, m.parent)
	}
	for _, child := range changed {
		c.rescore(child)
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
	for m, ok := c.best(tolerance, nil); ok && c.err() == nil; m, ok = c.best(tolerance, nil) {
		c.apply(m)
	}
}
