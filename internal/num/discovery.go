package num

import (
	"cmp"
	"slices"
)

// DiscoveryRates returns Benjamini and Hochberg's q for each p-value. They are some of so
// many tests, and the others count as p = 1.
func DiscoveryRates(p []float64, tests float64) []float64 {
	order := Indices(len(p))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	rates, q := make([]float64, len(p)), 1.0
	for rank, k := range slices.Backward(order) {
		q = min(q, p[k]*max(tests, float64(len(p)))/float64(rank+1))
		rates[k] = q
	}
	return rates
}
