package fastmath

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAgreesWithMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	points := []float64{0, 1, -1, 0.5, -0.5, 700, -700, 710, -746, 5e-324, math.MaxFloat64,
		math.Inf(1), math.Inf(-1), math.NaN()}
	for range 50_000 {
		small := math.Ldexp(2*random.Float64()-1, 10-random.IntN(64))
		points = append(points, small, 1+small, small-1, math.Float64frombits(random.Uint64()))
	}
	// In order of size, most groups of four suit a kernel; as drawn, few do.
	points = append(points, slices.Sorted(slices.Values(points))...)
	for name, f := range map[string]struct {
		one, plain func(float64) float64
		all        func([]float64)
	}{
		"Exp": {Exp, math.Exp, ExpAll}, "Expm1": {Expm1, math.Expm1, Expm1All},
		"Log": {Log, math.Log, LogAll}, "Log1p": {Log1p, math.Log1p, Log1pAll},
	} {
		column := slices.Clone(points)
		f.all(column)
		for i, x := range points {
			want := f.plain(x)
			for _, got := range []float64{f.one(x), column[i]} {
				if cmp.Compare(got, want) != 0 && !(math.Abs(got/want-1) < 1e-13) {
					t.Fatalf("%s(%v) = %v, and %v in a column; want %v", name, x, f.one(x), column[i], want)
				}
			}
		}
	}
}

func TestLogsOfSums(t *testing.T) {
	plus, minus := make([]float64, 3), make([]float64, 4)
	Log1pExpTo(plus, []float64{0, 1000, -100})
	Log1mExpTo(minus, []float64{-math.Ln2, -1e-200, -100, -4.9})
	got := slices.Concat(plus, minus, []float64{Log1pExp(0), Log1pExp(1000), Log1pExp(-100)})
	for k, want := range []float64{
		math.Ln2, 1000, math.Exp(-100),
		-math.Ln2, -200 * math.Ln10, -math.Exp(-100), math.Log1p(-math.Exp(-4.9)),
		math.Ln2, 1000, math.Exp(-100),
	} {
		if !(math.Abs(got[k]/want-1) < 1e-13) {
			t.Errorf("case %d: got %v, want %v", k, got[k], want)
		}
	}
}
