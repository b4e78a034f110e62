package risk_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/families/filters"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// normal is the true model of market.
var normal = dcbn.Config{Marginals: dcbn.Marginal("normal"), Lags: []int{}, Plain: true}

// market has two prices that move by 1% a day, and a rate that moves by 0.05, all apart.
func market(rows int) *dataset.Set {
	x := synth.Process{Variables: 3}.Sample(rows, 1).Columns
	for j, size := range []float64{0.01, 0.01, 0.05} {
		floats.Scale(size, floats.CumSum(x[j], x[j]))
	}
	for _, column := range x[:2] {
		for i, logPrice := range column {
			column[i] = 100 * math.Exp(logPrice)
		}
	}
	set := dataset.New([]string{"a", "b", "rate"}, x)
	set.Options.Prepare = []string{"log_returns@?", "diff@rate"}
	return set
}

func assess(t *testing.T, m *dcbn.Model, set *dataset.Set, q risk.Question) (*risk.Measure, error) {
	q.Level, q.Horizon = 0.99, max(q.Horizon, 1)
	return risk.Assess(t.Context(), m, check.Must(m.History(set, 0)), q)
}

func TestAMixedBookLosesMoney(t *testing.T) {
	set := market(20000)
	m := check.Must(dcbn.Fit(t.Context(), set, normal))
	// A day's deviation is 3,000 in the price and 4,000 in the rate.
	q := risk.Question{Portfolio: risk.Portfolio{Weights: risk.Weights{"a": 3e5, "rate": -8e4}, Money: true}, Horizon: 4}
	r := check.Must(assess(t, m, set, q))
	check.Near(t, "VaR", r.VaR, 2*5000*num.Quantile(0.99), 600)
	check.Near(t, "the rate's share", r.Contributions[2].ES/r.ES, 0.64, 0.03)

	q.Assumptions = []query.Assumption{
		{Name: "a", Step: 1, Through: 4, Value: -20, Percent: true},
		{Name: "rate", Step: 1, Through: 4, Value: set.Columns[2][19999] + 1},
	}
	q.Samples = 2000
	check.Near(t, "the scenario's loss", check.Must(assess(t, m, set, q)).VaR, 0.2*3e5+8e4, 1e-4)
}

func TestAPositionNeedsARecentPrice(t *testing.T) {
	set := market(400)
	m := check.Must(dcbn.Fit(t.Context(), set, normal))
	for _, filler := range []float64{math.NaN(), set.Columns[1][369]} {
		num.Fill(set.Columns[1][370:], filler)
		_, err := assess(t, m, set, risk.Question{Samples: 2000})
		check.Error(t, err, "1 of the 2 positions have had no new price: b for 30 rows")
		for _, p := range []risk.Portfolio{{Weights: risk.Weights{"a": 1}}, {MaxAge: 30}} {
			check.Must(assess(t, m, set, risk.Question{Portfolio: p, Samples: 2000}))
		}
	}
}

func TestAModelKnowsItsUnitsAndKeepsAnOldCalibration(t *testing.T) {
	set := synth.Returns(2, 300, 1)
	b := risk.Backtest{Portfolio: risk.Portfolio{Returns: risk.Simple, Level: 0.9}, Config: normal, Window: 290}
	m := check.Must(b.Run(t.Context(), catalog, set)).Last
	_, err := assess(t, m, set, risk.Question{Portfolio: risk.Portfolio{Returns: risk.Percent}})
	check.Error(t, err, "the model is of simple returns")

	half := func(weight float64) float64 {
		p := risk.Portfolio{Weights: risk.Weights{"v0000": weight, "v0001": 0.5}}
		return check.Must(assess(t, m, set, risk.Question{Portfolio: p, Samples: 2000})).VaR
	}
	plain := half(0.5)
	check.Near(t, "VaR at nearly the same weights", half(0.5001), plain, plain/1000)
	m.Calibration = &model.Calibration{Weights: []float64{0.5, 0.5}, Level: 0.99, Factor: 1.25}
	check.Near(t, "calibrated VaR", half(0.5), 1.25*plain, 1e-12)
}

func TestAShortsShortfallSettlesUnderHeavyTails(t *testing.T) {
	set := synth.Returns(1, 500, 1)
	floats.Scale(4, set.Columns[0])
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Marginals: dcbn.Marginal("returns"), Plain: true}))
	q := risk.Question{Portfolio: risk.Portfolio{Returns: risk.Log, Weights: risk.Weights{"v0000": -1}}}
	q.Horizon, q.Samples = 50, 20000
	for q.Seed = range 3 {
		if r := check.Must(assess(t, m, set, q)); !(r.ES < 2*r.VaR && r.ESError < r.ES/5) {
			t.Errorf("the shortfall is %v ± %v, beside a VaR of %v", r.ES, r.ESError, r.VaR)
		}
	}
}

func TestSeveralLevelsShareTheirPaths(t *testing.T) {
	set := market(400)
	m := check.Must(dcbn.Fit(t.Context(), set, normal))
	r := check.Must(assess(t, m, set, risk.Question{MoreLevels: []float64{0.99, 0.9}, Samples: 4000}))
	alone := risk.Question{Portfolio: risk.Portfolio{Level: 0.9}, Horizon: 1, Samples: 4000}
	want := check.Must(risk.Assess(t.Context(), m, check.Must(m.History(set, 0)), alone)).Figures
	if len(r.More) != 1 || !reflect.DeepEqual(r.More[0], want) || want.VaR >= r.VaR {
		t.Errorf("beside a VaR of %v, the further levels are %v, want %v", r.VaR, r.More, want)
	}
}

func TestADriftSetsTheExpectedReturnAndLeavesTheRisk(t *testing.T) {
	set := market(2000)
	m := check.Must(dcbn.Fit(t.Context(), set, normal))
	q := risk.Question{Portfolio: risk.Portfolio{Weights: risk.Weights{"a": 1}}, Horizon: 100, Samples: 4000}
	q.Drifts = []scenario.Drift{{Name: "?", Value: 0.2, Percent: true, PerStep: true}}
	r := check.Must(assess(t, m, set, q))
	check.Near(t, "the mean gain", -*r.MeanLoss, math.Pow(1.002, 100)-1, 0.001)
	check.Near(t, "the rare log return", math.Log(1-r.VaR), 100*math.Log(1.002)-0.005-0.1*num.Quantile(0.99), 0.015)

	q.Assumptions = []query.Assumption{{Name: "a", Step: 1, Value: 50, Percent: true}}
	check.Near(t, "after a shock", 1-*check.Must(assess(t, m, set, q)).MeanLoss, 1.5*math.Pow(1.002, 99), 0.02)

	q.Drifts[0].PerStep = false
	_, err := assess(t, m, set, q)
	check.Error(t, err, "how long a year is")
}

func TestWithoutViolationsNoMethodIsCalledBetter(t *testing.T) {
	set := synth.Returns(2, 560, 1)
	for _, column := range set.Columns {
		floats.Scale(0.5, column[500:])
	}
	b := risk.Backtest{Portfolio: risk.Portfolio{Returns: risk.Simple, Level: 0.99}, Config: normal, Window: 500}
	if o := check.Must(b.Run(t.Context(), catalog, set)); !strings.Contains(o.Verdict, "about as well as") {
		t.Error(o.Verdict)
	}
}

func TestEveryMethodIsRightOverSeveralDaysAtSeveralLevels(t *testing.T) {
	set := market(1501)
	b := risk.Backtest{
		Portfolio: risk.Portfolio{Weights: risk.Weights{"a": 300, "rate": -80}, Money: true, Level: 0.95},
		Config:    normal, Horizon: 9, MoreLevels: []float64{0.8}, Refit: 500, Samples: 1000,
		Rival: synth.Family[sdk.Filter](filters.Families(), "garch"),
	}
	o := check.Must(b.Run(t.Context(), catalog, set))
	a, rate := set.Columns[0], set.Columns[2]
	check.Near(t, "periods", float64(len(o.Losses)), 55, 0)
	check.Near(t, "the second loss", o.Losses[1], 300*(1-a[1018]/a[1009])+80*(rate[1018]-rate[1009]), 1e-9)
	for _, m := range slices.Concat(o.Methods, o.More) {
		z := num.Quantile(m.Level)
		check.Near(t, fmt.Sprint(m.Name, " VaR at ", m.Level), stat.Mean(m.VaR, nil), 15*z, 2.5)
		check.Near(t, m.Name+" ES", stat.Mean(m.ES, nil), 15*math.Exp(num.LogNormal(z))/(1-m.Level), 2.5)
	}
}

func TestABacktestFollowsDatedWeightsAndAssetsThatComeAndGo(t *testing.T) {
	set := market(601)
	a, b := set.Columns[0], set.Columns[1]
	test := risk.Backtest{Portfolio: risk.Portfolio{Level: 0.9}, Config: normal, Window: 200, Samples: 400}
	loss := func(o *risk.Outcome, row int) float64 { return o.Losses[slices.Index(o.Times, fmt.Sprint(row))] }

	// Time counts the rows of returns, so the move at time t is from price t−1 to price t.
	test.Dated = map[string]risk.Weights{"300": {"a": 1}, "400": {"b": -2}}
	o := check.Must(test.Run(t.Context(), catalog, set))
	check.Near(t, "days", float64(len(o.Losses)), 300, 0)
	check.Near(t, "the first book's last loss", loss(o, 400), 1-a[400]/a[399], 1e-12)
	check.Near(t, "the second book's first loss", loss(o, 401), 2*(b[401]/b[400]-1), 1e-12)
	for _, m := range o.Methods {
		check.Near(t, m.Name+"'s second VaR over its first", stat.Mean(m.VaR[100:], nil)/stat.Mean(m.VaR[:100], nil), 2, 0.7)
	}

	test.Dated = nil
	num.Fill(a[:230], math.NaN())
	num.Fill(b[500:], math.NaN())
	num.Fill(b[250:253], math.NaN())
	o = check.Must(test.Run(t.Context(), catalog, set))
	check.Near(t, "a loss before a lists", loss(o, 220), 1-b[220]/b[219], 1e-12)
	check.Near(t, "a loss across a gap", loss(o, 253), 1-b[253]/b[249], 1e-12)
	check.Near(t, "its VaR over the next", o.Methods[0].VaR[49]/o.Methods[0].VaR[50], 2, 0.4)
	check.Near(t, "a loss of both", loss(o, 450), 1-(a[450]/a[449]+b[450]/b[449])/2, 1e-12)
	check.Near(t, "a loss after b dies", loss(o, 550), 1-a[550]/a[549], 1e-12)
	if got := strings.Join(o.Warnings, ""); !strings.Contains(got, "a in 100, b in 93") {
		t.Errorf("the warning is %q", got)
	}
}

func TestVaRFollowsACrashThatTheWindowNeverHinted(t *testing.T) {
	set := synth.Process{Variables: 2}.Sample(510, 1)
	for _, column := range set.Columns {
		for i, x := range column {
			column[i] = max(0.01*x, -0.015) // as under a daily limit, which is then lifted
		}
		copy(column[502:], []float64{-0.05, -0.08, -0.12, -0.18})
	}
	b := risk.Backtest{
		Portfolio: risk.Portfolio{Returns: risk.Log, Level: 0.99}, Config: catalog.Presets["returns"], Window: 500,
	}
	if v := check.Must(b.Run(t.Context(), catalog, set)).Methods[0].VaR; v[6] < 1.5*v[0] {
		t.Errorf("the VaR goes from %v to %v", v[0], v[6])
	}
}
