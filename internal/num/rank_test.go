package num_test

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestRankedAgreesWithSorting(t *testing.T) {
	random := num.Random(1, 0)
	for n := 1; n < 40; n++ {
		x := make([]float64, n)
		for i := range x {
			x[i] = float64(random.IntN(n))
		}
		sorted := slices.Sorted(slices.Values(x))
		check.Near(t, "median", num.Median(append(x, math.NaN())), (sorted[(n-1)/2]+sorted[n/2])/2, 0)
		for rank, want := range sorted {
			check.Near(t, "ranked", num.Ranked(x, rank), want, 0)
		}
	}
}

func TestAutocorrelationPassesOverGaps(t *testing.T) {
	// About the mean 1, the products at lag 1 are 0, 0, -4 and -2.
	x := []float64{2, 1, 3, -1, 2}
	check.Near(t, "whole", num.Autocorrelation(x, 1, 2, 1), -6.0/4/2, 1e-15)
	x[1] = math.NaN()
	check.Near(t, "with a gap", num.Autocorrelation(x, 1, 2, 1), -6.0/2/2, 1e-15)
}
