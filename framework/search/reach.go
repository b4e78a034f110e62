package search

import "slices"

// reach keeps each variable's ancestors within the slice, as a bit set, while
// its graph changes.
type reach struct {
	graph     Graph
	children  [][]int
	words     int
	ancestors []uint64
	scratch   []uint64
}

func newReach(g Graph) *reach {
	words := (len(g) + 63) / 64
	r := &reach{
		graph: g, children: g.children(), words: words, ancestors: make([]uint64, len(g)*words),
		scratch: make([]uint64, words),
	}
	for _, j := range g.Order() {
		r.gather(j)
	}
	return r
}

// above reports whether a is an ancestor of b.
func (r *reach) above(a, b int) bool { return r.ancestors[b*r.words+a/64]>>(a%64)&1 != 0 }

// gather takes j's ancestors from its parents, and reports a change.
func (r *reach) gather(j int) bool {
	clear(r.scratch)
	for _, parent := range r.graph.Within(j) {
		r.scratch[parent/64] |= 1 << (parent % 64)
		for w, word := range r.ancestors[parent*r.words : (parent+1)*r.words] {
			r.scratch[w] |= word
		}
	}
	own := r.ancestors[j*r.words : (j+1)*r.words]
	changed := !slices.Equal(own, r.scratch)
	copy(own, r.scratch)
	return changed
}

// spread updates j and whatever changes below it.
func (r *reach) spread(j int) {
	for queue := []int{j}; len(queue) > 0; queue = queue[1:] {
		if r.gather(queue[0]) {
			queue = append(queue, r.children[queue[0]]...)
		}
	}
}

func (r *reach) link(parent, child int) {
	if parent < len(r.graph) {
		r.children[parent] = append(r.children[parent], child)
		r.spread(child)
	}
}

func (r *reach) unlink(parent, child int) {
	if parent < len(r.graph) {
		r.children[parent] = without(r.children[parent], child)
		r.spread(child)
	}
}
