package marginals

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
)

// sorted is a sample in ascending order, with each run of ties spread evenly
// over a cell as wide as the distance to the nearer value that is a quarter of its
// length away. In rounded data that is the step; a lone heap of ties is spread wide
// enough to leave no spike.
type sorted struct {
	x    []float64
	keys []uint32
}

var sortedPool = sync.Pool{New: func() any { return new(sorted) }}

func newSorted(x []float64) *sorted {
	s := sortedPool.Get().(*sorted)
	n := len(x)
	s.x = slices.Grow(s.x[:0], n)[:n]
	s.keys = slices.Grow(s.keys[:0], 2*n)[:2*n]
	num.SortRounded(s.x, x, s.keys)
	type run struct {
		start, end int
		width      float64
	}
	var runs []run
	for start, end := 0, 1; start < n; start, end = end, end+1 {
		for end < n && s.x[end] == s.x[start] {
			end++
		}
		if reach := (end - start) / 4; end-start > 1 && end-start < n {
			width := math.Inf(1)
			if start > 0 {
				width = s.x[start] - s.x[max(start-1-reach, 0)]
			}
			if end < n {
				width = min(width, s.x[min(end+reach, n-1)]-s.x[start])
			}
			runs = append(runs, run{start, end, width})
		}
	}
	for _, r := range runs {
		for i := r.start; i < r.end; i++ {
			s.x[i] += r.width * ((float64(i-r.start)+0.5)/float64(r.end-r.start) - 0.5)
		}
	}
	if len(runs) > 0 && !slices.IsSorted(s.x) {
		num.SortRounded(s.x, s.x, s.keys)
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
