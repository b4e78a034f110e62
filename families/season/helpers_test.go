package season

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

var (
	usualOptions = sdk.Options{"periods": findPeriods, "country": noCountry}

	hourly  = []sdk.Cycle{{Name: "daily", Steps: 24}, {Name: "weekly", Steps: 168}, {Name: "yearly", Steps: 8766}}
	daily   = []sdk.Cycle{{Name: "weekly", Steps: 7}, {Name: "yearly", Steps: 365.25}}
	monthly = []sdk.Cycle{{Name: "yearly", Steps: 12}}
)

// generate returns f of each step and a standard normal draw.
func generate(rows int, seed uint64, f func(t, z float64) float64) []float64 {
	random, x := num.Random(seed, 0), make([]float64, rows)
	for i := range x {
		x[i] = f(float64(i), random.NormFloat64())
	}
	return x
}

func autoregression(rows int, seed uint64, first, second float64) []float64 {
	var last, before float64
	return generate(rows, seed, func(_, z float64) float64 {
		last, before = first*last+second*before+z, last
		return last
	})
}

func wave(t, period float64) float64 { return math.Sin(2 * math.Pi * t / period) }

func stepsFrom(first, rows int) []float64 {
	return generate(rows, 0, func(t, _ float64) float64 { return float64(first) + t })
}

func sequence(first int, x ...[]float64) sdk.Sequence {
	return sdk.Sequence{X: x, Known: sdk.Known{Steps: stepsFrom(first, len(x[0]))}}
}

// training names the variables a, b, and so on, and bounds those that are never negative.
func training(cycles []sdk.Cycle, sequences ...sdk.Sequence) *sdk.Training {
	t := &sdk.Training{Cycles: cycles, Sequences: sequences}
	if slices.Equal(cycles, daily) {
		t.Dates = sdk.Dates{Days: []float64{0}, Span: 1}
	}
	for j, x := range sequences[0].X {
		t.Names = append(t.Names, fmt.Sprintf("%c", 'a'+j))
		t.Supports = append(t.Supports, sdk.Support{})
		if !slices.ContainsFunc(x, func(v float64) bool { return v < 0 }) {
			t.Supports[j].Low = new(0.0)
		}
	}
	return t
}

// phrases names the variables of each finding, or counts them.
func phrases(data *sdk.Training, a sdk.Adapted) (all []string) {
	for _, f := range a.Findings {
		where := strings.Join(num.Pick(data.Names, f.Variables), " and ")
		if len(f.Variables) > 2 {
			where = fmt.Sprintf("%d of %d columns", len(f.Variables), len(data.Names))
		}
		all = append(all, f.What+" in "+where)
	}
	return all
}

func adapt(t *testing.T, data *sdk.Training, findings ...string) sdk.Adapted {
	t.Helper()
	a := check.Must(Filter{}.Adapt(usualOptions, data))
	if findings != nil && !slices.Equal(phrases(data, a), findings) {
		t.Fatalf("found %q, want %q", phrases(data, a), findings)
	}
	return a
}

func newRun(states [][]float64, x [][]float64, known sdk.Known) *sdk.Run {
	d, rows := len(x), len(x[0])
	return &sdk.Run{States: states, X: x, Known: known, Mean: num.Columns(d, rows), Scale: num.Columns(d, rows)}
}

// follow runs the filter over a sequence from its start.
func follow(t *testing.T, a sdk.Adapted, q sdk.Sequence) *sdk.Run {
	t.Helper()
	r := newRun([][]float64{check.Must(Filter{}.Start(a.Params))}, q.X, q.Known)
	check.NoError(t, Filter{}.Advance(a.Params, r))
	return r
}

// residuals are those of the first variable.
func residuals(r *sdk.Run) []float64 {
	u := make([]float64, r.Rows())
	for i := range u {
		u[i] = (r.X[0][i] - r.Mean[0][i]) / r.Scale[0][i]
	}
	return u
}

// taught returns the residuals that a marginal would be fitted to.
func taught(t *testing.T, a sdk.Adapted, q sdk.Sequence) []float64 {
	t.Helper()
	q.Training = true
	return num.Observed(residuals(follow(t, a, q)))
}

// modelOf returns the model of the first variable.
func modelOf(t *testing.T, a sdk.Adapted) *series {
	t.Helper()
	return check.Must(check.Must(decode(a.Params)).series(0, ""))
}

// rootMeanSquare is that of the first variable's errors in some rows.
func rootMeanSquare(r *sdk.Run, start, end int) float64 {
	var sum, count float64
	for i := start; i < end; i++ {
		if e := r.X[0][i] - r.Mean[0][i]; !math.IsNaN(e) {
			sum += e * e
			count++
		}
	}
	return math.Sqrt(sum / count)
}

// forecast continues a run of one variable, with residuals drawn from a pool as the
// marginal would draw them. It returns [step][path].
func forecast(t *testing.T, a sdk.Adapted, past *sdk.Run, pool []float64, steps, paths int) [][]float64 {
	t.Helper()
	r := newRun(num.Clone(slices.Repeat(past.States, paths)), num.Columns(1, steps*paths), sdk.Known{})
	r.Residual, r.Known.Recording = num.Columns(1, steps*paths), past.Known.Recording
	random, next := num.Random(1, 1), past.Known.Steps[past.Rows()-1]+1
	for i := range r.Residual[0] {
		r.Residual[0][i] = max(min(pool[random.IntN(len(pool))], 20), -20)
		r.Known.Steps = append(r.Known.Steps, next+float64(i/paths))
	}
	check.NoError(t, Filter{}.Advance(a.Params, r))
	return slices.Collect(slices.Chunk(r.X[0], paths))
}

// outlook fits one series, and returns its forecast's mean and deviation at the last step.
func outlook(t *testing.T, cycles []sdk.Cycle, fitted, history []float64, steps int) (mean, deviation float64) {
	t.Helper()
	a := adapt(t, training(cycles, sequence(0, fitted)))
	pool := taught(t, a, sequence(0, fitted))
	return num.MeanDeviation(forecast(t, a, follow(t, a, sequence(0, history)), pool, steps, 1000)[steps-1])
}
