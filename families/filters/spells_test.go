package filters

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/synth"
	"github.com/dcbn/dcbn/sdk"
)

// stormy returns a series whose log scale is a slow autoregression.
func stormy(rows int, seed uint64) []float64 {
	x, random, storm := make([]float64, rows), num.Random(seed, 0), 0.0
	for i := range x {
		storm = 0.98*storm + 0.1*random.NormFloat64()
		x[i] = math.Exp(storm) * random.NormFloat64()
	}
	return x
}

func mapped(x []float64, f func(float64) float64) []float64 {
	y := make([]float64, len(x))
	for i, value := range x {
		y[i] = f(value)
	}
	return y
}

func adapted(x ...[]float64) sdk.Adapted {
	t := &sdk.Training{Names: make([]string, len(x)), Sequences: []sdk.Sequence{{X: x}}}
	return check.Must(Volatility{}.Adapt(sdk.Options{"where_needed": true}, t))
}

func TestOnlyWhatBehavesLikeReturnsIsFiltered(t *testing.T) {
	const rows = 2500
	autoregression := func(lag int, weight float64) []float64 {
		return synth.Process{Variables: 1, Edges: []synth.Edge{{Lag: lag, Weight: weight}}}.Sample(rows, 1).Columns[0]
	}
	returns := stormy(rows, 1)
	gappy := slices.Clone(returns)
	num.Fill(gappy[300:600], math.NaN())
	for name, c := range map[string]struct {
		x    []float64
		want bool
	}{
		"returns":                     {returns, true},
		"returns with a gap":          {gappy, true},
		"returns, half of them zero":  {mapped(returns, func(x float64) float64 { return math.Round(x / 1.3) }), true},
		"heavy-tailed noise":          {mapped(autoregression(1, 0), math.Sinh), false},
		"a skewed autoregression":     {mapped(autoregression(1, 0.35), math.Exp), false},
		"a slow autoregression":       {autoregression(1, 0.97), false},
		"an oscillation":              {autoregression(2, -0.95), false},
		"spikes that come in bursts":  {mapped(returns, func(x float64) float64 { return math.Floor(max(x-1, 0)) }), false},
		"too few rows to tell spells": {returns[:60], false},
	} {
		if got := len(adapted(c.x).Variables) > 0; got != c.want {
			t.Errorf("%s: filtered is %v", name, got)
		}
	}
	calm := autoregression(1, 0)
	if got := adapted(returns, calm, autoregression(1, 0.97), stormy(rows, 2)).Variables; !slices.Equal(got, []int{0, 1, 3}) {
		t.Errorf("among returns, the variables %v are filtered", got)
	}
}

func TestRefitsMoveTheScaleLittle(t *testing.T) {
	const window, step = 800, 20
	x := synth.Returns(4, window+12*step, 1).Columns
	o := sdk.Options{"order": 0.0}
	storm := num.Clone(num.Rows(x, 0, 12))
	for _, column := range storm {
		for i := range column {
			column[i] *= 1 + float64(i)/2
		}
	}
	var before []float64
	for first := 0; first <= 12*step; first += step {
		p := check.Must(Volatility{}.Fit(o, [][][]float64{num.Rows(x, first, first+window)}))
		scales := num.Columns(4, 12)
		r := &sdk.Run{States: [][]float64{check.Must(Volatility{}.Start(p))}, X: storm, Mean: num.Columns(4, 12), Scale: scales}
		check.NoError(t, Volatility{}.Advance(p, r))
		var now []float64
		for j := range scales {
			now = append(now, math.Log(scales[j][11]/scales[0][11]))
			if before != nil {
				check.Near(t, "the log ratio of two scales in a storm", now[j], before[j], 0.1)
			}
		}
		before = now
	}
}

func TestEachVariableHasItsOwnLeverage(t *testing.T) {
	x, random := num.Columns(2, 3000), num.Random(1, 0)
	for j, column := range x {
		logScale := 0.0
		for i := range column {
			e := random.NormFloat64()
			column[i] = math.Exp(logScale) * e
			logScale = 0.93*logScale + 0.04*(math.Abs(e)-0.8) + 0.05*float64(2*j-1)*e
		}
	}
	p, _ := run(t, Volatility{}, x)
	all, _, _ := leaningLayout.split(p[1:])
	check.Near(t, "the lean of one that falls stir", all[0].scale[lean], 0.027, 0.01)
	check.Near(t, "the lean of one that rises stir", all[1].scale[lean], -0.027, 0.01)
}

func TestOneJumpCannotBlowTheScaleUp(t *testing.T) {
	x := stormy(1001, 1)
	x[999] = -1e6
	_, r := run(t, Volatility{}, [][]float64{x})
	if growth := r.Scale[0][1000] / r.Scale[0][999]; !(growth > 1.1 && growth < 5) {
		t.Errorf("the scale grows %v times", growth)
	}
}
