package marginals

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
)

// sorted is a sample in ascending order, with each run of ties spread evenly
// over the cell that it was rounded from.
type sorted struct {
	x    []float64
	keys []uint32
}

var sortedPool = sync.Pool{New: func() any { return new(sorted) }}

func newSorted(x []float64) *sorted {
	s := sortedPool.Get().(*sorted)
	n := len(x)
	s.x, s.keys = slices.Grow(s.x[:0], n)[:n], slices.Grow(s.keys[:0], 2*n)[:2*n]
	num.SortRounded(s.x, x, s.keys)
	previous := s.x[0]
	for start, end := 0, 1; start < n; start, end = end, end+1 {
		value := s.x[start]
		for end < n && s.x[end] == value {
			end++
		}
		if end-start > 1 {
			below, above := value-previous, value-previous
			if end < n {
				above = s.x[end] - value
			}
			width := above
			if start > 0 {
				width = min(below, above)
			}
			for i := start; i < end; i++ {
				s.x[i] += width * ((float64(i-start)+0.5)/float64(end-start) - 0.5)
			}
		}
		previous = value
	}
	return s
}

func (s *sorted) release() { sortedPool.Put(s) }

// spread is the deviation of a normal with the sample's interquartile range.
func (s *sorted) spread() float64 {
	quarter := len(s.x) / 4
	return (s.x[len(s.x)-1-quarter] - s.x[quarter]) / 1.349
}

// summary reduces the sample to a few hundred weighted values, for fitting by
// likelihood. Groups shrink toward the extremes, which stay exact.
func (s *sorted) summary() (values, weights []float64) {
	n := len(s.x)
	for start := 0; start < n; {
		size := max(1, min(n/150, start/8, (n-start)/9))
		values = append(values, stat.Mean(s.x[start:start+size], nil))
		weights = append(weights, float64(size)/float64(n))
		start += size
	}
	return values, weights
}
