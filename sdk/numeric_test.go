package sdk_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/sdk"
)

// A call may cross to another process, so their number is the cost.
func TestSolveNeedsFewCalls(t *testing.T) {
	for name, c := range map[string]struct {
		f     func(float64) float64
		calls int
	}{
		"smooth": {func(x float64) float64 { return 1.5*x + 0.4*math.Sin(x) - 1 }, 8},
		"far":    {func(x float64) float64 { return math.Asinh((x - 1e9) / 1e6) }, 60},
		"narrow": {func(x float64) float64 { return math.Asinh(x * 1e9) }, 80},
		"flat":   {func(x float64) float64 { return min(max(x-100, -5), 5) }, 30},
		"cusp":   {math.Cbrt, 60},
	} {
		target, x, calls := floats.Span(make([]float64, 100), -4, 4), make([]float64, 100), 0
		err := sdk.Solve(func(x, y []float64) error {
			calls++
			for i := range x {
				y[i] = c.f(x[i])
			}
			return nil
		}, target, x)
		if err != nil || calls > c.calls {
			t.Errorf("%s: %d calls, %v", name, calls, err)
		}
		for i := range x {
			if !(math.Abs(c.f(x[i])-target[i]) < 1e-10) {
				t.Fatalf("%s: f(%v) = %v, want %v", name, x[i], c.f(x[i]), target[i])
			}
		}
	}
}
