package auto_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/families/marginals"
	"github.com/dcbn/dcbn/framework/auto"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

func TestReturnsGetTheFactorProcess(t *testing.T) {
	m := check.Must(dcbn.Fit(t.Context(), synth.Returns(12, 1000, 1), dcbn.Config{Auto: true}))
	if !strings.Contains(m.Description, "network around factor") || m.Edges() == nil {
		t.Errorf("auto chose %s", m.Description)
	}
}

func TestWhatIsSetStaysAsSet(t *testing.T) {
	m := check.Must(dcbn.Fit(t.Context(), synth.Returns(12, 400, 1), dcbn.Config{Auto: true, Lags: []int{2, 5}}))
	if !slices.Equal(m.Lags, []int{2, 5}) {
		t.Errorf("auto chose %s", m.Description)
	}
}

func TestRowsTooFewToHoldOutGetTheDefault(t *testing.T) {
	set := synth.Independent(2, 0.5).Sample(6, 1)
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Auto: true}))
	if want := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{})).Description; m.Description != want {
		t.Errorf("auto chose %s", m.Description)
	}
}

var normal = synth.Family[sdk.Marginal](marginals.Families(), "normal")

// boastful is a normal marginal that wins by its bits, and then has a fault.
type boastful struct {
	// bias is added to its draws, and mostRows are all that it can be fitted to.
	bias     float64
	mostRows int
}

func (b boastful) Info() sdk.Info {
	info := normal.Info()
	info.Name = "boastful"
	return info
}

func (b boastful) Fit(o sdk.Options, x []float64) (sdk.Params, error) {
	if len(x) > b.mostRows {
		return nil, errors.New("too many rows")
	}
	return normal.Fit(o, x)
}

func (b boastful) LogDensity(p sdk.Params, x, out []float64) error {
	defer floats.AddConst(1, out)
	return normal.LogDensity(p, x, out)
}

func (boastful) Normalize(p sdk.Params, x, z []float64) error { return normal.Normalize(p, x, z) }

func (b boastful) Invert(p sdk.Params, z, x []float64) error {
	defer floats.AddConst(b.bias, x)
	return sdk.InvertMarginal(normal, p, z, x)
}

func TestBitsAloneDoNotWin(t *testing.T) {
	const rows = 600
	for _, c := range []struct {
		family           boastful
		chosen, rejected string
	}{
		{boastful{mostRows: rows}, "boastful", ""},
		{boastful{mostRows: rows, bias: 1}, "smooth", "its forecasts are worse"},
		{boastful{mostRows: rows, bias: 40}, "smooth", "its forecasts are worse"},
		{boastful{mostRows: rows - 1}, "smooth", ""},
	} {
		library := dcbn.Open(nil, c.family)
		library.Chooser = auto.Chooser{Stages: [][]auto.Change{{{Config: dcbn.Config{Marginals: dcbn.Marginal("boastful")}}}}}
		m := check.Must(library.Fit(t.Context(), synth.Independent(3, 0.6).Sample(rows, 1), dcbn.Config{Auto: true}))
		if m.Variables[0].Marginal != c.chosen || m.Trials[1].Rejected != c.rejected {
			t.Errorf("%+v: auto chose %s, after %+v", c.family, m.Description, m.Trials)
		}
	}
}

func TestALongerPastIsTakenOnlyWhereItPays(t *testing.T) {
	for _, lag := range []int{1, 3} {
		truth := synth.Independent(3, 0.5)
		truth.Edges = append(truth.Edges, synth.Edge{To: 1, Lag: lag, Weight: 0.6})
		m := check.Must(dcbn.Fit(t.Context(), truth.Sample(1500, 1), dcbn.Config{Auto: true}))
		if got := slices.Max(m.Lags); got != lag {
			t.Errorf("with a parent at lag %d, auto chose %s", lag, m.Description)
		}
	}
}

// A second moving scale would read the first one's residuals, which nothing corrects in a simulation.
func TestNoColumnGetsTwoMovingScales(t *testing.T) {
	set := synth.Returns(3, 1500, 1)
	for _, column := range set.Columns[:2] {
		floats.CumSum(column, column)
	}
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Auto: true}))
	if len(m.Filters) != 2 || !slices.Equal(m.Filters[1].Variables, []int{2}) {
		t.Errorf("auto chose %s", m.Description)
	}
}
