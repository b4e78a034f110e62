package model_test

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/synth"
)

func TestGapsLeaveTheFittedCoefficientsAsTheyWere(t *testing.T) {
	edges := []synth.Edge{{Lag: 1, Weight: 0.6}, {Lag: 12, Weight: 0.3}, {To: 1, Weight: 1}}
	whole := synth.Process{Variables: 2, Edges: edges}.Sample(6000, 1)
	gappy := synth.Hide(whole, 0.2, 1)
	for row := 100; row < 5800; row += 400 {
		num.Fill(gappy.Columns[0][row:row+60], math.NaN())
		num.Fill(gappy.Columns[1][row+30:row+90], math.NaN())
	}
	config := dcbn.Config{Plain: true, Marginals: dcbn.Marginal("normal"), Process: choice("gaussian"), Lags: []int{1, 12}}
	want, _ := check.Must(dcbn.Fit(t.Context(), whole, config)).Linear()
	got, _ := check.Must(dcbn.Fit(t.Context(), gappy, config)).Linear()
	for k, n := range want.Transition {
		check.Near(t, "deviation", got.Transition[k].Deviation, n.Deviation, 0.02)
		for i, weight := range n.Weights {
			check.Near(t, "weight", got.Transition[k].Weights[i], weight, 0.05)
		}
	}
}

// Summed over the values that a gap could hold, the probability of a row is that with the gap.
func TestAGapBesideTiesIsIntegratedOut(t *testing.T) {
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 1}}}.Sample(3000, 1)
	for i, x := range set.Columns[0] {
		set.Columns[0][i] = math.Round(x)
		set.Columns[1][i] = max(set.Columns[1][i], 0)
	}
	for _, process := range []string{"gaussian", "student"} {
		m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Process: choice(process)}))
		for _, b := range []float64{0, 2} {
			probability := func(a float64) float64 {
				rows := dataset.New(set.Names, [][]float64{{0, a, 0}, {0.5, b, 0.5}})
				return math.Exp2(check.Must(m.Score(t.Context(), rows)).Bits[1])
			}
			sum := 0.0
			for a := -5.0; a <= 5; a++ {
				sum += probability(a)
			}
			check.Near(t, process, probability(math.NaN())/sum, 1, 0.1)
		}
	}
}

// a(t) = 0.8·a(t−1) + noise, and b(t) = a(t) + noise. With a's last value missing, it has
// the mean (0.8·a(t−1) + b(t))/2 and the variance 1/2.
func TestPathsAfterAGapHoldItsPosterior(t *testing.T) {
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{Lag: 1, Weight: 0.8}, {To: 1, Weight: 1}}}.Sample(10000, 1)
	for _, process := range []string{"gaussian", "student"} {
		config := dcbn.Config{Plain: true, Marginals: dcbn.Marginal("normal"), Process: choice(process)}
		m := check.Must(dcbn.Fit(t.Context(), set, config))
		p := check.Must(m.Start(1, num.Random(1, 0)).Follow(t.Context(), [][]float64{{0, 1, math.NaN()}, {0, 1, 3}}))
		mean, deviation := num.MeanDeviation(check.Must(p.Peek(5000))[0])
		check.Near(t, process+": mean", mean, 0.8*1.9, 0.15)
		check.Near(t, process+": deviation", deviation, math.Sqrt(1+0.64/2), 0.07)
	}
}
