package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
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
		mean, deviation := num.MeanDeviation(check.Must(p.Peek(5000, 1, 1))[0])
		check.Near(t, process+": mean", mean, 0.8*1.9, 0.15)
		check.Near(t, process+": deviation", deviation, math.Sqrt(1+0.64/2), 0.07)
	}
}

func TestTailProbabilitiesHoldTheirLevelWhenCellsBurstTogether(t *testing.T) {
	set, random := synth.Independent(6, 0).Sample(24000, 1), num.Random(2, 0)
	for i := range set.Rows() {
		burst := math.Exp(0.7 * random.NormFloat64())
		for _, column := range set.Columns {
			column[i] *= burst
		}
	}
	m := check.Must(dcbn.Fit(t.Context(), set.Take(dataset.Span{End: 4000}), dcbn.Config{Process: choice("gaussian")}))
	held := set.Take(dataset.Span{Start: 4000, End: 24000})
	scores := check.Must(m.Diagnose(t.Context(), held, 0))
	for level, tolerance := range map[float64]float64{0.001: 0.001, 0.01: 0.004, 0.5: 0.03} {
		share := 0.0
		for row := range held.Rows() {
			if scores.TailProbability(row) < level {
				share++
			}
		}
		check.Near(t, "share of rows", share/20000, level, tolerance)
	}
}

// Under a filter that predicts 0.9 of the last value, a gap has the mean 0.9·(before + after)/1.81.
func TestAGuessUsesTheValueAfterAGapThroughTheFilter(t *testing.T) {
	set := synth.Independent(1, 0.9).Sample(5000, 1)
	config := dcbn.Config{Plain: true, Marginals: dcbn.Marginal("normal"), Filters: []dcbn.Choice{choice("garch")}}
	config.Filters[0] = config.Filters[0].Set("order", 1)
	m := check.Must(dcbn.Fit(t.Context(), set, config))
	copy(set.Columns[0][1000:], []float64{1, math.NaN(), 4})
	g := check.Must(m.Guess(t.Context(), set, model.Guessing{Quantiles: []float64{0.8413}}))[0]
	check.Near(t, "mean", g.Mean, 0.9*5/1.81, 0.15)
	check.Near(t, "deviation", g.Quantiles[0]-g.Mean, math.Sqrt(1/1.81), 0.08)
}

func TestAnyPatternOfGapsGetsSaneGuesses(t *testing.T) {
	whole := synth.Sparse(3, 1).Sample(400, 1)
	for i := range whole.Rows() {
		whole.Columns[0][i] += float64(i) / 10
		whole.Columns[1][i] = math.Round(max(4+whole.Columns[1][i]+3*math.Sin(2*math.Pi*float64(i)/12), 0))
	}
	for k, config := range []dcbn.Config{
		{}, {Lags: []int{2, 4}}, {Exogenous: []string{"v0002"}}, {Process: choice("student"), Season: choice("none")},
	} {
		m, random := check.Must(dcbn.Fit(t.Context(), whole, config)), num.Random(1, k)
		for _, rows := range []int{1, 2, 5, 60, 400} {
			set := synth.Hide(whole.Take(dataset.Span{End: rows}), 0.2, 1)
			num.Fill(set.Columns[0][:random.IntN(rows)/2], math.NaN())
			num.Fill(set.Columns[1+k%2][random.IntN(rows):], math.NaN())
			ask := model.Guessing{Quantiles: []float64{0.05, 0.95}, Draws: 1}
			for _, g := range check.Must(m.Guess(t.Context(), set, ask)) {
				v := m.Variables[g.Variable]
				near := func(x, deviations float64) bool { return math.Abs(x-v.Mean) < deviations*v.Deviation }
				if !(g.Quantiles[0] <= g.Quantiles[1] && near(g.Mean, 5) && near(g.Quantiles[1], 10) && near(g.Draws[0], 30)) {
					t.Fatalf("model %d, %d rows: got %+v", k, rows, g)
				}
			}
		}
	}
}

// withCommonShock returns autoregressions whose noises share one part of the same size.
func withCommonShock(variables, rows int, memory float64, shock func() float64) *dataset.Set {
	set := synth.Independent(variables, memory).Sample(rows, 1)
	common := 0.0
	for i := range rows {
		common = memory*common + shock()
		for _, column := range set.Columns {
			column[i] += common
		}
	}
	return set
}

// The others tell the factor, so a lone gap has the variance 1/(1 + memory²).
func TestGapsAmongManySeriesAreFilledNearlyAsWellAsCanBe(t *testing.T) {
	const memory = 0.6
	whole := withCommonShock(300, 600, memory, num.Random(2, 0).NormFloat64)
	m := check.Must(dcbn.Fit(t.Context(), whole, dcbn.Config{}))
	whole = check.Must(m.Prepare(whole))
	var misses []float64
	for _, g := range check.Must(m.Guess(t.Context(), synth.Hide(whole, 0.02, 1), model.Guessing{})) {
		misses = append(misses, g.Mean-whole.Columns[g.Variable][g.Row])
	}
	_, deviation := num.MeanDeviation(misses)
	check.Near(t, "the error over the least", deviation*math.Hypot(1, memory), 1.02, 0.04)
}

func TestAGapInACrashFallsAsFarAsTheOtherAssets(t *testing.T) {
	const variables, crash, fall = 80, 700, -14.0
	random := num.Random(2, 0)
	shock := func() float64 { return random.NormFloat64() * math.Sqrt(random.ExpFloat64()) }
	set := withCommonShock(variables, 1000, 0, shock)
	set.Options.Returns = "percent"
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	set = synth.Hide(check.Must(m.Prepare(set)), 0.03, 1)
	for j, column := range set.Columns {
		if column[crash] = fall + random.NormFloat64(); j%8 == 0 {
			column[crash] = math.NaN()
		}
	}
	guesses := check.Must(m.Guess(t.Context(), set, model.Guessing{Quantiles: []float64{0.5}}))
	guesses = slices.DeleteFunc(guesses, func(g model.Guess) bool { return g.Row != crash })
	if len(guesses) != variables/8 {
		t.Fatalf("%d guesses", len(guesses))
	}
	for _, g := range guesses {
		check.Near(t, "the median", g.Quantiles[0], fall, 5)
	}
}
