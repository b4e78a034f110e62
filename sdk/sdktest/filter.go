package sdktest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

type filter struct {
	sdk.Filter
	options sdk.Options
}

const filterRows, filterVariables = 400, 3

// series returns variables, in different units, whose mean and scale follow
// their past.
func series(seed uint64) [][]float64 {
	x := make([][]float64, filterVariables)
	for j := range x {
		last, variance := 0.0, 1.0
		x[j] = mapped(normals(filterRows, seed*filterVariables+uint64(j)), func(z float64) float64 {
			shock := math.Sqrt(variance) * z
			last = 0.4*last + shock
			variance = 0.05 + 0.12*shock*shock + 0.83*variance
			return (last + 1) * math.Pow(100, float64(j-1))
		})
	}
	return x
}

// gapped has single gaps, a long one, and a first row that is all missing.
func gapped(seed uint64) [][]float64 {
	x := series(seed)
	for j := range x {
		for i := range x[j] {
			if i%(7+4*j) == 0 || j == 1 && i/40 == 3 {
				x[j][i] = math.NaN()
			}
		}
	}
	return x
}

func (f filter) checks() []check {
	on := func(test func(p sdk.Params, x [][]float64)) func() {
		return func() { test(f.fit(series(1), series(2)), series(3)) }
	}
	return []check{
		{"residuals", on(f.checkResiduals)},
		{"causality", on(f.checkCausality)},
		{"blocks", on(f.checkBlocks)},
		{"paths", on(f.checkPaths)},
		{"simulation", on(f.checkSimulation)},
		{"gaps", func() { f.checkBlocks(f.fit(gapped(1), gapped(2)), gapped(3)) }},
		{"tails", on(func(p sdk.Params, x [][]float64) {
			x[0][50] = 1e9
			clear(x[1][100:])
			within("after an outlier and a long run of zeros", func() { f.run(p, x) })
		})},
		{"save and load", on(func(p sdk.Params, x [][]float64) {
			checkSaving(func() sdk.Params {
				return f.fit(x)
			}, func() { f.fit(series(4)) }, func(p sdk.Params) []float64 { return slices.Concat(f.run(p, x)...) })
			checkDamage(p, func(p sdk.Params) error {
				state, err := f.Start(p)
				if err != nil {
					return err
				}
				return f.Advance(p, newRun(x, state))
			})
		})},
	}
}

func (f filter) fit(sequences ...[][]float64) sdk.Params {
	return fitted(slices.Concat(sequences...), func() (sdk.Params, error) { return f.Fit(f.options, sequences) })
}

func (f filter) start(p sdk.Params) []float64 {
	state, err := f.Start(p)
	must(err)
	return slices.Clone(state)
}

func newRun(x [][]float64, states ...[]float64) *sdk.Run {
	d, rows := len(x), len(x[0])
	r := &sdk.Run{States: states, X: x, Mean: num.Columns(d, rows), Scale: num.Columns(d, rows)}
	r.Known.Steps = generate(rows, func(i int) float64 { return float64(i / len(states)) })
	return r
}

// advance returns the means, and then the scales.
func (f filter) advance(p sdk.Params, r *sdk.Run) [][]float64 {
	rows := r.X
	if r.Residual != nil {
		rows = r.Residual
	}
	unchanged("Advance", append([][]float64{p}, rows...), func() error { return f.Advance(p, r) })
	for j := range r.X {
		for i, scale := range r.Scale[j] {
			require(finite(r.Mean[j][i]) && finite(scale) && scale > 0, "row %d of variable %d has the mean %v and the scale "+
				"%v; every cell, missing or not, needs a finite mean and a positive scale, and a NaN must not enter the state",
				i+1, j+1, r.Mean[j][i], scale)
		}
	}
	return slices.Concat(r.Mean, r.Scale)
}

func (f filter) run(p sdk.Params, x [][]float64) [][]float64 {
	return f.advance(p, newRun(x, f.start(p)))
}

func agree(a, b [][]float64) bool {
	return slices.EqualFunc(slices.Concat(a...), slices.Concat(b...), func(x, y float64) bool { return near(x, y, 1e-9) })
}

func residuals(x, predictions [][]float64) [][]float64 {
	r := make([][]float64, len(x))
	for j := range r {
		r[j] = generate(len(x[j]), func(i int) float64 { return (x[j][i] - predictions[j][i]) / predictions[len(x)+j][i] })
	}
	return r
}

// checkResiduals wants no row to stand out, as the first do after a bad start.
func (f filter) checkResiduals(p sdk.Params, x [][]float64) {
	for j, r := range residuals(x, f.run(p, x)) {
		slices.Sort(r)
		spread := (r[len(r)-1] - r[0]) / (r[len(r)*3/4] - r[len(r)/4])
		require(spread < 40, "the residuals of variable %d span %.3g times their interquartile range on well-behaved "+
			"data; start the state from fitted values, in the data's units", j+1, spread)
	}
}

func (f filter) checkCausality(p sdk.Params, x [][]float64) {
	const row = filterRows / 2
	changed := series(4)[:len(x)]
	for j := range x {
		copy(changed[j][:row], x[j])
	}
	require(agree(num.Rows(f.run(p, x), 0, row+1), num.Rows(f.run(p, changed), 0, row+1)),
		"a prediction changed with its own row or a later one; predict from the state before reading the row")
}

func (f filter) checkBlocks(p sdk.Params, x [][]float64) {
	want := f.run(p, x)
	state := f.start(p)
	start := 0
	for _, end := range []int{1, 2, 130, filterRows} {
		state = slices.Clone(state)
		r := newRun(num.Rows(x, start, end), state)
		floats.AddConst(float64(start), r.Known.Steps)
		got := f.advance(p, r)
		require(agree(got, num.Rows(want, start, end)),
			"rows %d to %d differ from those of one long run; keep all memory in the state, and update it in place",
			start+1, end)
		start = end
	}
}

func (f filter) checkPaths(p sdk.Params, x [][]float64) {
	interleave := func(paths ...[][]float64) [][]float64 {
		mixed := make([][]float64, len(paths[0]))
		for j := range mixed {
			mixed[j] = generate(len(paths)*filterRows, func(i int) float64 { return paths[i%len(paths)][j][i/len(paths)] })
		}
		return mixed
	}
	other := series(4)[:len(x)]
	got := f.advance(p, newRun(interleave(x, other), f.start(p), f.start(p)))
	require(agree(got, interleave(f.run(p, x), f.run(p, other))),
		"two interleaved paths differ from the same paths run alone; take the state of each row anew")
}

func (f filter) checkSimulation(p sdk.Params, x [][]float64) {
	// Few rows, since a simulation may amplify rounding.
	x = num.Rows(x, 0, 40)
	r := newRun(num.Columns(len(x), len(x[0])), f.start(p))
	r.Residual = residuals(x, f.run(p, x))
	f.advance(p, r)
	require(agree(r.X, x), "simulating from the data's own residuals does not give the data back; "+
		"update the state with the value that Observe returns")
}
