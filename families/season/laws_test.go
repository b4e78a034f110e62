package season

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// store returns 36 months of a recording whose season, growth and size are its own.
func store(seed uint64, k int) sdk.Sequence {
	q := sequence(0, generate(36, 100*seed+uint64(k), func(t, z float64) float64 {
		return math.Pow(1.5, float64(k)) * math.Exp(0.3*wave(t+float64(k), 12)+0.004*float64(k%3)*t+0.02*z)
	}))
	q.Recording = fmt.Sprint("s", k)
	return q
}

func stores(seed uint64) (all []sdk.Sequence) {
	for k := range 12 {
		all = append(all, store(seed, k))
	}
	return all
}

// fan returns the mean and the deviation of a recording's forecast, six steps on.
func fan(t *testing.T, a sdk.Adapted, q sdk.Sequence) (mean, deviation float64) {
	t.Helper()
	return num.MeanDeviation(forecast(t, a, follow(t, a, q), []float64{-1.25, 1.25}, 6, 400)[5])
}

func TestEditingAnotherSeriesOfAPanelHardlyMovesAForecast(t *testing.T) {
	for seed := range uint64(4) {
		clean := stores(seed)
		mean, deviation := fan(t, adapt(t, training(monthly, clean...)), clean[0])
		check.Near(t, "the forecast", mean, math.Exp(0.3*wave(41, 12)), 0.05)
		for name, edit := range map[string]func(x []float64){
			"a refund":      func(x []float64) { x[5] = -1 },
			"a typo":        func(x []float64) { x[20] *= 1000 },
			"a late launch": func(x []float64) { clear(x[:15]) },
			"a walk":        func(x []float64) { copy(x, autoregression(36, seed, 1, 0)) },
		} {
			edited := stores(seed)
			edit(edited[1].X[0])
			gotMean, gotDeviation := fan(t, adapt(t, training(monthly, edited...)), edited[0])
			check.Near(t, name+": mean", gotMean, mean, 0.2*deviation)
			check.Near(t, name+": deviation", gotDeviation/deviation, 1, 0.15)
		}
	}
}

func TestLongAndWideFormsAgree(t *testing.T) {
	long := stores(1)
	var columns [][]float64
	for k := range long {
		num.Fill(long[k].X[0][:k], math.NaN())
		columns = append(columns, long[k].X[0])
	}
	wide := sequence(0, columns...)
	inColumns := follow(t, adapt(t, training(monthly, wide)), wide)
	a := adapt(t, training(monthly, long...))
	for k, q := range long {
		r := follow(t, a, q)
		check.Near(t, q.Recording, r.Mean[0][35]/inColumns.Mean[k][35], 1, 1e-4)
		check.Near(t, q.Recording, r.Scale[0][35]/inColumns.Scale[k][35], 1, 1e-4)
	}
}

func TestANewRecordingLearnsItsOwnLevelAndSeason(t *testing.T) {
	mean, deviation := fan(t, adapt(t, training(monthly, stores(1)...)), store(1, 30))
	check.Near(t, "mean", mean/math.Pow(1.5, 30), math.Exp(0.3*wave(71, 12)), 0.12)
	check.Near(t, "deviation", deviation/mean, 0.1, 0.09)
}

// Nothing in a value says whether the rows are the training rows.
func TestANudgedValueHardlyMovesThePredictions(t *testing.T) {
	x := generate(192, 1, load)
	a := adapt(t, training(hourly, sequence(0, x)))
	want := follow(t, a, sequence(0, x))
	nudged := slices.Clone(x)
	nudged[0] += 1e-6
	for i, mean := range follow(t, a, sequence(0, nudged)).Mean[0] {
		check.Near(t, "mean", mean, want.Mean[0][i], 1e-5)
	}
}

func TestARandomWalkWidensAsTheRootOfTheHorizon(t *testing.T) {
	x := autoregression(2000, 1, 1, 0)
	a, q := adapt(t, training(daily, sequence(0, x))), sequence(0, x)
	paths := forecast(t, a, follow(t, a, q), taught(t, a, q), 1600, 200)
	for _, h := range []int{100, 1600} {
		mean, deviation := num.MeanDeviation(paths[h-1])
		check.Near(t, "deviation", deviation/math.Sqrt(float64(h)), 1.05, 0.2)
		check.Near(t, "mean", mean, x[len(x)-1], deviation/4)
	}
}

func TestAGrowingIndexKeepsGrowing(t *testing.T) {
	const rows, steps, seeds, drift, volatility = 240, 360, 9, 0.007, 0.045
	var coverages []float64
	for seed := range uint64(seeds) {
		walk := autoregression(rows, seed, 1, 0)
		x := generate(rows, 0, func(t, _ float64) float64 { return 100 * math.Exp(drift*t+volatility*walk[int(t)]) })
		a, q := adapt(t, training(monthly, sequence(0, x))), sequence(0, x)
		ends := forecast(t, a, follow(t, a, q), taught(t, a, q), steps, 200)[steps-1]
		below := func(rank int) float64 {
			end := max(num.Ranked(ends, rank), 1e-9)
			return num.Phi((math.Log(end/x[rows-1]) - drift*steps) / (volatility * math.Sqrt(steps)))
		}
		coverages = append(coverages, below(189)-below(10))
	}
	if coverage := num.Median(coverages); coverage < 0.75 {
		t.Errorf("the 90%% interval covers %.2f at thirty years", coverage)
	}
}

// A river's logarithm has a season, a long memory and skewed errors.
func TestWhatIsStationaryStaysSo(t *testing.T) {
	const rows = 3000
	flood := 0.0
	x := generate(rows, 1, func(t, z float64) float64 {
		flood = 0.93*flood + 0.15*(math.Exp(0.8*z)-1.38)
		return 5 * math.Exp(0.7*wave(t, 365.25)+flood)
	})
	a, q := adapt(t, training(daily, sequence(0, x))), sequence(0, x)
	last := slices.Concat(forecast(t, a, follow(t, a, q), taught(t, a, q), 4*rows, 4)[3*rows:]...)
	check.Near(t, "median", num.Median(last)/num.Median(x), 1, 0.3)
	if highest := slices.Max(last); highest > 3*slices.Max(x) {
		t.Errorf("the highest flow is %v, and was %v", highest, slices.Max(x))
	}
}

// Holt's damped trend moves the value h rows later by α(1 + β(1 + φ + … + φʰ⁻¹)), as the slope enters the level.
func TestTheResponseIsThatOfADampedTrend(t *testing.T) {
	const alpha, beta, phi = 0.5, 0.4, 0.9
	s := series{loose: true}
	s.rates[levelGain], s.rates[slopeGain], s.rates[damping] = alpha, beta, phi
	s.derive(true)
	for h, move := range s.impulse(30)[1:] {
		check.Near(t, "move", move, alpha*(1+beta*(1-math.Pow(phi, float64(h+1)))/(1-phi)), 1e-12)
	}
}

// Whatever the rates, an error's effect must stay bounded.
func TestNoRatesAreExplosive(t *testing.T) {
	const steps = 6000
	random := num.Random(1, 0)
	for range 200 {
		var at logits
		for k := range at {
			at[k] = 4 * random.NormFloat64()
		}
		s := series{rates: at.rates(), loose: true, first: table{period: float64(2 + random.IntN(12))}}
		s.derive(true)
		moves := s.impulse(steps)
		early, late := num.Dot(moves[:steps/2], moves), num.Dot(moves[steps/2:], moves[steps/2:])
		if !(late < 20*early) {
			t.Fatalf("the response grows from %g to %g under %.3f", early, late, s.rates)
		}
	}
}

func TestIntervalsOfShortSeriesCover(t *testing.T) {
	const rows, steps, seeds = 36, 6, 60
	for name, kind := range map[string]func(seed uint64) []float64{
		"a walk": func(seed uint64) []float64 { return autoregression(rows+steps, seed, 1, 0) },
		"an S": func(seed uint64) []float64 {
			return generate(rows+steps, seed, func(t, z float64) float64 { return 100/(1+math.Exp((24-t)/3.6)) + z })
		},
		"a seasonal line": func(seed uint64) []float64 {
			return generate(rows+steps, seed, func(t, z float64) float64 { return t + 5*wave(t, 12) + z })
		},
	} {
		var inside, all float64
		for seed := range uint64(seeds) {
			x := kind(seed)
			q := sequence(0, x[:rows])
			a := adapt(t, training(monthly, q))
			if a.Variables == nil {
				continue
			}
			for h, draws := range forecast(t, a, follow(t, a, q), taught(t, a, q), steps, 200) {
				if all++; num.Ranked(draws, 10) <= x[rows+h] && x[rows+h] <= num.Ranked(draws, 189) {
					inside++
				}
			}
		}
		check.Near(t, name, inside/all, 0.9, 0.08)
	}
}
