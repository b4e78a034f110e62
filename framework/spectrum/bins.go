package spectrum

import (
	"math/cmplx"
	"sort"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// binCount returns the first of 8, 12, 16, 24, 32, … that is not below least. Those
// divide the number of fine bins, so one pass over the coefficients serves most windows.
func binCount(least float64) int {
	for n := 8; ; n *= 2 {
		for _, count := range []int{n, n * 3 / 2} {
			if float64(count) >= least {
				return count
			}
		}
	}
}

// addUpFinely sets the fine bins: as many as there are frequencies, or as memory allows.
func (s *sample) addUpFinely() {
	const mostValues, mostBins = 2_500_000, 6144
	m := len(s.coefficients)
	s.fine = make([][]complex128, pairAt(m, 0))
	s.fineBins = 96
	for 2*s.fineBins <= min(mostBins, mostValues/len(s.fine), s.longest) {
		s.fineBins *= 2
	}
	edges := s.edges(s.fineBins)
	parallel.Each(m, func(i int) {
		for j := range i + 1 {
			s.fine[pairAt(i, j)] = s.addUp(i, j, edges)
		}
	})
}

// edges returns the first coefficient of each of so many bins, and the end of the last.
func (s *sample) edges(bins int) []int {
	edges := make([]int, bins+1)
	for b := range bins {
		edges[b] = sort.SearchFloat64s(s.frequency, float64(b)/float64(2*bins))
	}
	edges[bins] = len(s.frequency)
	return edges
}

// counts returns the weight of the coefficients in each bin.
func (s *sample) counts(edges []int) []float64 {
	counts := make([]float64, len(edges)-1)
	for b := range counts {
		counts[b] = num.Sum(s.weight[edges[b]:edges[b+1]])
	}
	return counts
}

// addUp returns the sum of a pair's periodogram in each bin.
func (s *sample) addUp(i, j int, edges []int) []complex128 {
	sums := make([]complex128, len(edges)-1)
	if fine := s.fine[pairAt(i, j)]; fine != nil && len(fine)%len(sums) == 0 {
		size := len(fine) / len(sums)
		for b := range sums {
			for _, value := range fine[b*size : (b+1)*size] {
				sums[b] += value
			}
		}
		return sums
	}
	for b := range sums {
		first := s.coefficients[i][edges[b]:edges[b+1]]
		second := s.coefficients[j][edges[b]:][:len(first)]
		var sum complex128
		for k, c := range first {
			sum += c * cmplx.Conj(second[k])
		}
		sums[b] = sum
	}
	return sums
}
