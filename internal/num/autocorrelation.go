package num

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Autocorrelation returns the correlation of x with itself so many rows earlier, about a known mean and variance, over
// the pairs in which neither is NaN. It is 0 without such pairs, or without variance.
func Autocorrelation(x []float64, mean, variance float64, lag int) float64 {
	if lag >= len(x) || !(variance > 0) {
		return 0
	}
	later, earlier := x[lag:], x[:len(x)-lag]
	if mean*mean < variance { // no digits are lost by centring afterwards
		sum := floats.Dot(later, earlier)
		if mean != 0 {
			sum -= mean * (floats.Sum(later) + floats.Sum(earlier) - mean*float64(len(later)))
		}
		if !math.IsNaN(sum) {
			return sum / float64(len(later)) / variance
		}
	}
	sum, pairs := 0.0, 0.0
	for i, value := range later {
		if product := (value - mean) * (earlier[i] - mean); !math.IsNaN(product) {
			sum += product
			pairs++
		}
	}
	return sum / max(pairs, 1) / variance
}
