package search

import (
	"cmp"
	"math"
	"slices"
)

// ordering is an order of the variables in which each has its best parents
// among its predecessors. Only the order of neighbours matters, so a position
// is a real number, and moving one variable moves no other.
type ordering struct {
	pools      []*pool
	neighbours [][]neighbour
	nodes      []node
	// undo holds the earlier value of each node changed since commit, and
	// gain what the changes add to the score.
	undo []change
	gain float64
	// effort counts the neighbours that relocations have looked at.
	effort int

	queue  []int
	queued []bool
	sorted []neighbour
}

type node struct {
	position  float64
	available uint64
	pick
}

type change struct {
	variable int
	before   node
}

// neighbour is a variable with its bit in our pool, and our bit in its pool.
type neighbour struct {
	variable     int
	ours, theirs uint64
}

func newOrdering(pools []*pool, order []int) *ordering {
	n := len(pools)
	o := &ordering{pools: pools, neighbours: make([][]neighbour, n), nodes: make([]node, n), queued: make([]bool, n)}
	for v, p := range pools {
		for _, u := range p.members(nil, (1<<len(p.columns)-1)&^p.lagged) {
			o.neighbours[v] = append(o.neighbours[v], neighbour{u, p.bit(u), pools[u].bit(v)})
			if pools[u].bit(v) == 0 {
				o.neighbours[u] = append(o.neighbours[u], neighbour{v, 0, p.bit(u)})
			}
		}
	}
	for position, v := range order {
		o.nodes[v].position = float64(position)
	}
	for v := range o.nodes {
		o.nodes[v].available = o.available(v)
		o.nodes[v].pick = pools[v].pick(o.nodes[v].available)
	}
	return o
}

func (o *ordering) compare(u, v int) int {
	if a, b := o.nodes[u].position, o.nodes[v].position; a < b {
		return -1
	} else if a > b {
		return 1
	}
	return cmp.Compare(u, v)
}

func (o *ordering) order() []int {
	order := make([]int, len(o.nodes))
	for v := range order {
		order[v] = v
	}
	slices.SortFunc(order, o.compare)
	return order
}

// renumber makes room between the positions again.
func (o *ordering) renumber() {
	for position, v := range o.order() {
		o.nodes[v].position = float64(position)
	}
}

func (o *ordering) total() (sum float64) {
	for v := range o.nodes {
		sum += o.nodes[v].score
	}
	return sum
}

func (o *ordering) graph() Graph {
	g := make(Graph, len(o.nodes))
	for v := range g {
		g[v] = o.pools[v].members(nil, o.nodes[v].set)
	}
	return g
}

// parents returns v's parents in its own slice.
func (o *ordering) parents(v int) []int {
	return o.pools[v].members(nil, o.nodes[v].set&^o.pools[v].lagged)
}

func (o *ordering) available(v int) uint64 {
	mask := o.pools[v].lagged
	for _, u := range o.neighbours[v] {
		if o.compare(u.variable, v) < 0 {
			mask |= u.ours
		}
	}
	return mask
}

func (o *ordering) enqueue(v int) {
	if !o.queued[v] {
		o.queued[v], o.queue = true, append(o.queue, v)
	}
}

// offer makes other columns available to v. If its parents change, it and they
// are queued for relocation.
func (o *ordering) offer(v int, available uint64) {
	before := o.nodes[v]
	if available == before.available {
		return
	}
	after := node{before.position, available, o.pools[v].pick(available)}
	o.undo, o.nodes[v] = append(o.undo, change{v, before}), after
	o.gain += after.score - before.score
	if after.set != before.set {
		o.enqueue(v)
		for _, u := range o.neighbours[v] {
			if (after.set|before.set)&u.ours != 0 {
				o.enqueue(u.variable)
			}
		}
	}
}

// place gives the variables, in this order, positions between low and high.
func (o *ordering) place(variables []int, low, high float64) {
	for k, v := range variables {
		o.undo = append(o.undo, change{v, o.nodes[v]})
		o.nodes[v].position = low + (high-low)*float64(k+1)/float64(len(variables)+1)
	}
	for _, v := range variables {
		o.offer(v, o.available(v))
		for _, u := range o.neighbours[v] {
			if mask := o.nodes[u.variable].available; o.compare(v, u.variable) < 0 {
				o.offer(u.variable, mask|u.theirs)
			} else {
				o.offer(u.variable, mask&^u.theirs)
			}
		}
	}
}

func (o *ordering) commit() { o.undo, o.gain = o.undo[:0], 0 }

// rollback undoes all but the first keep changes, which gained gain.
func (o *ordering) rollback(keep int, gain float64) {
	for _, c := range slices.Backward(o.undo[keep:]) {
		o.nodes[c.variable] = c.before
	}
	o.undo, o.gain = o.undo[:keep], gain
}

// relocate moves v to the best place among its neighbours.
func (o *ordering) relocate(v int) {
	o.sorted = append(o.sorted[:0], o.neighbours[v]...)
	sorted := o.sorted
	o.effort += len(sorted)
	slices.SortFunc(sorted, func(a, b neighbour) int { return o.compare(a.variable, b.variable) })
	here, _ := slices.BinarySearchFunc(sorted, v, func(a neighbour, v int) int { return o.compare(a.variable, v) })
	best, most := here, tolerance
	for _, step := range [2]int{-1, 1} {
		own, others := o.nodes[v], -o.nodes[v].score
		for k := here + min(step, 0); k >= 0 && k < len(sorted) && others > math.Inf(-1); k += step {
			// Losing a column that is no parent changes nothing.
			u := sorted[k]
			own.available ^= u.ours
			if step > 0 || own.set&u.ours != 0 {
				own.pick = o.pools[v].pick(own.available)
			}
			if other := &o.nodes[u.variable]; u.theirs != 0 && (step < 0 || other.set&u.theirs != 0) {
				others += o.pools[u.variable].pick(other.available^u.theirs).score - other.score
			}
			if own.score+others > most {
				best, most = k+max(step, 0), own.score+others+tolerance
			}
		}
	}
	if best == here {
		return
	}
	low := o.nodes[sorted[max(best-1, 0)].variable].position
	high := o.nodes[sorted[min(best, len(sorted)-1)].variable].position
	if best == 0 {
		low--
	} else if best == len(sorted) {
		high++
	}
	keep := len(o.undo)
	gain := o.gain
	waiting := len(o.queue)
	o.place([]int{v}, low, high)
	if !(o.gain > gain+tolerance/2) {
		o.rollback(keep, gain)
		o.drop(waiting)
	}
}

// drop empties the queue from position from on.
func (o *ordering) drop(from int) {
	for _, v := range o.queue[from:] {
		o.queued[v] = false
	}
	o.queue = o.queue[:from]
}

// tuck moves v, with those of its ancestors that follow u, to just before u.
func (o *ordering) tuck(u, v int) {
	moved, low := []int{v}, o.nodes[u].position-1
	for _, parent := range o.parents(u) {
		low = max(low, o.nodes[parent].position)
	}
	for k := 0; k < len(moved); k++ {
		for _, parent := range o.parents(moved[k]) {
			if side := o.compare(parent, u); side < 0 {
				low = max(low, o.nodes[parent].position)
			} else if side > 0 && !slices.Contains(moved, parent) {
				moved = append(moved, parent)
			}
		}
	}
	slices.SortFunc(moved, o.compare)
	o.place(moved, low, o.nodes[u].position)
}

// settle relocates the queued variables until none moves.
func (o *ordering) settle() {
	for k := 0; k < len(o.queue) && o.gain > math.Inf(-1); k++ {
		v := o.queue[k]
		o.queued[v] = false
		o.relocate(v)
	}
	o.drop(0)
}
