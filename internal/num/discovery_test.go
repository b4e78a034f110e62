package num_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestDiscoveryRatesCountTheTestsThatWereNotReported(t *testing.T) {
	// p·10/rank is 0.01, 0.1, 0.07 and 1.25, and each q is the least from its rank on.
	got := num.DiscoveryRates([]float64{0.02, 0.5, 0.001, 0.021}, 10)
	if want := []float64{0.07, 1, 0.01, 0.07}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChiSquareTails(t *testing.T) {
	const quantile = 11.070497693516351 // at 95%, with 5 degrees of freedom
	check.Near(t, "p", num.LikelihoodRatioTest(quantile/2, 5), 0.05, 1e-9)
	check.Near(t, "score", num.ChiSquareScore(quantile, 5), 1.645, 0.01)
}

func TestCrossEqualsDotProducts(t *testing.T) {
	columns := num.Columns(7+9, 37)
	for j, column := range columns {
		for i := range column {
			column[i] = num.Golden(100*j + i)
		}
	}
	a, b := columns[:7], columns[7:]
	for at, product := range num.Cross(nil, a, b) {
		check.Near(t, "product", product, floats.Dot(a[at/len(b)], b[at%len(b)]), 1e-12)
	}
}
