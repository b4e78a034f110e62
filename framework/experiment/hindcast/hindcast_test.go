package hindcast_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func judge(t *testing.T, trial *hindcast.Trial, title string, f hindcast.Forecaster) hindcast.Entry {
	scores := check.Must(trial.Judge(t.Context(), f, slices.Values(trial.Stints()[0].Origins)))
	return hindcast.Entry{Title: title, Scores: scores}
}

func fitted(t *testing.T, trial *hindcast.Trial, config dcbn.Config) hindcast.Forecaster {
	config.Marginals, config.Plain = dcbn.Marginal("normal"), true
	return trial.Model(check.Must(dcbn.Fit(t.Context(), trial.Training(trial.Stints()[0]), config)))
}

// The true forecast of a normal has the expected pinball loss σ·φ(z) at the quantile z.
func TestTheScoresOfAnAutoregressionAreThoseOfTheory(t *testing.T) {
	const memory, level = 0.7, 100
	set := synth.Independent(4, memory).Sample(3000, 1)
	for _, x := range set.Columns {
		for row := range x {
			x[row] += level
		}
	}
	trial := check.Must(hindcast.NewTrial(set, hindcast.Options{
		Steps: 4, Origins: 400, Every: 4, Refit: 400, Samples: 200,
	}))
	trial.Season = trial.Period()
	entries := []hindcast.Entry{judge(t, trial, "naive", trial.Naive()),
		judge(t, trial, "true", fitted(t, trial, dcbn.Config{}))}
	o := trial.Rank(entries)
	best, naive := o.Models[0], o.Models[1]
	if best.Title != "true" || o.Season != 1 || naive.Behind.P > 1e-3 {
		t.Errorf("%s won, the season is %d, and the other is behind by %+v", best.Title, o.Season, naive.Behind)
	}
	unit := 0.0
	for k := 1.0; k <= 19; k++ {
		unit += 2 * math.Exp(num.LogNormal(num.Quantile(k/20))) / 19
	}
	for step, a := range best.ByStep {
		want := unit * math.Sqrt((1-math.Pow(memory, 2*float64(step+1)))/(1-memory*memory))
		check.Near(t, "CRPS of a step", level**a.CRPS, want, 0.06*want)
	}
	// The error of one step has the deviation 1, and a change √(2/(1 + memory)).
	check.Near(t, "MASE of the first step", *best.ByStep[0].MASE, math.Sqrt((1+memory)/2), 0.04)
	check.Near(t, "MASE of the naive first step", *naive.ByStep[0].MASE, 1, 0.05)
	check.Near(t, "coverage", *best.Coverage, 0.9, 0.02)
	check.Near(t, "CRPS of the total of four independent series", *best.TotalCRPS / *best.CRPS, 0.5, 0.04)
	check.Near(t, "the paired difference", naive.Behind.Mean, *naive.CRPS-*best.CRPS, 1e-12)
	check.Near(t, "coverage of the naive first step", *naive.ByStep[0].Coverage, 0.9, 0.03)
}

func TestTheNaiveIntervalsOfARandomWalkHoldAtEveryStep(t *testing.T) {
	options := hindcast.Options{Steps: 5, Origins: 40, Every: 5, Refit: 40, Season: 1, Samples: 400}
	trial := check.Must(hindcast.NewTrial(synth.Independent(10, 1).Sample(400, 1), options))
	for _, step := range hindcast.Merge(judge(t, trial, "", trial.Naive()).Scores).ByStep {
		check.Near(t, "coverage", step.Covered/step.Cells, 0.9, 0.05)
	}
}

// panel has a cycle of 5 steps in two recordings, of 60 and 40 rows.
func panel() *dataset.Set {
	x := make([]float64, 100)
	for row := range x {
		x[row] = float64(10*(row%5) + 1000*(row/60))
	}
	set := dataset.New([]string{"x"}, [][]float64{x})
	set.Sequences = []dataset.Sequence{{Name: "a", End: 60}, {Name: "b", Start: 60, End: 100}}
	return set
}

func TestAPanelIsForecastFromItsOwnPastAlone(t *testing.T) {
	set := panel()
	set.Columns[0][48], set.Columns[0][98] = math.NaN(), math.NaN()
	trial := check.Must(hindcast.NewTrial(set, hindcast.Options{Steps: 7, Origins: 2, Every: 3, Refit: 2, Samples: 10}))
	trial.Season = trial.Period()
	var pasts []dataset.Span
	naive := trial.Naive()
	entry := judge(t, trial, "naive", func(ctx context.Context, past dataset.Span) ([][]float64, error) {
		pasts = append(pasts, past)
		return naive(ctx, past)
	})
	want := []dataset.Span{{End: 50}, {Start: 60, End: 90}, {End: 53}, {Start: 60, End: 93}}
	if rows := trial.Training(trial.Stints()[0]).Rows(); !slices.Equal(pasts, want) || rows != 80 {
		t.Errorf("forecast from %v, after training on %d rows", pasts, rows)
	}
	all := hindcast.Merge(entry.Scores).BySeries[0]
	if all.Loss != 0 || all.Cells != 27 {
		t.Errorf("an exact cycle of period %d gives %+v", trial.Season, all)
	}
	fan := trial.Rank([]hindcast.Entry{entry}).Fans[0]
	last := fan.Forecasts[len(fan.Forecasts)-1]
	if fan.Times[last.Start] != "54" || last.Quantiles[2][0] != *fan.Actual[last.Start] {
		t.Errorf("the last fan starts at %s with %v", fan.Times[last.Start], last.Quantiles[2])
	}
}

func TestPricesAreJudgedAsPrices(t *testing.T) {
	set := synth.Independent(1, 1).Sample(600, 1)
	for row, x := range set.Columns[0] {
		set.Columns[0][row] = 50 * math.Exp(x/100)
	}
	set.Options.Prepare = []string{"log_returns"}
	options := hindcast.Options{Steps: 5, Origins: 40, Every: 5, Refit: 40, Season: 1, Samples: 200}
	trial := check.Must(hindcast.NewTrial(check.Must(set.Prepared()), options))
	ours := hindcast.Merge(judge(t, trial, "", fitted(t, trial, dcbn.Config{})).Scores)
	walk := hindcast.Merge(judge(t, trial, "", trial.Naive()).Scores)
	check.Near(t, "loss over a random walk's", ours.Loss()/walk.Loss(), 1, 0.1)
}

func TestAnExogenousFutureIsGiven(t *testing.T) {
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 10}}}.Sample(600, 1)
	exogenous := set.Names[:1]
	options := hindcast.Options{Steps: 3, Origins: 30, Every: 3, Refit: 30, Samples: 100, Exogenous: exogenous}
	trial := check.Must(hindcast.NewTrial(set, options))
	all := hindcast.Merge(judge(t, trial, "", fitted(t, trial, dcbn.Config{Exogenous: exogenous})).Scores)
	check.Near(t, "mean loss, of the noise alone", all.Loss()/90, 0.59, 0.15)
}

// A line that rises by 1 a row changes by 4 over the period, and the naive forecast of steps 1 to 6 misses by 4, 4, 4,
// 4, 8 and 8. The last rows hold nothing to forecast, and a constant has no scale.
func TestMASEIsScaledByThePastChangesOverAPeriod(t *testing.T) {
	line := make([]float64, 40)
	for row := range line {
		line[row] = float64(row)
	}
	blank := slices.Repeat([]float64{math.NaN()}, 6)
	set := dataset.New([]string{"line", "flat"},
		[][]float64{append(line, blank...), append(slices.Repeat([]float64{3}, 40), blank...)})
	trial := check.Must(hindcast.NewTrial(set, hindcast.Options{Steps: 6, Season: 4, Samples: 40000}))
	o := trial.Rank([]hindcast.Entry{judge(t, trial, "", trial.Naive())})
	check.Near(t, "MASE", *o.Models[0].MASE, 32.0/6/4, 0.02)
	if o.Origins[0] != "35" || o.Models[0].BySeries[1].MASE != nil {
		t.Errorf("from %v, the series have %+v", o.Origins, o.Models[0].BySeries)
	}
}
