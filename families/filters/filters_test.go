package filters

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func run(t *testing.T, f sdk.Filter, x [][]float64) (sdk.Params, *sdk.Run) {
	p := check.Must(f.Fit(check.Must(f.Info().Complete(nil)), [][][]float64{x}))
	r := &sdk.Run{
		States: [][]float64{check.Must(f.Start(p))}, X: x, Mean: num.Columns(len(x), len(x[0])),
		Scale: num.Columns(len(x), len(x[0])),
	}
	check.NoError(t, f.Advance(p, r))
	return p, r
}

func seriesOf(p sdk.Params) []series {
	all, _, _ := check.Must(volatilityLayout(p)).split(p)
	return all
}

// simulate returns what a filter makes of some residuals.
func simulate(t *testing.T, f sdk.Filter, p sdk.Params, residuals []float64) *sdk.Run {
	n := len(residuals)
	r := &sdk.Run{
		States: [][]float64{check.Must(f.Start(p))}, Residual: [][]float64{residuals},
		X: num.Columns(1, n), Mean: num.Columns(1, n), Scale: num.Columns(1, n),
	}
	check.NoError(t, f.Advance(p, r))
	return r
}

func TestAQuadraticScaleKeepsItsRangeUnderAnyResiduals(t *testing.T) {
	x := synth.Returns(1, 2000, 1).Columns
	for _, f := range []sdk.Filter{garch{}, ewma{}} {
		p, seen := run(t, f, x)
		for _, size := range []float64{0.01, 3} {
			scales := simulate(t, f, p, slices.Repeat([]float64{size, -size}, 1000)).Scale[0]
			if low, high := slices.Min(scales), slices.Max(scales); low < 0.95*slices.Min(seen.Scale[0]) ||
				high > 1.05*floats.Norm(x[0], math.Inf(1)) {
				t.Errorf("%s: residuals of %v take the scale from %v to %v", f.Info().Name, size, low, high)
			}
		}
	}
}

func TestGARCHIsRecovered(t *testing.T) {
	x := make([]float64, 8000)
	random := num.Random(1, 0)
	variance := 1.0
	for i := range x {
		x[i] = math.Sqrt(variance) * random.NormFloat64()
		variance = 0.05 + 0.05*x[i]*x[i] + 0.1*min(x[i], 0)*x[i] + 0.85*variance
	}
	p, _ := run(t, garch{}, [][]float64{x})
	for k, want := range []float64{0.05, 0.1, 0.85} {
		check.Near(t, "α, γ or β", p[len(p)-quadraticParameters+alpha+k], want, 0.03)
	}
}

func TestEWMAFollowsItsRecursion(t *testing.T) {
	x := synth.Returns(1, 200, 1).Columns
	_, r := run(t, ewma{}, x)
	for i := 1; i < 200; i++ {
		want := math.Sqrt(0.94*math.Pow(r.Scale[0][i-1], 2) + 0.06*math.Pow(x[0][i-1]-r.Mean[0][i-1], 2))
		check.Near(t, "scale", r.Scale[0][i], want, 1e-12)
	}
}

func TestVolatilityFindsTheMeanAndFollowsTheScale(t *testing.T) {
	x := synth.Process{
		Variables: 2, Edges: []synth.Edge{{Lag: 1, Weight: 1.2}, {Lag: 2, Weight: -0.5}},
	}.Sample(6000, 1).Columns
	for i := range x[1] {
		x[1][i] *= 1 + 4*float64(i/500%2)
	}
	p, r := run(t, volatility{}, x)
	all := seriesOf(p)
	if all[0].mean.order() != 2 || all[1].mean.order() != 0 {
		t.Fatalf("orders %d and %d, want 2 and 0", all[0].mean.order(), all[1].mean.order())
	}
	check.Near(t, "first coefficient", all[0].mean.predictor(2)[2], 1.2, 0.04)
	check.Near(t, "second coefficient", all[0].mean.predictor(2)[3], -0.5, 0.04)
	check.Near(t, "stormy over calm scale", num.Sum(r.Scale[1][2700:3000])/num.Sum(r.Scale[1][2200:2500]), 5, 1)
}
