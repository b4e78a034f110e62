package risk_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/families/filters"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

var catalog = dcbn.NewCatalog(dcbn.Builtins())

func TestRiskEqualsTheClosedForm(t *testing.T) {
	// b = a + noise, each with a deviation of 3%.
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 1}}}.Sample(100000, 1)
	for _, column := range set.Columns {
		floats.Scale(0.03, column)
	}
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Marginals: dcbn.Marginal("normal")}))
	h, z := check.Must(m.History(set, 0)), num.Quantile(0.99)
	assess := func(q risk.Question) *risk.Measure {
		q.Level, q.Samples = 0.99, 200000
		return check.Must(risk.Assess(t.Context(), m, h, q))
	}
	// One asset's log return compounds into a log-normal.
	r := assess(risk.Question{
		Portfolio: risk.Portfolio{Weights: risk.Weights{"v0000": 1}, Returns: risk.Log}, Horizon: 10,
	})
	spread := 0.03 * math.Sqrt(10)
	check.Near(t, "ten-day VaR", r.VaR, 1-math.Exp(-z*spread), 0.003)
	check.Near(t, "ten-day ES", r.ES, 1-math.Exp(spread*spread/2)*num.Phi(-z-spread)/0.01, 0.003)
	// Long b and short a leaves the noise, which is all b's.
	r = assess(risk.Question{
		Portfolio: risk.Portfolio{Weights: risk.Weights{"v0000": -1, "v0001": 1}, Returns: risk.Simple}, Horizon: 1,
	})
	check.Near(t, "hedged VaR", r.VaR, 0.03*z, 0.001)
	check.Near(t, "the hedge's part", r.Contributions[0].ES, 0, 0.002)
	check.Near(t, "parts of ES", r.Contributions[0].ES+r.Contributions[1].ES, r.ES, 1e-12)
	check.Near(t, "parts of VaR", r.Contributions[0].VaR+r.Contributions[1].VaR, r.VaR, 1e-12)
	// When b falls by 20%, a falls by half that.
	r = assess(risk.Question{
		Portfolio: risk.Portfolio{Weights: risk.Weights{"v0000": 1}, Returns: risk.Simple}, Horizon: 1,
		Assumptions: []query.Assumption{{Name: "v0001", Step: 1, Value: -20, Percent: true}},
	})
	check.Near(t, "stressed VaR", r.VaR, 0.1+z*0.03/math.Sqrt2, 0.002)
}

func TestAModelOfPriceLevelsIsRefused(t *testing.T) {
	set := synth.Returns(2, 800, 1)
	for _, column := range set.Columns {
		floats.AddConst(5, floats.CumSum(column, column))
	}
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	_, err := risk.Assess(t.Context(), m, check.Must(m.History(set, 0)),
		risk.Question{Portfolio: risk.Portfolio{Returns: risk.Percent, Level: 0.99}, Horizon: 1})
	check.Error(t, err, "looks like prices")
}

func TestNewRowsGoOnFromTheSavedState(t *testing.T) {
	returns, dir := synth.Returns(3, 620, 1).Columns, t.TempDir()
	lines := []string{}
	levels := []float64{100, 50, 20}
	day := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range 620 {
		for j := range levels {
			levels[j] *= math.Exp(returns[j][i])
		}
		lines = append(lines,
			fmt.Sprintf("%s,%v,%v,%v\n", day.AddDate(0, 0, i).Format(time.DateOnly), levels[0], levels[1], levels[2]))
	}
	read := func(start, end int) *dataset.Set {
		path := check.File(t, dir, "prices.csv", "date,a,b,c\n"+strings.Join(lines[start:end], ""))
		return check.Must(dataset.ReadRaw([]string{path},
			dataset.Options{Columns: []string{"a", "b", "c"}, Prepare: []string{dataset.LogReturns}}))
	}
	m := check.Must(dcbn.Fit(t.Context(), check.Must(read(0, 600).Prepared()), catalog.Presets["returns"]))
	assess := func(start, end int) *risk.Measure {
		q := risk.Question{Portfolio: risk.Portfolio{Returns: risk.Log, Level: 0.99}, Horizon: 1, Samples: 2000}
		return check.Must(risk.Assess(t.Context(), m, check.Must(m.History(read(start, end), 0)), q))
	}
	for _, rows := range [][2]int{{600, 620}, {590, 620}, {600, 601}, {599, 600}} {
		whole, fresh := assess(0, rows[1]), assess(rows[0], rows[1])
		check.Near(t, fmt.Sprint("VaR from rows ", rows), fresh.VaR, whole.VaR, 1e-12)
		if fresh.AsOf != whole.AsOf {
			t.Errorf("as of %s, want %s", fresh.AsOf, whole.AsOf)
		}
	}
	_, err := m.History(read(605, 620), 0)
	check.Error(t, err, "or the rows that follow 2021-08-22")
}

func TestBacktestHoldsItsLevelAndNeverLooksAhead(t *testing.T) {
	set := synth.Returns(3, 1500, 1)
	b := risk.Backtest{
		Portfolio: risk.Portfolio{Returns: risk.Log, Level: 0.95}, Config: catalog.Presets["returns"],
		Window: 500, Refit: 350, Samples: 500, Rival: synth.Family[sdk.Filter](filters.Families(), "garch"),
	}
	before := check.Must(b.Run(t.Context(), catalog, set))
	ours, historical := before.Methods[0], before.Methods[2]
	check.Near(t, "violations", ours.ViolationRate, 0.05, 0.02)
	if ours.Days != 1000 || ours.QuantileLoss > historical.QuantileLoss {
		t.Errorf("%d days, with loss %v against historical simulation's %v", ours.Days,
			ours.QuantileLoss, historical.QuantileLoss)
	}
	set.Columns[0][900] = -0.3
	for k, after := range check.Must(b.Run(t.Context(), catalog, set)).Methods {
		if !slices.Equal(after.VaR[:401], before.Methods[k].VaR[:401]) || after.ES[401] <= before.Methods[k].ES[401] {
			t.Errorf("%s: a crash changed the wrong days", after.Name)
		}
	}
}
