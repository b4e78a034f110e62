package marginals

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func TestReturnsAreRecoveredAndTheirFarTailIsCubic(t *testing.T) {
	truth := sdk.Params{0.5, 2, -0.2, 8}
	x := make([]float64, 5000)
	for i := range x {
		u := num.NewStudent(8).Value(num.Quantile((float64(i) + 0.5) / 5000))
		x[i] = 0.5 + 2*(u-0.2*(math.Hypot(1, u)-1))
	}
	p := check.Must(returnsFamily{}.Fit(nil, x))
	for k, tolerance := range []float64{0.01, 0.02, 0.01, 0.5} {
		check.Near(t, "a parameter", p[k], truth[k], tolerance)
	}
	z := make([]float64, 2)
	check.NoError(t, returnsFamily{}.Normalize(p, []float64{-1e4, -2e4}, z))
	check.Near(t, "the odds of a loss over those of twice that", num.Phi(z[0])/num.Phi(z[1]), 8, 0.02)
}
