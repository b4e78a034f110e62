package dcbn_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// dailySet dates the columns from 2020-01-01 on.
func dailySet(names []string, x [][]float64, o dataset.Options) *dataset.Set {
	columns := []dataset.Column{{Name: "time"}}
	for day := range x[0] {
		columns[0].Times = append(columns[0].Times, time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC))
	}
	for j, name := range names {
		columns = append(columns, dataset.Column{Name: name, Numbers: x[j]})
	}
	return check.Must(dataset.FromColumns(columns, o))
}

// shops holds 400 days of a and b, which have a weekly season and correlated noise, their total, and a count.
// Its model gives most of the weight to a member that knows no season, so that the paths move far.
var shops = sync.OnceValues(func() (*dcbn.Model, *dataset.Set) {
	random, x := num.Random(1, 0), num.Columns(4, 400)
	for day := range x[0] {
		shared := random.NormFloat64()
		x[0][day] = 100 + 2*float64(day%7) + 2*shared + random.NormFloat64()
		x[1][day] = 50 + 2*float64(day%7) + 2*shared + random.NormFloat64()
		x[2][day] = max(math.Round(float64(day%7)+random.NormFloat64()), 0)
		x[3][day] = x[0][day] + x[1][day]
	}
	set := dailySet([]string{"a", "b", "count", "total"}, x, dataset.Options{})
	m := check.Must(dcbn.Fit(context.Background(), set, dcbn.Config{NoCombination: true}))
	m.Combination = &combination.Combination{Clock: combination.Clock{Period: 1, Reach: 4}}
	for j, v := range m.Variables {
		if v.Scored() {
			m.Combination.Variables = append(m.Combination.Variables, j)
			m.Combination.Weights = append(m.Combination.Weights, combination.Weights{Smoothing: 0.7})
		}
	}
	return m, set
})

// futures returns the draws of a forecast, by variable and step.
func futures(t *testing.T, m *dcbn.Model, set *dataset.Set, q query.Question) func(j, step int) []float64 {
	t.Helper()
	q.KeepPaths, q.Samples = true, 2000
	p := check.Must(query.ForecastEach(t.Context(), m, set, q))[0]
	return func(j, step int) []float64 { return p.Paths[j][(step-1)*p.Samples:][:p.Samples] }
}

func quantileOf(x []float64, level float64) float64 {
	return num.Ranked(slices.Clone(x), int(level*float64(len(x))))
}

// checkSameLaw allows a fifth of a deviation at three quantiles.
func checkSameLaw(t *testing.T, what string, got, want []float64) {
	t.Helper()
	for _, level := range []float64{0.1, 0.5, 0.9} {
		check.Near(t, fmt.Sprint(what, " at ", level), quantileOf(got, level), quantileOf(want, level),
			stat.StdDev(want, nil)/5)
	}
}

func TestCombinedPathsKeepTheirCopulaAndWhatColumnsHold(t *testing.T) {
	m, set := shops()
	alone := *m
	alone.Combination = nil
	moved, own := futures(t, m, set, query.Question{Horizon: 9}), futures(t, &alone, set, query.Question{Horizon: 9})
	if shift := stat.Mean(moved(0, 1), nil) - stat.Mean(own(0, 1), nil); math.Abs(shift) < 1.5 {
		t.Fatalf("the combination moved a by only %v", shift)
	}
	check.Near(t, "correlation", stat.Correlation(moved(0, 2), moved(1, 2), nil), 0.8, 0.1)
	if !slices.Equal(moved(0, 8), own(0, 8)) {
		t.Error("the paths are moved beyond twice the reach")
	}
	for path, count := range moved(2, 3) {
		if count < 0 || count != math.Round(count) {
			t.Fatalf("a count of %v", count)
		}
		check.Near(t, "total", moved(3, 3)[path], moved(0, 3)[path]+moved(1, 3)[path], 1e-6)
	}
}

func TestEveryWayToDrawHasTheCombinedLaw(t *testing.T) {
	m, set := shops()
	want := futures(t, m, set, query.Question{Horizon: 12})
	checkSameLaw(t, "a shorter horizon", futures(t, m, set, query.Question{Horizon: 2, Seed: 1})(0, 2), want(0, 2))
	idle := query.Question{Horizon: 3, Assumptions: []query.Assumption{{Name: "count", Step: 3, Value: 3, Do: true}}}
	checkSameLaw(t, "a later intervention", futures(t, m, set, idle)(0, 2), want(0, 2))
	simulation := check.Must(dcbn.Simulate(t.Context(), m, set, dcbn.SimulateOptions{Steps: 2, Sequences: 2000}))
	for j, name := range map[int]string{0: "a", 3: "total"} {
		x := num.Thin([][]float64{check.Must(simulation.Table()).Floats(name)}, 1, 2)[0]
		checkSameLaw(t, "simulated "+name, x, want(j, 2))
	}
}

// What is given must select the same futures as a sieve over the free paths.
func TestAssumptionsConditionTheCombinedLaw(t *testing.T) {
	m, set := shops()
	q := query.Question{Horizon: 1, KeepPaths: true, Samples: 40000}
	free := check.Must(query.ForecastEach(t.Context(), m, set, q))[0].Paths
	for j, name := range map[int]string{0: "a", 3: "total"} {
		value := quantileOf(free[j], 0.85)
		var sieved []float64
		for path, x := range free[j] {
			if math.Abs(x-value) < stat.StdDev(free[j][:500], nil)/15 {
				sieved = append(sieved, free[1][path])
			}
		}
		given := futures(t, m, set, query.Question{Assumptions: []query.Assumption{{Name: name, Step: 1, Value: value}}})
		check.Near(t, "b given "+name, stat.Mean(given(1, 1), nil), stat.Mean(sieved, nil), 0.5)
		check.Near(t, name, given(j, 1)[7], value, 0)
		check.Near(t, "total", given(0, 1)[7]+given(1, 1)[7], given(3, 1)[7], 1e-6)
	}
}

// usualLoad rises with the temperature on three days of the week, and falls on the others.
func usualLoad(day int, temperature float64) float64 {
	return 100 + 10*float64(day%7) + temperature*math.Copysign(10, 2.5-float64(day%7))
}

// heating has an effect that the model cannot follow. Its last three days hold only the temperature.
var heating = sync.OnceValues(func() (*dcbn.Model, *dataset.Set) {
	const days = 1500
	random, x := num.Random(1, 0), num.Columns(2, days)
	for day := range days {
		x[1][day] = random.NormFloat64()
		x[0][day] = usualLoad(day, x[1][day]) + random.NormFloat64()
	}
	copy(x[1][days-3:], []float64{-1.5, 0, 1.5})
	num.Fill(x[0][days-3:], math.NaN())
	set := dailySet([]string{"load", "temperature"}, x, dataset.Options{})
	early := set.Take(dataset.Span{End: days - 13})
	return check.Must(dcbn.Fit(context.Background(), early, dcbn.Config{Exogenous: []string{"temperature"}})), set
})

func TestTheNetworkLearnsWhatTheModelCannot(t *testing.T) {
	m, set := heating()
	if !strings.Contains(strings.Join(m.Findings, "\n"), "a neural network's") {
		t.Errorf("the findings are %q", m.Findings)
	}
	draws := futures(t, m, set, query.Question{})
	for step, temperature := range []float64{-1.5, 0, 1.5} {
		want := usualLoad(set.Rows()-3+step, temperature)
		check.Near(t, "load", quantileOf(draws(0, step+1), 0.5), want, 5)
	}
}

func TestASavedCombinationGoesOnFromNewRowsAlone(t *testing.T) {
	m, set := heating()
	rows := set.Rows()
	next, _, err := dcbn.Update(t.Context(), m, set.Take(dataset.Span{Start: rows - 15, End: rows - 8}))
	check.NoError(t, err)
	var file bytes.Buffer
	check.NoError(t, next.Write(&file))
	next = check.Must(model.Parse(file.Bytes(), dcbn.Builtins()))
	got := futures(t, next, set.Take(dataset.Span{Start: rows - 8, End: rows}), query.Question{})
	checkSameLaw(t, "load", got(0, 2), futures(t, m, set, query.Question{})(0, 2))

	unsealed := regexp.MustCompile(`,\s*"checksum":"\w+"|"checksum":"\w+",`).ReplaceAll(file.Bytes(), nil)
	for from, to := range map[string]string{
		`"period":7`: `"period":0`, `"network":[[`: `"network":[[1,`, `"smoothing":0`: `"smoothing":2`,
		`"combination":{"variables":[0]`: `"combination":{"variables":[1]`, `"steps":[`: `"steps":[1,`,
	} {
		_, err := model.Parse(bytes.Replace(unsealed, []byte(from), []byte(to), 1), dcbn.Builtins())
		check.Error(t, err, "combination is malformed")
	}
}

func TestOnlyModelsThatAdaptAreCombined(t *testing.T) {
	_, set := heating()
	for _, config := range []dcbn.Config{{NoCombination: true}, {Plain: true}, {Season: dcbn.Choice{Name: "none"}}} {
		config.Exogenous = []string{"temperature"}
		if check.Must(dcbn.Fit(t.Context(), set, config)).Combination != nil {
			t.Errorf("%+v has a combination", config)
		}
	}
}

func readMarginals(t *testing.T, text string) ([]dcbn.StepQuantiles, error) {
	return dcbn.ReadMarginals(check.File(t, t.TempDir(), "quantiles.csv", text))
}

func TestPathsTakeTheMarginalsOfAFile(t *testing.T) {
	m, set := shops()
	for _, text := range []string{
		"step,variable,mean,q0.1,q0.5,q0.9\n1,a,0,10,20,50\n1,b,0,5,6,7\n2,a,0,1,2,3\n2,b,0,4,5,6\n",
		"item_id,timestamp,0.1,0.5,0.9\na,2021-02-04 00:00:00,10,20,50\na,2021-02-05 00:00:00,1,2,3\n" +
			"b,2021-02-04 00:00:00,5,6,7\nb,2021-02-05 00:00:00,4,5,6\n",
		"unique_id,ds,ETS,ETS-lo-80,ETS-hi-80\na,2021-02-05,2,1,3\na,2021-02-04,20,10,50\n" +
			"b,2021-02-04,6,5,7\nb,2021-02-05,5,4,6\n",
	} {
		draws := futures(t, m, set, query.Question{Marginals: check.Must(readMarginals(t, text))})
		for level, want := range map[float64]float64{0.1: 10, 0.5: 20, 0.9: 50} {
			check.Near(t, "a", quantileOf(draws(0, 1), level), want, 0.1)
		}
		check.Near(t, "b", quantileOf(draws(1, 2), 0.9), 6, 0.01)
		check.Near(t, "correlation", stat.Correlation(draws(0, 2), draws(1, 2), nil), 0.8, 0.1)
		check.Near(t, "total", draws(3, 1)[0], draws(0, 1)[0]+draws(1, 1)[0], 1e-6)
	}
}

func TestMarginalsOfPricesAreOfTheirLevels(t *testing.T) {
	random, x := num.Random(1, 0), num.Columns(1, 600)
	level := 100.0
	for day := range x[0] {
		level *= math.Exp(0.01 * random.NormFloat64())
		x[0][day] = level
	}
	set := dailySet([]string{"price"}, x, dataset.Options{Prepare: []string{dataset.LogReturns}})
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	marginals := check.Must(readMarginals(t, "step,q0.1,q0.9\n1,50,60\n2,1,300\n"))
	draws := futures(t, m, set, query.Question{Marginals: marginals})
	check.Near(t, "step 1", quantileOf(draws(0, 1), 0.9), 60, 0.1)
	check.Near(t, "step 2", quantileOf(draws(0, 2), 0.1), 1, 0.02)
}

func TestBadMarginalsAreRefused(t *testing.T) {
	m, set := shops()
	for text, want := range map[string]string{
		"variable,q0.1,q0.9\na,1,2\n":                        `a column "step" or "time"`,
		"step,variable,q0.5\n1,a,2\n":                        "two columns of quantiles",
		"step,variable,q0.1,q0.9\n0,a,1,2\n":                 "from 1 up",
		"step,variable,q0.1,q0.9\n1,a,1,x\n":                 "not a number",
		"step,variable,q0.1,q0.9\n1,a,1,\n":                  "two quantiles or more",
		"step,variable,q0.1,q0.9\n1,z,1,2\n":                 `no variable "z"`,
		"step,q0.1,q0.9\n1,1,2\n":                            `a column "variable"`,
		"step,variable,q0.1,q0.9\n1,a,1,2\n1,a,1,2\n":        "two rows",
		"step,variable,q0.1,q0.9\n1,a,1,2\n3,a,1,2\n":        "no row for step 2",
		"step,time,variable,q0.1,q0.9\n1,2021-02-03,a,1,2\n": "no row for step 1, at 2021-02-04",
		"unique_id,ds,A-lo-80,B-hi-80\na,2021-02-04,1,2\n":   "keep the columns of one",
		"unique_id,ds,A-lo-100,A-hi-100\na,2021-02-04,1,2\n": "between 0 and 1",
	} {
		marginals, err := readMarginals(t, text)
		if err == nil {
			_, err = dcbn.Forecast(t.Context(), m, set, dcbn.ForecastOptions{Marginals: marginals})
		}
		check.Error(t, err, want)
	}
}
