package assess

import (
	"slices"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/synth"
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
