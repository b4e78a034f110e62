package query_test

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/check"
)

func TestCovarianceAndAssumptionsSpanSeveralSteps(t *testing.T) {
	// The second variable is the first plus noise, each of variance 1.
	set := synth.Process{Variables: 2, Edges: []synth.Edge{{To: 1, Weight: 1}}}.Sample(20000, 1)
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Marginals: dcbn.Marginal("normal")}))
	h := check.Must(m.History(set, 0))
	q := query.Question{Horizon: 4, Covariance: true, Samples: 20000}
	c := check.Must(query.Forecast(t.Context(), m, h, q)).Covariance
	check.Near(t, "covariance", c[0][1], 4, 0.2)
	check.Near(t, "variance", c[1][1], 8, 0.3)

	q = query.Question{
		Horizon: 4, Assumptions: []query.Assumption{check.Must(scenario.ParseAssumption("v0000@2..3=2", false))},
	}
	for step, s := range check.Must(query.Forecast(t.Context(), m, h, q)).Summaries[1] {
		check.Near(t, "mean", s.Mean, 2*(1.5-math.Abs(float64(step)-1.5)), 0.06)
	}
	for _, text := range []string{"a@3..2=1", "a@1..=1", "a@1..0=1"} {
		_, err := scenario.ParseAssumption(text, false)
		check.Error(t, err, "SPY@1..10=-20%")
	}
}
