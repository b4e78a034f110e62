package spectrum

import (
	"slices"
	"sync"
)

// scratch is memory that the search uses again for each family that it tries.
type scratch struct {
	reals     []float64
	complexes []complex128
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) reset() *scratch {
	s.reals, s.complexes = s.reals[:0], s.complexes[:0]
	return s
}

// take returns slices of any content. A nil scratch allocates them.
func (s *scratch) take(reals, complexes int) ([]float64, []complex128) {
	if s == nil {
		s = new(scratch)
	}
	return grow(&s.reals, reals), grow(&s.complexes, complexes)
}

func grow[T any](all *[]T, n int) []T {
	used := len(*all)
	*all = slices.Grow(*all, n)[:used+n]
	return (*all)[used : used+n : used+n]
}
