package query_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

const z95 = 1.6448536

// hide returns the set with gaps of some length in column j, one in every so many rows.
func hide(set *dataset.Set, j, length, every int) *dataset.Set {
	gappy := *set
	gappy.Columns = num.Clone(set.Columns)
	for row := every / 2; row+length < set.Rows(); row += every {
		num.Fill(gappy.Columns[j][row:row+length], math.NaN())
	}
	return &gappy
}

// walk returns a random walk with steps of deviation 1, and more columns made from its steps.
func walk(rows int, more ...func(step, noise float64) float64) *dataset.Set {
	random, columns := num.Random(1, 0), num.Columns(1+len(more), rows)
	for j := range columns {
		columns[j][0] = 1000
	}
	for i := 1; i < rows; i++ {
		step := random.NormFloat64()
		columns[0][i] = columns[0][i-1] + step
		for k, f := range more {
			columns[1+k][i] = columns[1+k][i-1] + f(step, random.NormFloat64())
		}
	}
	return dataset.New([]string{"a", "b", "c"}[:len(columns)], columns)
}

// k rows into a gap that spans n steps, a random walk is on the straight line, with the variance k(n − k)/n.
func TestAGapInARandomWalkIsABrownianBridge(t *testing.T) {
	for _, steps := range [][]string{nil, {dataset.Diff}} {
		set := walk(2000)
		set.Options.Prepare = steps
		m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
		gaps := check.Must(query.Impute(t.Context(), m, hide(set, 0, 19, 100), query.Imputation{Draws: 200}))
		var miss, width, spread float64
		for at, g := range gaps {
			x, k := set.Columns[0], at%19+1
			deviation := math.Sqrt(float64(k*(20-k)) / 20)
			line := x[g.Row-k] + (x[g.Row-k+20]-x[g.Row-k])*float64(k)/20
			miss += math.Abs(g.Quantiles[1]-line) / deviation
			width += (g.Quantiles[2] - g.Quantiles[0]) / (2 * z95 * deviation)
			spread += stat.StdDev(g.Draws, nil) / deviation
		}
		n := float64(len(gaps))
		check.Near(t, "distance from the line", miss/n, 0, 0.1)
		check.Near(t, "width", width/n, 1, 0.13)
		check.Near(t, "spread of the draws", spread/n, 1, 0.13)
	}
}

func TestALongGapInSeasonalCountsKeepsTheSeasonAndIsCovered(t *testing.T) {
	random, x, expected := num.Random(1, 0), make([]float64, 1500), make([]float64, 1500)
	for i := range x {
		expected[i] = (200 + float64(i)/5) * (1 + 0.8*math.Sin(2*math.Pi*float64(i)/24))
		x[i] = math.Round(expected[i] * (1 + 0.1*random.NormFloat64()))
	}
	set := hide(dataset.New([]string{"visits"}, [][]float64{x}), 0, 30, 200)
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	gaps := check.Must(query.Impute(t.Context(), m, set, query.Imputation{Draws: 2}))
	var miss, covered float64
	for _, g := range gaps {
		miss += math.Abs(g.Quantiles[1]/expected[g.Row]-1) / float64(len(gaps))
		if x[g.Row] >= g.Quantiles[0] && x[g.Row] <= g.Quantiles[2] {
			covered += 1 / float64(len(gaps))
		}
		noCount := func(v float64) bool { return v != math.Abs(math.Round(v)) }
		if slices.ContainsFunc(slices.Concat(g.Quantiles, g.Draws), noCount) {
			t.Fatalf("%v and %v are not counts", g.Quantiles, g.Draws)
		}
	}
	check.Near(t, "relative error", miss, 0, 0.06)
	check.Near(t, "coverage", covered, 0.9, 0.07)
}

// The filter declares no response, as a plugin's may not. Given its neighbours, a value of an autoregression has the
// mean φ·(before + after)/(1 + φ²) and the variance 1/(1 + φ²).
func TestAGapIsFilledThroughAFilterThatDeclaresNothing(t *testing.T) {
	const phi = 0.8
	x, random := make([]float64, 3000), num.Random(1, 0)
	for i := 1; i < len(x); i++ {
		x[i] = phi*x[i-1] + random.NormFloat64()
	}
	set := dataset.New([]string{"x"}, [][]float64{x})
	config := dcbn.Config{Plain: true, Filters: []dcbn.Choice{dcbn.Choice{Name: "garch"}.Set("order", 1)}}
	m := check.Must(dcbn.Fit(t.Context(), set, config))
	gaps := check.Must(query.Impute(t.Context(), m, hide(set, 0, 1, 60), query.Imputation{}))
	var miss, width float64
	for _, g := range gaps {
		miss += math.Abs(g.Quantiles[1]-phi*(x[g.Row-1]+x[g.Row+1])/(1+phi*phi)) / float64(len(gaps))
		width += (g.Quantiles[2] - g.Quantiles[0]) / (2 * z95) / float64(len(gaps))
	}
	check.Near(t, "distance from the mean", miss, 0, 0.08)
	check.Near(t, "deviation", width, 1/math.Sqrt(1+phi*phi), 0.08)
}

func TestParticlesFillAGapByACurvedDependence(t *testing.T) {
	set := synth.Independent(2, 0).Sample(1500, 1)
	for i, x := range set.Columns[0] {
		set.Columns[1][i] = x*x + 0.2*set.Columns[1][i]
	}
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	gappy := hide(set.Take(dataset.Span{End: 200}), 1, 1, 5)
	miss, gaps := 0.0, check.Must(query.Impute(t.Context(), m, gappy, query.Imputation{}))
	for _, g := range gaps {
		miss += math.Abs(g.Quantiles[1] - math.Pow(set.Columns[0][g.Row], 2))
	}
	check.Near(t, "distance from the curve", miss/float64(len(gaps)), 0, 0.2)

	_, err := query.Impute(t.Context(), m, gappy, query.Imputation{Particles: 1e8})
	check.Error(t, err, "ask for at most")
	_, err = query.Impute(t.Context(), m, gappy, query.Imputation{Draws: 1e8})
	check.Error(t, err, "ask for at most")
}

func TestImputedSharesAddUp(t *testing.T) {
	set := synth.Independent(3, 0.5).Sample(400, 1)
	for i := range set.Rows() {
		a, b, c := math.Exp(set.Columns[0][i]), math.Exp(set.Columns[1][i]), math.Exp(set.Columns[2][i])
		for j, part := range []float64{a, b, c} {
			set.Columns[j][i] = 100 * part / (a + b + c)
		}
	}
	m, gappy := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{})), synth.Hide(set, 0.3, 1)
	gaps := check.Must(query.Impute(t.Context(), m, gappy, query.Imputation{Draws: 1}))
	for _, pick := range []func(*query.Gap) float64{
		func(g *query.Gap) float64 { return g.Quantiles[1] }, func(g *query.Gap) float64 { return g.Draws[0] },
	} {
		x := query.Fill(gappy, gaps, pick).Columns
		for i := range set.Rows() {
			if !(math.Abs(x[0][i]+x[1][i]+x[2][i]-100) < 1e-6 && min(x[0][i], x[1][i], x[2][i]) >= 0) {
				t.Fatalf("row %d holds %v, %v and %v", i, x[0][i], x[1][i], x[2][i])
			}
		}
	}
}

// b has 0.8 of the steps of a, and noise of 0.6.
func TestAStaleLevelIsAsUncertainAsItsAge(t *testing.T) {
	for _, steps := range [][]string{nil, {dataset.Diff}} {
		set := walk(2000, func(step, noise float64) float64 { return 0.8*step + 0.6*noise })
		set.Options.Prepare = steps
		m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
		a, b := set.Columns[0], set.Columns[1]
		for i := range 25 {
			a[1975+i] += 0.5 * float64(i+1)
			b[1975+i] = math.NaN()
		}
		q := query.Question{Horizon: 1, Quantiles: []float64{0.05, 0.95}, Samples: 2000}
		s := check.Must(query.Forecast(t.Context(), m, check.Must(m.History(set, 0)), q)).Summaries[1][0]
		check.Near(t, "mean", s.Mean, b[1974]+0.8*(a[1999]-a[1974]), 1.5)
		check.Near(t, fmt.Sprint(steps, " deviation"), (s.Quantiles[1]-s.Quantiles[0])/(2*z95), math.Sqrt(25*0.36+1), 0.45)
	}
}

// dated returns some rows of the columns, on the business days from 2024-01-01 on.
func dated(x [][]float64, o dataset.Options, rows ...int) *dataset.Set {
	times := make([]time.Time, len(rows))
	for k, row := range rows {
		times[k] = time.Date(2024, 1, 1+row/5*7+row%5, 0, 0, 0, 0, time.UTC)
	}
	x = num.PickRows(x, rows)
	columns := []dataset.Column{{Name: "date", Times: times}, {Name: "a", Numbers: x[0]}, {Name: "b", Numbers: x[1]}}
	o.Columns = []string{"a", "b"}
	return check.Must(dataset.FromColumns(columns, o))
}

func TestAModelGoesOnFromItsEnd(t *testing.T) {
	x, o := prices(330, 1).Columns, dataset.Options{Prepare: []string{dataset.LogReturns}}
	num.Fill(x[1][305:], x[1][304])
	config := dcbn.Config{Filters: []dcbn.Choice{{Name: "garch"}}}
	m := check.Must(dcbn.Fit(t.Context(), dated(x, o, num.Indices(300)...), config))

	_, err := m.History(dated(x, o, 301), 0)
	check.Error(t, err, "lack those of 2025-02-24")
	holiday := o
	holiday.Holidays = []string{"2025-02-24"}
	check.Must(m.History(dated(x, holiday, 301), 0))
	_, err = m.Score(t.Context(), dated(x, o, 0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60))
	check.Error(t, err, "the model's clock")

	daily := m
	for row := 300; row < 330; row++ {
		daily = check.Must(daily.Update(t.Context(), check.Must(daily.History(dated(x, o, row), 0))))
	}
	whole := check.Must(m.Update(t.Context(), check.Must(m.History(dated(x, o, num.Indices(330)...), 0))))
	for _, e := range []*dcbn.Model{daily, whole} {
		if end := e.End; end.Time != "2025-04-04" || !slices.Equal(end.Ages, []int{0, 25}) || end.Levels[0] != x[0][329] {
			t.Errorf("the model ends at %s, with the prices %v, of the ages %v", end.Time, end.Levels, end.Ages)
		}
	}
	check.Near(t, "a's next score", daily.End.State.Past[0][0], whole.End.State.Past[0][0], 1e-6)
	_, err = daily.Update(t.Context(), check.Must(daily.History(dated(x, o, num.Indices(310)...), 0)))
	check.Error(t, err, "has already seen")
}

func TestAModelOfSeasonsNeedsDates(t *testing.T) {
	x := synth.Independent(2, 0).Sample(300, 1).Columns
	for i := range x[0] {
		x[0][i] += 3 * float64(i%5)
	}
	m := check.Must(dcbn.Fit(t.Context(), dated(x, dataset.Options{}, num.Indices(300)[2:]...), dcbn.Config{}))
	_, err := m.Score(t.Context(), dataset.New([]string{"a", "b"}, x))
	check.Error(t, err, "give them their dates")

	var csv strings.Builder
	check.NoError(t, check.Must(dcbn.Simulate(t.Context(), m, nil, dcbn.SimulateOptions{Steps: 4})).WriteCSV(&csv))
	if lines := strings.Fields(csv.String()); len(lines) != 5 || !strings.HasPrefix(lines[4], "2024-01-08,") {
		t.Errorf("the simulation is not dated from the first training row on:\n%s", &csv)
	}
}

func TestImputedTotalsStayWhole(t *testing.T) {
	set := walk(300)
	for i, x := range set.Columns[0] {
		set.Columns[0][i] = math.Round(5 * x)
	}
	set.Options.Prepare = []string{dataset.Diff}
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	for _, g := range check.Must(query.Impute(t.Context(), m, hide(set, 0, 3, 50), query.Imputation{})) {
		check.Near(t, "median", g.Quantiles[1], math.Round(g.Quantiles[1]), 0)
	}
}

func TestImputeAddsAbsentDatesAndKeepsText(t *testing.T) {
	var dates, states []string
	for day := range 60 {
		if day != 30 {
			dates = append(dates, time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
			states = append(states, []string{"run", "idle"}[day%2])
		}
	}
	x := synth.Independent(1, 0.5).Sample(59, 1).Columns[0]
	columns := []dataset.Column{{Name: "date", Text: dates}, {Name: "state", Text: states}, {Name: "x", Numbers: x}}
	set := check.Must(dataset.FromColumns(columns, dataset.Options{}))
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	var csv strings.Builder
	check.NoError(t, check.Must(dcbn.Impute(t.Context(), m, set, dcbn.ImputeOptions{})).Table().WriteCSV(&csv))
	lines := strings.Fields(csv.String())
	value, found := strings.CutPrefix(lines[31], "2024-01-31,,")
	if len(lines) != 61 || !strings.HasPrefix(lines[30], "2024-01-30,idle,") || !found || value == "" {
		t.Errorf("got\n%s", &csv)
	}
}
