package search

import "slices"

// Graph holds each child's parents, as ascending columns of a design. A column
// below len(Graph) is in the child's own slice.
type Graph [][]int

// Order returns the variables with parents before children. It leaves out
// those on or below a cycle.
func (g Graph) Order() []int {
	waiting, children := make([]int, len(g)), g.children()
	var order []int
	for child := range g {
		waiting[child] = len(g.Within(child))
		if waiting[child] == 0 {
			order = append(order, child)
		}
	}
	for k := 0; k < len(order); k++ {
		for _, child := range children[order[k]] {
			waiting[child]--
			if waiting[child] == 0 {
				order = append(order, child)
			}
		}
	}
	return order
}

// Within returns the child's parents in its own slice.
func (g Graph) Within(child int) []int {
	k, _ := slices.BinarySearch(g[child], len(g))
	return g[child][:k]
}

// Add gives the child a parent, without changing the slice that held its parents.
func (g Graph) Add(child, column int) { g[child] = with(g[child], column) }

// Drop takes a parent away, likewise.
func (g Graph) Drop(child, column int) { g[child] = without(g[child], column) }

// Joins reports whether the column is a parent of the child or, within the slice, its child.
func (g Graph) Joins(child, column int) bool {
	return slices.Contains(g[child], column) || column < len(g) && slices.Contains(g[column], child)
}

func (g Graph) children() [][]int {
	children := make([][]int, len(g))
	for child := range g {
		for _, parent := range g.Within(child) {
			children[parent] = append(children[parent], child)
		}
	}
	return children
}

// cycle returns a closed path along the arrows, or nil.
func (g Graph) cycle() []int {
	ordered := make([]bool, len(g))
	for _, j := range g.Order() {
		ordered[j] = true
	}
	var path []int
	for j := slices.Index(ordered, false); j >= 0; {
		if first := slices.Index(path, j); first >= 0 {
			path = append(path[first:], j)
			slices.Reverse(path)
			return path
		}
		path = append(path, j)
		j = g[j][slices.IndexFunc(g.Within(j), func(parent int) bool { return !ordered[parent] })]
	}
	return nil
}

// with returns a sorted set with one more member, without changing it.
func with(set []int, member int) []int {
	k, found := slices.BinarySearch(set, member)
	if found {
		return set
	}
	return slices.Concat(set[:k], []int{member}, set[k:])
}

// without returns a sorted set with one member less, without changing it.
func without(set []int, member int) []int {
	k := slices.Index(set, member)
	if k < 0 {
		return set
	}
	return slices.Concat(set[:k], set[k+1:])
}
