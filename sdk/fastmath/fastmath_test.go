package fastmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAgreesWithMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	points := []float64{0, 1, -1, 0.5, -0.5, 700, -700, 710, -746, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 50_000 {
		small := math.Ldexp(2*random.Float64()-1, 10-random.IntN(64))
		points = append(points, small, 1+small, small-1, math.Float64frombits(random.Uint64()))
	}
	for name, f := range map[string][2]func(float64) float64{
		"Exp": {Exp, math.Exp}, "Expm1": {Expm1, math.Expm1}, "Log": {Log, math.Log}, "Log1p": {Log1p, math.Log1p},
	} {
		for _, x := range points {
			got, want := f[0](x), f[1](x)
			if got != want && !(math.IsNaN(got) && math.IsNaN(want)) && !(math.Abs(got/want-1) < 1e-13) {
				t.Fatalf("%s(%v) = %v, want %v", name, x, got, want)
			}
		}
	}
}

func TestLogsOfSums(t *testing.T) {
	for k, c := range [][2]float64{
		{Log1pExp(0), math.Ln2}, {Log1pExp(1000), 1000}, {Log1pExp(-100), math.Exp(-100)},
		{Log1mExp(-math.Ln2), -math.Ln2}, {Log1mExp(-1e-200), -200 * math.Ln10}, {Log1mExp(-100), -math.Exp(-100)},
	} {
		if !(math.Abs(c[0]/c[1]-1) < 1e-13) {
			t.Errorf("case %d: got %v, want %v", k, c[0], c[1])
		}
	}
}
