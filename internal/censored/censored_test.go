package censored_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/optimize"

	"github.com/dcbn/dcbn/internal/censored"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// The Tobit likelihood is written out again here, and maximised without derivatives.
func TestRegressFindsTheMaximumLikelihood(t *testing.T) {
	const rows = 3000
	random := num.Random(1, 0)
	ties := &sdk.Ties{Masses: []sdk.Mass{{Low: -20, Mid: -0.6, High: 0.2}, {Low: 1, Mid: 1.2, High: 1.5}}}
	x, z := make([]float64, rows), make([]float64, rows)
	for i := range z {
		x[i] = random.NormFloat64()
		z[i] = ties.Snap(i, 0.1+0.8*x[i]+0.5*random.NormFloat64())
	}
	loss := func(p []float64) (sum float64) {
		for i, score := range z {
			standard := func(z float64) float64 { return (z - p[0] - p[1]*x[i]) / p[2] }
			if m, tied := ties.Find(i, score); tied {
				sum -= math.Log(num.Phi(standard(m.High)) - num.Phi(standard(m.Low)))
			} else {
				sum -= num.LogNormal(standard(score)) - math.Log(p[2])
			}
		}
		return sum
	}
	want := check.Must(optimize.Minimize(optimize.Problem{Func: loss}, []float64{0, 0.7, 0.6}, nil, nil)).X
	r := censored.Regress(z, ties, [][]float64{x})
	check.Near(t, "intercept", r.Intercept, want[0], 1e-3)
	check.Near(t, "weight", r.Weights[0], want[1], 1e-3)
	check.Near(t, "deviation", r.Deviation, want[2], 1e-3)
	check.Near(t, "the true weight", r.Weights[0], 0.8, 0.04)
}
