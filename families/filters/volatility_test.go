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

func TestRefitsMoveTheScaleLittle(t *testing.T) {
	const window, step = 800, 20
	x := synth.Returns(4, window+6*step, 1).Columns
	o := sdk.Options{"order": 0.0}
	storm := num.Clone(num.Rows(x, 0, 12))
	for _, column := range storm {
		for i := range column {
			column[i] *= 1 + float64(i)/2
		}
	}
	var before []float64
	for first := 0; first <= 6*step; first += step {
		p := check.Must(volatility{}.Fit(o, [][][]float64{num.Rows(x, first, first+window)}))
		scales := num.Columns(4, 12)
		r := &sdk.Run{
			States: [][]float64{check.Must(volatility{}.Start(p))}, X: storm, Mean: num.Columns(4, 12), Scale: scales,
		}
		check.NoError(t, volatility{}.Advance(p, r))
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
	p, _ := run(t, volatility{}, x)
	all := seriesOf(p)
	check.Near(t, "the lean of one that falls stir", all[0].scale[lean], 0.027, 0.01)
	check.Near(t, "the lean of one that rises stir", all[1].scale[lean], -0.027, 0.01)
}

func TestTheStormsOfUnrelatedColumnsPassAScaleBy(t *testing.T) {
	x, random := num.Columns(6, 4000), num.Random(1, 0)
	var logScales [2]float64 // of the first column, and of all the others
	for i := range x[0] {
		for k := range logScales {
			logScales[k] = 0.98*logScales[k] + 0.08*random.NormFloat64()
		}
		for j := range x {
			x[j][i] = math.Exp(logScales[min(j, 1)]) * random.NormFloat64()
		}
	}
	_, together := run(t, volatility{}, x)
	_, alone := run(t, volatility{}, x[:1])
	ratios := floats.DivTo(make([]float64, len(x[0])), together.Scale[0], alone.Scale[0])
	mean, deviation := num.MeanDeviation(ratios)
	check.Near(t, "how far its scale strays from that alone", deviation/mean, 0, 0.1)
}

func TestAColumnThatHardlyMovesChangesNoOtherScale(t *testing.T) {
	x := synth.Returns(3, 1000, 1).Columns
	_, alone := run(t, volatility{}, x)
	still := make([]float64, 1000)
	still[400] = 5
	_, together := run(t, volatility{}, append(x, still))
	check.Near(t, "the largest difference", floats.Distance(together.Scale[0], alone.Scale[0], math.Inf(1)), 0, 1e-12)
}

func TestAScaleFollowsAStormThatTheTrainingRowsLack(t *testing.T) {
	x := synth.Returns(3, 1000, 1).Columns
	p, calm := run(t, volatility{}, x)
	r := &sdk.Run{
		States: [][]float64{check.Must(volatility{}.Start(p))}, X: num.Clone(x),
		Mean: num.Columns(3, 1000), Scale: num.Columns(3, 1000),
	}
	for _, column := range r.X {
		floats.Scale(5, column[900:])
	}
	check.NoError(t, volatility{}.Advance(p, r))
	check.Near(t, "the growth of the scale", num.Sum(r.Scale[0][950:])/num.Sum(calm.Scale[0][950:]), 5, 1.5)
}

func TestSimulatedBurstsAreNoWilderThanTheData(t *testing.T) {
	x, random := make([]float64, 6000), num.Random(1, 0)
	for i := range x { // rest and work, as in a muscle
		x[i] = random.NormFloat64() * math.Pow(30, float64(i/150%2))
	}
	p, seen := run(t, volatility{}, [][]float64{x})
	residuals := floats.DivTo(make([]float64, len(x)), x, seen.Scale[0])
	var peaks []float64
	for range 9 {
		random.Shuffle(len(x), func(a, b int) { residuals[a], residuals[b] = residuals[b], residuals[a] })
		peaks = append(peaks, slices.Max(simulate(t, volatility{}, p, residuals).Scale[0]))
	}
	ratio := num.Median(peaks) / slices.Max(seen.Scale[0])
	check.Near(t, "the log of the largest scale over the data's", math.Log(ratio), 0, 0.5)
}

func TestOneJumpCannotBlowTheScaleUp(t *testing.T) {
	x := stormy(1001, 1)
	x[999] = -1e6
	_, r := run(t, volatility{}, [][]float64{x})
	if growth := r.Scale[0][1000] / r.Scale[0][999]; !(growth > 1.1 && growth < 5) {
		t.Errorf("the scale grows %v times", growth)
	}
}

// The first row's errors are −2 and 0, so with ν = 4, u is 1.5 and −1, and v is 2.5 and 0.
func TestParamsOfVersion1FollowTheRecursion(t *testing.T) {
	rates := []float64{
		dof: 4, slowOwn: 0.1, slowCommon: 0.04, fastOwn: 0.2, fastSign: 0.02, commonScore: 0.4, commonSign: 0.08,
	}
	plain := []float64{0, 0, 1, 1e-3, 1, 0}
	x := 2 * (0.1*1.5 + 0.04*0.25 + 0.2*1.5 + 0.02*2.5 + 0.4*0.25 + 0.08*1.25)
	leaning := x + 0.1*2.5
	for want, p := range map[float64]sdk.Params{
		x: slices.Concat(rates, plain, []float64{0, 2}, plain, []float64{0, 1}),
		leaning / (1 + 0.5*leaning): slices.Concat([]float64{-1}, rates,
			plain, []float64{0, 2, 0.1, 0.5}, plain, []float64{0, 1, 0, 0}),
	} {
		p = check.Must(volatility{}.Migrate("1", p))
		r := &sdk.Run{
			States: [][]float64{check.Must(volatility{}.Start(p))}, X: [][]float64{{-2, 0}, {0, 0}},
			Mean: num.Columns(2, 2), Scale: num.Columns(2, 2),
		}
		check.NoError(t, volatility{}.Advance(p, r))
		check.Near(t, "the second log scale", math.Log(r.Scale[0][1]), want, 1e-12)
	}
}

// stormy returns a series whose log scale is a slow autoregression.
func stormy(rows int, seed uint64) []float64 {
	x, random, storm := make([]float64, rows), num.Random(seed, 0), 0.0
	for i := range x {
		storm = 0.98*storm + 0.1*random.NormFloat64()
		x[i] = math.Exp(storm) * random.NormFloat64()
	}
	return x
}
