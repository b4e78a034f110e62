package search

import (
	"math/bits"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Rules are constraints applied to the columns of a design.
type Rules struct {
	Variables, Columns int
	// Required holds the parents that each child must have.
	Required Graph
	// allowed holds a row of bits for each child.
	allowed []uint64
	// columns lists them all.
	columns []int
}

// openRules allow every edge but that from a variable to itself.
func openRules(variables, columns int) *Rules {
	r := &Rules{Variables: variables, Columns: columns, Required: make(Graph, variables), columns: num.Indices(columns)}
	row := make([]uint64, r.words())
	for column := range columns {
		row[column/64] |= 1 << (column % 64)
	}
	r.allowed = slices.Repeat(row, variables)
	for j := range variables {
		r.Forbid(j, j)
	}
	return r
}

func (r *Rules) words() int { return (r.Columns + 63) / 64 }

func (r *Rules) row(child int) []uint64 { return r.allowed[child*r.words():][:r.words()] }

// Allowed reports whether the column may be a parent of the child.
func (r *Rules) Allowed(child, column int) bool { return r.row(child)[column/64]>>(column%64)&1 != 0 }

// appendAllowed appends the child's allowed columns to dst, ascending.
func (r *Rules) appendAllowed(dst []int, child int) []int {
	for w, word := range r.row(child) {
		for word != 0 { // a run of bits at a time
			first := bits.TrailingZeros64(word)
			count := bits.TrailingZeros64(^(word >> first))
			dst = append(dst, r.columns[64*w+first:][:count]...)
			word &= word + 1<<first
		}
	}
	return dst
}

// Candidates counts the edges between different variables that the rules allow. Both
// directions within a slice are one edge.
func (r *Rules) Candidates() float64 {
	count := 0
	for child := range r.Variables {
		for w, word := range r.row(child) {
			count += bits.OnesCount64(word)
			// An edge from an earlier variable is counted at that one, unless it may not run the other way.
			for barred := ^word; barred != 0 && 64*w < r.Variables; barred &= barred - 1 {
				if later := 64*w + bits.TrailingZeros64(barred); later > child && later < r.Variables && r.Allowed(later, child) {
					count++
				}
			}
			if earlier := child - 64*w; earlier > 0 {
				count -= bits.OnesCount64(word & (1<<earlier - 1))
			}
		}
		for own := child + r.Variables; own < r.Columns; own += r.Variables {
			if r.Allowed(child, own) {
				count--
			}
		}
	}
	return float64(count)
}

// Clone returns a copy of the rules that can be changed.
func (r *Rules) Clone() *Rules {
	clone := *r
	clone.Required = slices.Clone(r.Required)
	clone.allowed = slices.Clone(r.allowed)
	return &clone
}

// Forbid keeps the column from being a parent of the child.
func (r *Rules) Forbid(child, column int) { r.row(child)[column/64] &^= 1 << (column % 64) }

// Bar keeps the columns from being parents of any child.
func (r *Rules) Bar(columns []int) {
	barred := make([]uint64, r.words())
	for _, column := range columns {
		barred[column/64] |= 1 << (column % 64)
	}
	for at := range r.allowed {
		r.allowed[at] &^= barred[at%len(barred)]
	}
}

// Require makes the column a parent of the child.
func (r *Rules) Require(child, column int) { r.Required[child] = with(r.Required[child], column) }

// Narrow returns the rules with each child's parents limited to its shortlist.
func (r *Rules) Narrow(shortlists Graph) *Rules {
	narrow := *r
	narrow.allowed = make([]uint64, len(r.allowed))
	keep := func(child, column int) {
		narrow.row(child)[column/64] |= r.row(child)[column/64] & (1 << (column % 64))
	}
	for child, list := range shortlists {
		for _, column := range slices.Concat(list, r.Required[child]) {
			keep(child, column)
			if column < r.Variables { // so that the edge can be turned round
				keep(column, child)
			}
		}
	}
	return &narrow
}
