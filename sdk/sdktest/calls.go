package sdktest

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func generate(n int, f func(i int) float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = f(i)
	}
	return x
}

func constant(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

func normals(n int, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	return generate(n, func(int) float64 { return random.NormFloat64() })
}

func mapped(x []float64, f func(float64) float64) []float64 {
	return generate(len(x), func(i int) float64 { return f(x[i]) })
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// near compares to a tolerance that is relative above 1.
func near(a, b, tolerance float64) bool {
	return a == b || finite(a-b) && math.Abs(a-b) <= tolerance*max(1, math.Abs(a), math.Abs(b))
}

func identical(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

// unchanged runs a method, which must leave its inputs as they were.
func unchanged(method string, inputs [][]float64, run func() error) {
	before := num.CloneRagged(inputs)
	must(run())
	require(slices.EqualFunc(before, inputs, identical), "%s changed its input; work on a copy", method)
}

// column returns the n values that a method writes. They start as NaN, so one
// that it skips or adds to is caught.
func column(method string, n int, inputs [][]float64, run func(out []float64) error) []float64 {
	out := constant(n, math.NaN())
	unchanged(method, inputs, func() error { return run(out) })
	return out
}

func fitted(inputs [][]float64, fit func() (sdk.Params, error)) (p sdk.Params) {
	unchanged("Fit", inputs, func() (err error) { p, err = fit(); return err })
	for k, x := range p {
		require(finite(x), "Fit gave %v as parameter %d; parameters must be finite", x, k+1)
	}
	return p
}

// checkSaving tests that the parameters alone decide what a family computes.
// other fits something else in between.
func checkSaving(fit func() sdk.Params, other func(), use func(sdk.Params) []float64) {
	p := fit()
	want := use(p)
	text, err := json.Marshal(p)
	must(err)
	other()
	var loaded sdk.Params
	must(json.Unmarshal(text, &loaded))
	require(identical(use(loaded), want), "the same parameters gave other results after another fit; "+
		"keep all that is fitted in the parameters, and no state in the family")

	outcomes := make([]error, 3)
	var wg sync.WaitGroup
	for k := range outcomes {
		wg.Go(func() {
			outcomes[k] = catch(func() {
				again := fit()
				require(identical(again, p) && identical(use(again), want),
					"concurrent fits of the same data differ; use no unseeded random numbers and no shared buffers")
			})
		})
	}
	wg.Wait()
	for _, err := range outcomes {
		must(err)
	}
}

// checkDamage tests a method on parameters that have been cut short.
func checkDamage(p sdk.Params, use func(sdk.Params) error) {
	if len(p) == 0 {
		return
	}
	within("with parameters missing, as from a damaged model file", func() {
		// A family of varying length may take a part for a whole, but may not panic.
		_ = use(slices.Clip(p[:len(p)-1]))
		_ = use(slices.Clip(p[:len(p)/2]))
		require(use(nil) != nil, "it returned no error; check the number of parameters")
	})
}
