package scenario

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
)

func TestQuantilesAreThoseOfSorting(t *testing.T) {
	levels := []float64{0.5, 1e-9, 0.05, 0.1, 0.3, 0.95, 0.999}
	random := num.Random(1, 0)
	for trial := range 200 {
		draws := make([]float64, Batches*(1+random.IntN(50)))
		for i := range draws {
			if draws[i] = random.NormFloat64(); trial%2 == 0 {
				draws[i] = max(math.Round(draws[i]), 0)
			}
		}
		sorted := slices.Sorted(slices.Values(draws))
		for k, got := range Summarize(draws, levels).Quantiles {
			if want := stat.Quantile(levels[k], stat.Empirical, sorted, nil); got != want {
				t.Fatalf("the quantile %v of %d draws is %v, want %v", levels[k], len(draws), got, want)
			}
		}
	}
}
