package kalman

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// In pair, a is standard normal and b = 0.5 + 2a + noise.
var pair = sdk.Linear{
	{Deviation: 1},
	{Child: 1, Parents: []int{0}, Weights: []float64{2}, Intercept: 0.5, Deviation: 1},
}

func TestAGuidesWeightsIntegrateTheGapOut(t *testing.T) {
	columns := num.Unknown(2, 20000)
	num.Fill(columns[1], 3)
	weights := Process{Initial: pair, Transition: pair}.Guide().Propose(columns, num.Random(1, 0))
	for k, a := range columns[0] {
		weights[k] = math.Exp(weights[k] + num.LogNormal(a) + num.LogNormal(2.5-2*a))
	}
	density := math.Exp(num.LogNormal(2.5/math.Sqrt(5))) / math.Sqrt(5)
	check.Near(t, "density of b", stat.Mean(weights, nil)/density, 1, 0.01)
	check.Near(t, "mean of the draws", stat.Mean(columns[0], nil), 1, 0.02)
}

// Given only that b is above its mean, a has the mean √(2/π)·ρ and the variance 1 − 2ρ²/π, with ρ² = 0.8.
func TestATiedCellSaysOnlyThatItIsInItsInterval(t *testing.T) {
	law := append(pair[:2:2], sdk.Regression{Child: 2, Parents: []int{0}, Weights: []float64{1}, Deviation: 1})
	r := &sdk.Rows{
		Z: [][]float64{{math.NaN()}, {1}, {2}}, Noise: num.Columns(3, 1), Innovation: num.Columns(3, 1),
		Ties: []sdk.Ties{{}, {Masses: []sdk.Mass{{Low: 0.5, Mid: 1, High: 40}}}, {}},
	}
	Process{Initial: law, Transition: law}.Score(r)
	check.Near(t, "innovation", r.Innovation[2][0], (2-math.Sqrt(1.6/math.Pi))/math.Sqrt(2-1.6/math.Pi), 1e-9)
}
