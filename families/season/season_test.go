package season

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// load has a daily and a weekly season, and noise of deviation 1.
func load(t, z float64) float64 {
	return -50 + 10*wave(t, 24) + 3*wave(t, 8) - 5*math.Floor(math.Mod(t, 168)/120) + z
}

func TestSeasonsKeepTheirPhase(t *testing.T) {
	x := generate(4000, 1, load)
	a := adapt(t, training(hourly, sequence(0, x[:1500]), sequence(2005, x[2005:])),
		"a daily season in a", "a weekly season in a")
	fold := follow(t, a, sequence(1500, x[1500:2005]))
	check.Near(t, "error in a held-out fold's first day", rootMeanSquare(fold, 0, 24), 1.05, 0.35)
	check.Near(t, "error in all of it", rootMeanSquare(fold, 0, 505), 1.05, 0.12)

	var holes sdk.Sequence
	holes.X = make([][]float64, 1)
	for i := 1500; i < 2005; i += 1 + i%3 + 30*(i%97/96) {
		holes.X[0], holes.Steps = append(holes.X[0], x[i]), append(holes.Steps, float64(i))
	}
	num.Fill(holes.X[0][40:70], math.NaN())
	check.Near(t, "error over jumps and gaps", rootMeanSquare(follow(t, a, holes), 0, len(holes.Steps)), 1.05, 0.15)
}

func TestAnUndatedRecordingLearnsItsPhase(t *testing.T) {
	x := generate(900, 1, func(t, z float64) float64 { return 10*wave(t, 12) + z })
	a := adapt(t, training(nil, sequence(0, x[:600])), "a season of 12 steps in a")
	r := follow(t, a, sequence(0, x[605:]))
	check.Near(t, "error", rootMeanSquare(r, 48, r.Rows()), 1.1, 0.15)
}

func TestARandomWalkGoesOnFromItsLastValue(t *testing.T) {
	const rows, steps, seeds = 300, 25, 8
	var drift, spread float64
	for seed := range uint64(seeds) {
		x := autoregression(2*rows, seed, 1, 0)
		for i := range x[rows:] {
			x[rows+i] += 0.3 * float64(min(i, rows/2)) // far beyond the training range
		}
		mean, deviation := outlook(t, daily, x[:rows], x, steps)
		drift += math.Pow(mean-x[len(x)-1], 2) / seeds
		spread += deviation / seeds
	}
	check.Near(t, "distance from the last value", math.Sqrt(drift), 0, 1)
	check.Near(t, "deviation", spread, math.Sqrt(steps), 0.6)
}

func TestTrendsGoOn(t *testing.T) {
	line := generate(200, 1, func(t, z float64) float64 { return 2*t - 100 + 3*z })
	mean, deviation := outlook(t, nil, line, line, 20)
	check.Near(t, "a line's mean", mean, 2*219-100, 2.5)
	check.Near(t, "a line's deviation", deviation, 3.2, 0.7)

	a := adapt(t, training(daily, sequence(0, line)), "a trend in a")
	check.Near(t, "the first row of later data", follow(t, a, sequence(500, []float64{900})).Mean[0][0], 900, 15)

	growth := func(t, z float64) float64 { return 100 * math.Exp(0.02*t+0.3*wave(t, 12)+0.02*z) }
	x := generate(144, 1, growth)
	mean, deviation = outlook(t, monthly, x, x, 16)
	check.Near(t, "a growing season's peak", mean/growth(159, 0), 1, 0.04)
	check.Near(t, "its deviation", deviation/mean, 0.025, 0.01)
}

func TestASteadySeriesKeepsItsPast(t *testing.T) {
	x := autoregression(1500, 1, 0.7, 0)
	floats.Add(x, generate(1500, 1, func(t, _ float64) float64 { return 5 * wave(t, 365.25) }))
	u := residuals(follow(t, adapt(t, training(daily, sequence(0, x)), "a yearly season in a"), sequence(0, x)))
	check.Near(t, "autocorrelation", num.Dot(u[1:], u[:len(u)-1])/num.Dot(u, u), 0.7, 0.05)
}

func TestScaleFollowsTheSeason(t *testing.T) {
	x := generate(2400, 1, func(t, z float64) float64 { return 5*wave(t, 24) + z*math.Exp(wave(t, 24)) })
	r := follow(t, adapt(t, training(hourly, sequence(0, x))), sequence(0, x))
	mean := func(phase int) float64 { return num.Sum(num.Thin(r.Scale, 240+phase, 24)[0]) }
	check.Near(t, "log ratio of the scales", math.Log(mean(6)/mean(18)), 2, 0.4)
}

func TestShortSeriesBorrowTheirSeason(t *testing.T) {
	const rows, series = 48, 40
	profile := func(t float64) float64 { return 0.07 * (wave(t, 12) + wave(t, 3)) }
	var x [][]float64
	for j := range uint64(series) {
		x = append(x, generate(rows+12, j, func(t, z float64) float64 { return float64(10+j) * (1 + profile(t) + 0.1*z) }))
	}
	a := adapt(t, training(monthly, sequence(0, num.Rows(x, 0, rows)...)), "a yearly season in 40 of 40 columns")
	r, squares := follow(t, a, sequence(0, x...)), 0.0
	for j := range x {
		for i := rows; i < rows+12; i++ {
			squares += math.Pow(r.Mean[j][i]/float64(10+j)-1-profile(float64(i)), 2) / (12 * series)
		}
	}
	// Four cycles of its own would leave each series an error of 0.05, and no season at all one of 0.07.
	check.Near(t, "error of the mean", math.Sqrt(squares), 0, 0.04)
}

func TestNightIsZero(t *testing.T) {
	x := generate(1440, 1, func(t, z float64) float64 { return max(wave(t, 24)-0.1, 0) * 10 * math.Exp(z/4) })
	a := adapt(t, training(hourly, sequence(0, x)))
	r := follow(t, a, sequence(1440, x[:48]))
	for i := range r.Rows() {
		if scales := r.Mean[0][i] / r.Scale[0][i]; (x[i] == 0) != (scales < -20) {
			t.Errorf("hour %d holds %v, and its mean is %v scales", i, x[i], scales)
		}
	}
	for day := range 20 { // the sun begins to rise at an hour that was always dark
		x[24*day] = 3
	}
	r = follow(t, a, sequence(1440, x[:480]))
	check.Near(t, "the mean of an hour that woke", r.Mean[0][24*19], 3, 1.5)
}

// driven returns a series that a pulse raises by 5 at once and by 3 a row later.
func driven(rows int, f func(t, z float64) float64) sdk.Sequence {
	pulse := generate(rows, 2, func(_, z float64) float64 { return min(max(math.Floor(z), 0), 1) })
	q := sequence(0, generate(rows, 1, f))
	floats.AddScaled(q.X[0], 5, pulse)
	floats.AddScaled(q.X[0][1:], 3, pulse[:rows-1])
	q.Exogenous = [][]float64{pulse}
	return q
}

func TestExogenousSeriesAct(t *testing.T) {
	q := driven(800, func(t, z float64) float64 { return 4*wave(t, 7) + z })
	data := training(daily, q)
	data.Exogenous = []string{"pulse"}
	a := adapt(t, data, "a weekly season in a", "an effect of pulse in a")
	before := follow(t, a, q)
	check.Near(t, "error", rootMeanSquare(before, 100, 800), 1, 0.1)
	q.Exogenous[0][700]++
	q.X[0][700] += 5
	after := follow(t, a, q)
	check.Near(t, "effect at once", after.Mean[0][700]-before.Mean[0][700], 5, 0.3)
	check.Near(t, "effect a row later", after.Mean[0][701]-before.Mean[0][701], 3, 0.3)
}

func TestASeasonIsNoEffect(t *testing.T) {
	q := sequence(0, generate(1000, 1, load))
	q.Exogenous = [][]float64{generate(1000, 2, func(t, z float64) float64 { return wave(t, 24) + z/2 })}
	data := training(hourly, q)
	data.Exogenous = []string{"light"}
	adapt(t, data, "a daily season in a", "a weekly season in a")
}

func TestAResponseMayLast(t *testing.T) {
	const rows = 2000
	q := driven(rows, func(_, z float64) float64 { return z })
	response := 0.0
	for i, pulse := range q.Exogenous[0] {
		q.X[0][i] += response
		response = 0.9*response + 4*pulse
	}
	data := training(nil, q)
	data.Exogenous = []string{"pulse"}
	// Two traces only approximate the decay.
	check.Near(t, "error", rootMeanSquare(follow(t, adapt(t, data), q), 100, rows), 1, 0.08)
}

// Every part of the filter is in use here: seasons, waves, a link, responses and gaps.
func TestPredictionsAreCausalAndKeptInTheState(t *testing.T) {
	const rows, cut = 900, 500
	q := driven(rows, func(t, z float64) float64 { return math.Exp(3 + wave(t, 7)/2 + wave(t, 365.25)/2 + z/10) })
	q.X[0][cut-2], q.Exogenous[0][cut-1] = math.NaN(), math.NaN()
	data := training(daily, q)
	data.Exogenous = []string{"pulse"}
	a := adapt(t, data, "a weekly season in a", "a yearly season in a", "an effect of pulse in a")
	whole := follow(t, a, q)
	part := func(start, end int) sdk.Sequence {
		return sdk.Sequence{
			X:     num.Clone(num.Rows(q.X, start, end)),
			Known: sdk.Known{Steps: q.Steps[start:end], Exogenous: num.Rows(q.Exogenous, start, end)},
		}
	}
	changed := part(0, cut+1)
	changed.X[0][cut] *= 100
	if r := follow(t, a, changed); r.Mean[0][cut] != whole.Mean[0][cut] || r.Scale[0][cut] != whole.Scale[0][cut] {
		t.Error("a prediction depends on its own row or a later one")
	}
	rest := part(cut, rows)
	r := newRun(follow(t, a, part(0, cut)).States, rest.X, rest.Known)
	check.NoError(t, Filter{}.Advance(a.Params, r))
	if !slices.Equal(r.Mean[0], whole.Mean[0][cut:]) || !slices.Equal(r.Scale[0], whole.Scale[0][cut:]) {
		t.Error("two blocks differ from one")
	}
}

func TestAccidentsBlowNothingUp(t *testing.T) {
	const rows, steps = 1200, 30
	clean := generate(rows, 1, load)
	for name, c := range map[string]struct {
		spoil            func(x []float64)
		shift, tolerance float64
	}{
		"an outlier in the last row": {func(x []float64) { x[rows-1] = 1e9 }, 0, 1.5},
		"stuck readings":             {func(x []float64) { num.Fill(x[600:800], x[600]) }, 0, 3},
		"a shift in level":           {func(x []float64) { floats.AddConst(40, x[rows-20:]) }, 40, 3},
	} {
		x := slices.Clone(clean)
		c.spoil(x)
		for _, fitted := range [][]float64{clean, x} {
			mean, deviation := outlook(t, hourly, fitted, x, steps)
			check.Near(t, name+": mean", mean, load(rows+steps-1, 0)+c.shift, c.tolerance)
			check.Near(t, name+": deviation", deviation, 2.5, 1.8)
		}
	}
}

func TestAGapWidensTheScale(t *testing.T) {
	x := autoregression(600, 1, 1, 0)
	a := adapt(t, training(nil, sequence(0, x)))
	num.Fill(x[500:524], math.NaN())
	scale := follow(t, a, sequence(0, x)).Scale[0]
	check.Near(t, "after 24 missing rows", scale[524]/scale[500], 5, 1.2)
	check.Near(t, "after a value", scale[525]/scale[500], 1.1, 0.4)
}

func TestLongSimulationsStayNear(t *testing.T) {
	const steps = 20000
	noise := returns(2000, 1)
	x := generate(2000, 1, func(t, _ float64) float64 { return load(t, noise[int(t)]) })
	a := adapt(t, training(hourly, sequence(0, x)))
	r := follow(t, a, sequence(0, x))
	_, want := num.MeanDeviation(x)
	_, got := num.MeanDeviation(slices.Concat(forecast(t, a, r, residuals(r), steps, 4)[steps-1000:]...))
	check.Near(t, "deviation", got/want, 1, 0.3)
}

func TestAwkwardDataGiveFinitePredictions(t *testing.T) {
	random := num.Random(2, 0)
	kinds := []func(t, z float64) float64{
		func(_, _ float64) float64 { return 0 },
		func(_, _ float64) float64 { return math.NaN() },
		func(t, _ float64) float64 { return t },
		func(t, _ float64) float64 { return math.Mod(t, 7) },
		func(t, z float64) float64 { return 1e-20 * (wave(t, 12) + z/9) },
		func(t, z float64) float64 { return 1e20 * math.Exp(t/9+z) },
		func(t, z float64) float64 { return math.Sqrt(z) + t }, // half missing
		func(t, z float64) float64 { return math.Floor(max(z-2, 0) * t) },
	}
	for trial := range uint64(150) {
		var sequences []sdk.Sequence
		chosen := []int{random.IntN(len(kinds)), random.IntN(len(kinds))}
		for range 1 + random.IntN(3) {
			rows := 1 + random.IntN([]int{4, 90}[random.IntN(2)])
			q := sequence(random.IntN(99)-50, generate(rows, trial, kinds[chosen[0]]), generate(rows, 0, kinds[chosen[1]]))
			q.Exogenous = [][]float64{generate(rows, trial, kinds[chosen[0]])}
			sequences = append(sequences, q)
		}
		data := training([][]sdk.Cycle{nil, daily, monthly}[trial%3], sequences...)
		data.Exogenous = []string{"x"}[:trial%2]
		periods := []string{findPeriods, findPeriods, "2", "7 30 500", "1000.5"}[trial%5]
		a := check.Must(Filter{}.Adapt(sdk.Options{"periods": periods}, data))
		if a.Variables == nil {
			continue
		}
		q := sequences[0]
		q.X = num.Pick(q.X, a.Variables)
		r := follow(t, a, q)
		scales := slices.Concat(r.Scale...)
		if sum := floats.Sum(slices.Concat(a.Params, scales, slices.Concat(r.Mean...), r.States[0])); math.IsNaN(sum-sum) ||
			slices.Min(scales) <= 0 {
			t.Fatalf("trial %d, of the kinds %v, is not finite", trial, chosen)
		}
	}
}
