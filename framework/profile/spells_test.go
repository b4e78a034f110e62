package profile

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/num"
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

func diagnose(x ...[]float64) []bool { return Diagnose(dataset.New(make([]string, len(x)), x)).Returns }

func TestOnlyWhatBehavesLikeReturnsIsCalledSo(t *testing.T) {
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
		if got := diagnose(c.x)[0]; got != c.want {
			t.Errorf("%s: returns is %v", name, got)
		}
	}
	calm := autoregression(1, 0)
	got := diagnose(returns, calm, autoregression(1, 0.97), stormy(rows, 2))
	if !slices.Equal(got, []bool{true, true, false, true}) {
		t.Errorf("among returns, the columns are diagnosed as %v", got)
	}
}

func TestDeclaredReturnsNeedNoSpellsButNoSeasonEither(t *testing.T) {
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{From: 1, To: 1, Lag: 12, Weight: 0.8}}}.Sample(300, 1)
	set.Options.Returns = "log"
	if got := Diagnose(set).Returns; !slices.Equal(got, []bool{true, false}) {
		t.Errorf("the columns are diagnosed as %v", got)
	}
}
