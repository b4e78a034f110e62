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

func (r *reach) link(parent, child int) {
	if parent >= len(r.graph) {
		return
	}
	r.children[parent] = append(r.children[parent], child)
	gained := r.scratch
	copy(gained, r.ancestors[parent*r.words:])
	gained[parent/64] |= 1 << (parent % 64)
	for waiting := []int{child}; len(waiting) > 0; waiting = waiting[1:] {
		if j := waiting[0]; !r.above(parent, j) {
			own := r.ancestors[j*r.words:][:len(gained)]
			for w, word := range gained {
				own[w] |= word
			}
			waiting = append(waiting, r.children[j]...)
		}
	}
}

func (r *reach) unlink(parent, child int) {
	if parent >= len(r.graph) {
		return
	}
	r.children[parent] = without(r.children[parent], child)
	for waiting := []int{child}; len(waiting) > 0; waiting = waiting[1:] {
		if r.gather(waiting[0]) {
			waiting = append(waiting, r.children[waiting[0]]...)
		}
	}
}
