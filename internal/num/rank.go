package num

import (
	"math"
	"slices"
)

// Median returns the middle of x's values, or the mean of the two middle ones. It passes over NaN, and is NaN of
// nothing.
func Median(x []float64) float64 {
	x = slices.DeleteFunc(slices.Clone(x), math.IsNaN)
	if len(x) == 0 {
		return math.NaN()
	}
	upper := Ranked(x, len(x)/2)
	if len(x)%2 == 1 {
		return upper
	}
	return (Ranked(x, len(x)/2-1) + upper) / 2
}

// Ranked returns what sorting would put at x[rank], and reorders x. For a few
// quantiles it is several times faster than to sort.
func Ranked(x []float64, rank int) float64 {
	for round := 0; ; round++ {
		pivot := x[int(Golden(round+1)*float64(len(x)))]
		below := moveBelow(x, pivot)
		if rank < below {
			x = x[:below]
			continue
		}
		upTo := below + moveBelow(x[below:], math.Nextafter(pivot, math.Inf(1)))
		if rank < upTo || upTo == below { // the pivot may be infinite, or NaN
			return pivot
		}
		x, rank = x[upTo:], rank-upTo
	}
}

// moveBelow brings the values below a limit to the front, and counts them. It does
// not branch on the values.
func moveBelow(x []float64, limit float64) (count int) {
	for i, v := range x {
		x[i], x[count] = x[count], v
		below := 0
		if v < limit {
			below = 1
		}
		count += below
	}
	return count
}
