package network_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// withFactor adds to every series a multiple of one hidden autoregression, some steps late.
func withFactor(set *dataset.Set, memory, size float64, delay func(j int) int) *dataset.Set {
	factor := unconnected(1, set.Rows()+3, memory, 99).Columns[0]
	return add(set, func(j, i int) float64 { return size * (0.6 + num.Golden(j)) * factor[i+3-delay(j)] })
}

func atOnce(int) int { return 0 }

// twoEdges are twelve series, of which a drives b a step later, and c drives d in the step after that.
func twoEdges(rows int, seed uint64) *dataset.Set {
	return simulate(12, rows, seed, func(now, last []float64, random *rand.Rand) {
		for j := range now {
			now[j] = 0.4*last[j] + random.NormFloat64()
		}
		now[1] += 0.4 * last[0]
		now[3] -= 0.4 * last[2]
	})
}

func reloaded(t *testing.T, m *dcbn.Model) *dcbn.Model {
	path := filepath.Join(t.TempDir(), "model.json")
	check.NoError(t, m.Save(path))
	return check.Must(dcbn.Load(path))
}

func TestAHiddenFactorJoinsNothing(t *testing.T) {
	for name, set := range map[string]*dataset.Set{
		"fast":    withFactor(twoEdges(rows, 1), 0, 1, atOnce),
		"slow":    withFactor(twoEdges(rows, 2), 0.97, 0.4, atOnce),
		"delayed": withFactor(twoEdges(rows, 3), 0.8, 0.8, func(j int) int { return j % 3 }),
		"long":    withFactor(twoEdges(20000, 4), 0.995, 0.1, atOnce),
	} {
		t.Run(name, func(t *testing.T) {
			m := fit(t, set, dcbn.Config{})
			wantEdges(t, m, "a1>b c1>d")
			if !found(m, "hidden factor") {
				t.Errorf("found %q", m.Findings)
			}
		})
	}
}

func TestAnObservedHubStaysAHub(t *testing.T) {
	m := fit(t, simulate(12, rows, 1, func(now, last []float64, random *rand.Rand) {
		for j := range now {
			now[j] = 0.4*last[j] + random.NormFloat64() + 0.7*now[0]
		}
	}), dcbn.Config{})
	fromHub := slices.DeleteFunc(between(m), func(e sdk.Edge) bool { return e.From != "a" || e.Lag != 0 })
	if found(m, "hidden") || len(fromHub) != 11 || len(between(m)) != 11 {
		t.Errorf("found %q, and %d edges of which %d are from the hub", m.Findings, len(between(m)), len(fromHub))
	}
}

// With one white factor and loadings λ, the covariance is I + λλᵀ, and the entropy is known.
func TestTheLawOfAFactorHasItsEntropyAndItsLoadings(t *testing.T) {
	const variables, loading = 10, 0.8
	sample := func(seed uint64) *dataset.Set {
		return simulate(variables, 6000, seed, func(now, _ []float64, random *rand.Rand) {
			factor := random.NormFloat64()
			for j := range now {
				now[j] = loading*factor + random.NormFloat64()
			}
		})
	}
	m := reloaded(t, fit(t, sample(1), dcbn.Config{Marginals: dcbn.Marginal("normal")}))
	entropy := (variables*math.Log2(2*math.Pi*math.E) + math.Log2(1+variables*loading*loading)) / 2
	check.Near(t, "bits", stat.Mean(check.Must(m.Score(t.Context(), sample(2))).Bits, nil), -entropy, 0.1)
	for _, got := range m.Process.Law.Traits().Loadings[0] {
		check.Near(t, "loading", got, loading/math.Hypot(1, loading), 0.03)
	}
}

func TestSimulationsKeepASlowFactorUnderAnyCopula(t *testing.T) {
	set := withFactor(twoEdges(8000, 1), 0.9, 0.5, atOnce)
	later := func(x [][]float64) float64 { return stat.Correlation(x[5][4:], x[8][:len(x[8])-4], nil) }
	for _, copula := range []string{"gaussian", "student"} {
		m := reloaded(t, fit(t, set, dcbn.Config{Copulas: []dcbn.Choice{{Name: copula}}}))
		drawn := check.Must(m.Start(1, num.Random(1, 0)).Draw(8000))
		check.Near(t, copula+": correlation four steps on", later(drawn), later(set.Columns), 0.07)
		// The innovations of its own draws are the noise that made them.
		scores := check.Must(m.Diagnose(t.Context(), dataset.New(set.Names, drawn), 0))
		check.Near(t, copula+": innovations", stat.StdDev(scores.Innovation[11], nil), 1, 0.03)
		together := stat.Correlation(scores.Innovation[11], scores.Innovation[0], nil)
		check.Near(t, copula+": their correlation", together, 0, 0.04)
	}
}

// means returns the forecast mean of each variable at a step, under an assumption or none.
func means(t *testing.T, m *dcbn.Model, set *dataset.Set, step int, a ...query.Assumption) []float64 {
	o := dcbn.ForecastOptions{Horizon: step, Samples: 3000, Assumptions: a}
	return check.Must(dcbn.Forecast(t.Context(), m, set, o)).Floats("mean")[(step-1)*len(set.Names):]
}

func TestSeeingTellsOfTheFactorAndSettingDoesNot(t *testing.T) {
	set := withFactor(twoEdges(rows, 1), 0.9, 0.5, atOnce)
	m := fit(t, set, dcbn.Config{})
	seen := query.Assumption{Name: "a", Step: 1, Value: means(t, m, set, 1)[0] + 3}
	imposed := seen
	imposed.Do = true
	usual, given, done := means(t, m, set, 2), means(t, m, set, 2, seen), means(t, m, set, 2, imposed)
	check.Near(t, "the child of what is set", done[1]-usual[1], 0.4*3, 0.25)
	check.Near(t, "a bystander of what is set", done[8]-usual[8], 0, 0.1)
	if given[8]-usual[8] < 0.2 {
		t.Errorf("a bystander of what is seen moves by %v", given[8]-usual[8])
	}
}

func TestFarLagsAreFoundUnlessTheLagsAreSet(t *testing.T) {
	set := unconnected(6, rows, 0.4, 1)
	for i := 40; i < rows; i++ {
		set.Columns[1][i] += 0.5 * set.Columns[0][i-37]
		set.Columns[3][i] += math.Abs(set.Columns[2][i-5])
	}
	m := reloaded(t, fit(t, set, dcbn.Config{}))
	edges := slices.DeleteFunc(between(m), func(e sdk.Edge) bool { return e.Strength < 0.05 })
	if len(edges) != 2 || edges[0].Lag != 37 || edges[1].Lag != 5 || edges[1].Weight != nil {
		t.Errorf("the strong edges are %+v", edges)
	}
	if m := fit(t, set, dcbn.Config{Lags: []int{1}}); !slices.Equal(m.Lags, []int{1}) {
		t.Errorf("the lags are %v", m.Lags)
	}
	if m := fit(t, unconnected(6, rows, 0.4, 1), dcbn.Config{}); !slices.Equal(m.Lags, []int{1}) {
		t.Errorf("unconnected series have the lags %v", m.Lags)
	}
}

func TestAShortHistoryWillDoBesideAFactor(t *testing.T) {
	set := withFactor(twoEdges(rows, 1), 0.9, 0.5, atOnce)
	m := fit(t, set, dcbn.Config{})
	whole, short := means(t, m, set, 1), means(t, m, set.Take(dataset.Span{Start: rows - 20, End: rows}), 1)
	check.Near(t, "the distance between the forecasts", floats.Distance(whole, short, 2), 0, 0.05)
}

// The edges that are true gain far more here than the two lesser factors do.
func TestLesserFactorsAreFoundBesideAStrongOneAndStrongEdges(t *testing.T) {
	const variables = 24
	set := simulate(variables, 3000, 1, func(now, last []float64, random *rand.Rand) {
		market, size, value := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		for j := range now {
			now[j] = 2*market + float64(j%5-2)*size/2 + float64(j/5-2)*value/3 + random.NormFloat64()
			if j >= variables/2 {
				now[j] += 0.9 * last[j-variables/2]
			}
		}
	})
	m := fit(t, set, dcbn.Config{})
	if edges := between(m); len(edges) > variables/2+2 || !found(m, "3 hidden factors") {
		t.Errorf("found %q, and %d edges", m.Findings, len(edges))
	}
}

// Such a factor hardly differs from one that drives the series, but for the children of true edges.
func TestAnAddedFactorWithTheSeriesOwnMemoryLeavesFewFalseEdges(t *testing.T) {
	const fits = 10
	edges := 0
	for seed := range uint64(fits) {
		edges += len(between(fit(t, withFactor(twoEdges(rows, seed+1), 0.4, 0.7, atOnce), dcbn.Config{})))
	}
	if edges < 2*fits || edges > 2*fits+3 {
		t.Errorf("%d fits of two edges found %d", fits, edges)
	}
}

func TestAnAverageReferenceJoinsNothing(t *testing.T) {
	set := twoEdges(rows, 1)
	mean := make([]float64, rows)
	for _, column := range set.Columns {
		floats.AddScaled(mean, 1/float64(len(set.Columns)), column)
	}
	// The last channel has an offset, which makes it the one that is derived.
	add(set, func(j, i int) float64 { return 9*float64(j/11) - mean[i] })
	m := fit(t, set, dcbn.Config{})
	wantEdges(t, m, "a1>b c1>d")
	drawn := check.Must(m.Start(1, num.Random(1, 0)).Draw(rows))
	check.Near(t, "the derived channel's deviation", stat.StdDev(drawn[11], nil)/stat.StdDev(set.Columns[11], nil), 1, 0.2)
}

func TestLagsBeyondWhatTheRowsLetTheScreenSeeAreKept(t *testing.T) {
	const short = 150
	set := unconnected(6, short, 0.4, 1)
	for i := 14; i < short; i++ {
		set.Columns[1][i] += 2 * set.Columns[0][i-14]
	}
	edges := between(fit(t, set, dcbn.Config{}))
	if !slices.ContainsFunc(edges, func(e sdk.Edge) bool { return e.Lag == 14 }) {
		t.Errorf("the edges are %+v", edges)
	}
}

func TestTheMemoryOfADrawnCountDoesNotGrowWithTheOthers(t *testing.T) {
	const steps = 50
	bytesForCell := func(variables int) float64 {
		set := withFactor(unconnected(variables, 500, 0.4, 1), 0.8, 0.6, atOnce)
		for _, column := range set.Columns {
			for i, x := range column {
				column[i] = math.Floor(math.Exp(x / 2))
			}
		}
		paths := fit(t, set, dcbn.Config{}).Start(1, num.Random(1, 0))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		check.Must(paths.Draw(steps))
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc-before.TotalAlloc) / float64(steps*variables)
	}
	if few, many := bytesForCell(20), bytesForCell(160); many > 2*few {
		t.Errorf("a cell takes %.0f bytes among few, and %.0f among many", few, many)
	}
}
