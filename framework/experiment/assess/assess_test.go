package assess

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestATrueNullIsRejectedOneTimeInTwenty(t *testing.T) {
	const trials = 1000
	for _, memory := range []float64{0, 0.9} {
		rejected := 0.0
		for _, differences := range synth.Independent(trials, memory).Sample(1500, 1).Columns {
			var sums []float64
			for block := range slices.Chunk(differences, 3) {
				sums = append(sums, num.Sum(block))
			}
			if e := NewEstimate(sums, slices.Repeat([]float64{3}, 500)); (e.P < 0.05) != (e.Low > 0 || e.High < 0) {
				t.Fatalf("the interval and the test disagree: %v", e)
			} else if e.P < 0.05 {
				rejected++
			}
		}
		t.Logf("autocorrelation %v: %.1f%% rejected", memory, 100*rejected/trials)
		check.Near(t, "rejections", rejected/trials, 0.05, 0.025)
	}
}

func TestAConstantDifferenceIsCertain(t *testing.T) {
	sizes := slices.Repeat([]float64{4}, 50)
	check.Near(t, "p of a constant lead", NewEstimate(slices.Repeat([]float64{2}, 50), sizes).P, 0, 0)
	check.Near(t, "p of no lead", NewEstimate(make([]float64, 50), sizes).P, 1, 0)
	check.Near(t, "p of one block", NewEstimate([]float64{2}, sizes[:1]).P, 1, 0)
}

func TestTheChanceBandHoldsAroundPeriodicEvents(t *testing.T) {
	const rows, period, trials = 4000, 50, 60 // 40 even shifts would all be whole periods
	set := synth.Independent(trials, 0.7).Sample(rows, 1)
	for row := period / 2; row < rows; row += period {
		set.Events = append(set.Events, dataset.Event{Row: row})
	}
	distances := NewDistances(set, 10)
	outside, width := 0.0, 0.0
	for _, gains := range set.Columns {
		for _, p := range distances.curve(num.Indices(rows), gains).Points(0) {
			if p.Gain < p.Low || p.Gain > p.High {
				outside++
			}
			width += p.High - p.Low
		}
	}
	check.Near(t, "share outside the band", outside/(21*trials), 0.05, 0.03)
	// The range of 39 normal draws is 4.3 deviations, and a mean of 80 has the deviation 1/√(80·0.51).
	check.Near(t, "width of the band", width/(21*trials), 0.67, 0.07)

	gains := set.Columns[0]
	for _, e := range set.Events {
		gains[e.Row+2] += 2
	}
	if p := distances.curve(num.Indices(rows), gains).Points(0)[12]; p.High > p.Gain/2 {
		t.Errorf("the response is in its own chance band: %+v", p)
	}
}

func TestTransientsAndTheCurveAroundThem(t *testing.T) {
	set := synth.Independent(1, 0).Sample(3000, 1)
	want := []int{410, 1190, 1750, 2620}
	gains := make([]float64, 3000)
	for _, row := range want {
		set.Columns[0][row] += 30
		gains[row+2] = 8
	}
	set = set.Take(dataset.Span{End: 2621}, dataset.Span{Start: 2621, End: 3000})
	set.Events = Transients(set, []bool{true}, 1, 10, 5)
	if !slices.EqualFunc(set.Events, want, func(e dataset.Event, row int) bool { return e.Row == row }) {
		t.Fatalf("events %v, want at %v", set.Events, want)
	}
	// The last event is the last row of its sequence, so nothing follows it.
	for _, p := range NewDistances(set, 10).curve(num.Indices(3000), gains).Points(4) {
		if rows := 4 - min(max(p.Steps, 0), 1); p.Rows != rows || (p.Gain > p.High) != (p.Steps == 2) ||
			p.Steps == 2 && (p.Gain != 8 || p.Seconds != 0.5) {
			t.Errorf("wrong point %+v", p)
		}
	}
}

// The values are those of scipy.stats.ttest_1samp([4, 0.1, -0.1, 0.2], 0).
func TestOneUnitOfFourProvesNothing(t *testing.T) {
	var byUnits, byRows Part
	for k, gain := range []float32{4, 0.1, -0.1, 0.2} {
		a := &Assessment{Steps: 200, Blocks: slices.Repeat([]float32{gain}, 200)}
		byUnits.Add(fmt.Sprint("subject ", k), a)
		byRows.Add("", a)
	}
	e := byUnits.Estimate()
	check.Near(t, "mean", e.Mean, byRows.Estimate().Mean, 1e-9)
	check.Near(t, "p", e.P, 0.364735, 1e-5)
	check.Near(t, "the interval's end", e.High, 4.185692, 1e-5)
	check.Near(t, "the first unit", byUnits.ByUnit()[0], 4, 1e-9)
}
