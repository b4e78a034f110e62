package query_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/shareddata"
)

// In chain, a(t) = 0.8·a(t−1) + noise and b(t) = a(t) + noise.
var chain = synth.Process{Variables: 2, Edges: []synth.Edge{{Lag: 1, Weight: 0.8}, {To: 1, Weight: 1}}}

// engines fit chain for exact conditioning, and for particles: a filter that
// changes nothing sends a model down that road.
var engines = map[bool]dcbn.Config{
	true:  {Marginals: dcbn.Marginal("normal")},
	false: {Marginals: dcbn.Marginal("normal"), Filters: []dcbn.Choice{dcbn.Choice{Name: "ewma"}.Set("decay", 1.0)}},
}

func TestForecastsEqualTheClosedForm(t *testing.T) {
	const a, b, z95 = "v0000", "v0001", 1.6448536
	set := chain.Sample(200000, 1)
	set.Columns[0][set.Rows()-1] = 2
	for exact, config := range engines {
		m := check.Must(dcbn.Fit(t.Context(), set, config))
		h := check.Must(m.History(set, 0))
		for name, c := range map[string]struct {
			assume         query.Assumption
			variable, step int
			mean, variance float64
		}{
			"free":                     {query.Assumption{}, 1, 2, 1.28, 2.64},
			"a child moves its parent": {query.Assumption{Name: b, Step: 1, Value: 4}, 0, 1, 2.8, 0.5},
			"far in the tail":          {query.Assumption{Name: b, Step: 1, Value: -9}, 0, 1, -3.7, 0.5},
			"the future moves the past": {query.Assumption{Name: a, Step: 3, Value: 5}, 0, 1,
				1.6 + 0.64/2.0496*(5-1.024), 1 - 0.64*0.64/2.0496},
			"an imposed child does not": {query.Assumption{Name: b, Step: 1, Value: 4, Do: true}, 0, 1, 1.6, 1},
			"an imposed parent does":    {query.Assumption{Name: a, Step: 1, Value: -1, Do: true}, 1, 2, -0.8, 2},
		} {
			q := query.Question{Horizon: 3, Quantiles: []float64{0.05, 0.95}, Samples: 20000, KeepPaths: true}
			if c.assume.Name != "" {
				q.Assumptions = []query.Assumption{c.assume}
			}
			p := check.Must(query.Forecast(t.Context(), m, h, q))
			s := p.Summaries[c.variable][c.step-1]
			if p.Exact != exact || exact != (s.Error == 0) {
				t.Errorf("%s: exact is %v, with error %v", name, p.Exact, s.Error)
			}
			check.Near(t, name+": mean", s.Mean, c.mean, 0.06)
			check.Near(t, name+": low", s.Quantiles[0], c.mean-z95*math.Sqrt(c.variance), 0.09)
			check.Near(t, name+": high", s.Quantiles[1], c.mean+z95*math.Sqrt(c.variance), 0.09)
			check.Near(t, name+": variance of the paths", stat.Variance(p.Paths[c.variable][(c.step-1)*20000:][:20000], nil),
				c.variance, 0.06*c.variance)
		}
	}
}

func TestDoWarnsOfAnArrowThatTheDataCannotDirect(t *testing.T) {
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 1}}}.Sample(2000, 1)
	for want, config := range []dcbn.Config{{}, {}} {
		if want == 0 {
			config.Constraints.Tiers = [][]string{{"v0000"}, {"v0001"}}
		}
		m := check.Must(dcbn.Fit(t.Context(), set, config))
		q := query.Question{Horizon: 1, Assumptions: []query.Assumption{{Name: "v0000", Step: 1, Do: true}}}
		if got := check.Must(query.Forecast(t.Context(), m, check.Must(m.History(set, 0)), q)).Warnings; len(got) != want {
			t.Errorf("warnings %q, want %d", got, want)
		}
	}
}

func simulate(t *testing.T, m *dcbn.Model, s query.Simulation) *dataset.Set {
	columns := make([][]float64, len(m.Columns))
	check.NoError(t, query.Simulate(t.Context(), m, s, func(b query.Block) error {
		for j := range columns {
			columns[j] = append(columns[j], b.Columns[j]...)
		}
		return nil
	}))
	return dataset.New(m.Columns, columns)
}

func TestFittingALongSimulationReturnsTheModel(t *testing.T) {
	m := check.Must(dcbn.Fit(t.Context(), synth.Distort(synth.Sparse(6, 1).Sample(5000, 1)), dcbn.Config{}))
	again := check.Must(dcbn.Fit(t.Context(), simulate(t, m, query.Simulation{Steps: 100000, Sequences: 1}),
		dcbn.Config{}))
	if len(again.Edges()) != len(m.Edges()) {
		t.Fatalf("%d edges, want %d", len(again.Edges()), len(m.Edges()))
	}
	for k, e := range m.Edges() {
		got := again.Edges()[k]
		check.Near(t, "strength", got.Strength, e.Strength, 0.01)
		if got.From != e.From || got.To != e.To || got.Lag != e.Lag {
			t.Errorf("got %v, want %v", got, e)
		}
	}
}

func TestSimulatedWeatherIsDryAsOften(t *testing.T) {
	m := check.Must(dcbn.Fit(t.Context(), check.Must(dcbn.Read("../../specs/seattle-weather.csv")), dcbn.Config{}))
	rain := simulate(t, m, query.Simulation{Steps: 365, Sequences: 200}).Columns[0]
	check.Near(t, "least rain", slices.Min(rain), 0, 0)
	check.Near(t, "dry days", 1-float64(len(slices.DeleteFunc(rain, func(x float64) bool {
		return x == 0
	})))/(365*200), 838.0/1461, 0.02)
}

func TestImputationEqualsTheClosedForm(t *testing.T) {
	set := chain.Sample(100000, 1)
	for _, config := range engines {
		gappy := dataset.New(set.Names, [][]float64{{0, 1, math.NaN(), 2, 0, 0}, {0, 0, 3, 0, 0, 0}})
		gaps := check.Must(query.Impute(t.Context(), check.Must(dcbn.Fit(t.Context(), set, config)), gappy,
			query.Imputation{Particles: 20000, Draws: 4000}))
		// The precision is 1 from the past, 0.64 from the future and 1 from b.
		mean, deviation := (0.8*1+0.8*2+3)/2.64, math.Sqrt(1/2.64)
		check.Near(t, "median", gaps[0].Quantiles[1], mean, 0.04)
		check.Near(t, "high end", gaps[0].Quantiles[2], mean+1.6448536*deviation, 0.06)
		check.Near(t, "deviation of the draws", stat.StdDev(gaps[0].Draws, nil), deviation, 0.04)
	}
}

// judge returns the mean absolute error of imputing, that of the columns' medians,
// and the share of values within their intervals.
func judge(t *testing.T, m *dcbn.Model, whole *dataset.Set) (own, median, covered float64) {
	gappy := synth.Hide(whole, 0.1, 1)
	gaps := check.Must(query.Impute(t.Context(), m, gappy, query.Imputation{}))
	medians := map[string]float64{}
	for j, name := range whole.Names {
		sorted := slices.Sorted(slices.Values(num.Observed(gappy.Columns[j])))
		medians[name] = sorted[len(sorted)/2]
	}
	for _, g := range gaps {
		truth := whole.Columns[slices.Index(whole.Names, g.Name)][g.Row]
		own = own + math.Abs(truth-g.Quantiles[1])
		median = median + math.Abs(truth-medians[g.Name])
		if truth >= g.Quantiles[0] && truth <= g.Quantiles[2] {
			covered++
		}
	}
	return own / float64(len(gaps)), median / float64(len(gaps)), covered / float64(len(gaps))
}

func TestImputingTheDow(t *testing.T) {
	check.Slow(t)
	whole := check.Must(dcbn.Read(shareddata.Path(t, "dow/dow.csv")))
	own, median, covered := judge(t, check.Must(dcbn.Fit(t.Context(), synth.Hide(whole, 0.1, 1), dcbn.Config{})), whole)
	t.Logf("the error is %.1f%% below the median's, and intervals cover %.1f%%", 100*(1-own/median), 100*covered)
	check.Near(t, "coverage", covered, 0.9, 0.03)
	if own > 0.8*median {
		t.Errorf("error %v against the median's %v", own, median)
	}
}

func prices(rows int, seed uint64) *dataset.Set {
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 1}}}.Sample(rows, seed)
	for _, column := range set.Columns {
		for i, level := 0, 100.0; i < rows; i++ {
			level *= math.Exp(column[i] / 100)
			column[i] = level
		}
	}
	return set
}

func TestImputationAnswersInTheDatasOwnUnits(t *testing.T) {
	for _, steps := range [][]string{{dataset.LogReturns}, {dataset.Diff},
		{"detrend_each", "standardize_each"}} {
		set := prices(1500, 2)
		set.Options.Prepare = steps
		own, median, covered := judge(t, check.Must(dcbn.Fit(t.Context(), check.Must(set.Prepared()), engines[true])), set)
		check.Near(t, steps[0]+": coverage", covered, 0.9, 0.05)
		if own > median/10 {
			t.Errorf("%v: error %v against the median's %v", steps, own, median)
		}
	}
}

func TestPricesComeBackAsPrices(t *testing.T) {
	raw := prices(20000, 1)
	raw.Options.Prepare = []string{dataset.LogReturns}
	m := check.Must(dcbn.Fit(t.Context(), check.Must(raw.Prepared()), engines[true]))
	h, today := check.Must(m.History(raw, 0)), raw.Columns[0][19999]
	q := query.Question{
		Horizon: 9, Quantiles: []float64{0.8413447},
		Assumptions: []query.Assumption{{Name: "v0000", Step: 1, Value: -10, Percent: true}},
	}
	s := check.Must(query.Forecast(t.Context(), m, h, q)).Summaries[0]
	check.Near(t, "the assumed price", s[0].Mean/today, 0.9, 1e-12)
	check.Near(t, "a deviation up, eight steps on", s[8].Quantiles[0]/today, 0.9*math.Exp(0.01*math.Sqrt(8)), 0.003)
	q.Assumptions = []query.Assumption{{Name: "v0000", Step: 2, Value: 50}}
	_, err := query.Forecast(t.Context(), m, h, q)
	check.Error(t, err, "level at every earlier step")
}

func TestAModelTakesDataAsReadOrPrepared(t *testing.T) {
	bare := prices(400, 3)
	raw := *bare
	raw.Options.Prepare = []string{"log_returns@v0000", "diff@*1"}
	var want []float64
	for _, set := range []*dataset.Set{&raw, check.Must(raw.Prepared()), bare} {
		training := set
		if set == bare {
			training = &raw
		}
		m := check.Must(dcbn.Fit(t.Context(), training, engines[true]))
		h := check.Must(m.History(set, 0))
		s := check.Must(query.Forecast(t.Context(), m, h, query.Question{Horizon: 1, Samples: 200})).Summaries
		check.Near(t, "tomorrow's price", s[0][0].Mean/bare.Columns[0][399], 1, 0.005)
		check.Near(t, "tomorrow's rate", s[1][0].Mean/bare.Columns[1][399], 1, 0.005)
		got := append(check.Must(m.Score(t.Context(), set)).Bits, s[0][0].Mean, s[1][0].Mean)
		if want != nil && !slices.Equal(got, want) {
			t.Error("the answers depend on the form of the data")
		}
		want = got
	}
}

func TestTailProbabilitiesAreUniformAndFindAnAnomaly(t *testing.T) {
	m := check.Must(dcbn.Fit(t.Context(), chain.Sample(20000, 1), dcbn.Config{}))
	set := synth.Hide(chain.Sample(5000, 2), 0.05, 1)
	set.Columns[0][3999] = 2
	set.Columns[0][4000] = 2.5
	set.Columns[1][4000] = -3 // each is ordinary alone
	_, scores, err := query.Score(t.Context(), m, set, true)
	check.NoError(t, err)
	rare := 0.0
	for row := range 3999 {
		if scores.TailProbability(row) < 0.05 {
			rare++
		}
	}
	check.Near(t, "share below 5%", rare/3999, 0.05, 0.012)
	check.Near(t, "the anomaly's probability", scores.TailProbability(4000), 0, 1e-5)
}
