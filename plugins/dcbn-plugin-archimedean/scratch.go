package main

import (
	"slices"
	"sync"
)

// scratch is room for intermediate columns. A fit evaluates a density several
// times, and allocating them would cost as much as the arithmetic.
type scratch [4][]float64

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// borrow returns columns of n arbitrary values.
func borrow(n int) *scratch {
	s := scratches.Get().(*scratch)
	for k := range s {
		s[k] = slices.Grow(s[k][:0], n)[:n]
	}
	return s
}

func (s *scratch) release() { scratches.Put(s) }
