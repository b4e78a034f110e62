package network_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func withFilters(t *testing.T, set *dataset.Set, config dcbn.Config) *dcbn.Model {
	return check.Must(dcbn.Fit(t.Context(), set, config))
}

func TestReturnsArePredictedByFactorsAndKeepTheirGraph(t *testing.T) {
	set, held := synth.Returns(6, 2500, 1), synth.Returns(6, 2000, 2)
	bits := func(m *dcbn.Model) float64 { return num.Sum(check.Must(m.Score(t.Context(), held)).Bits) }
	m, sparse := withFilters(t, set, dcbn.Config{}),
		withFilters(t, set, dcbn.Config{Copulas: []dcbn.Choice{{Name: "gaussian"}}})
	path := filepath.Join(t.TempDir(), "model.json")
	check.NoError(t, m.Save(path))
	m = check.Must(dcbn.Load(path))

	factors := withFilters(t, set, dcbn.Config{Process: dcbn.Choice{Name: "factor"}})
	check.Near(t, "bits beside the factor process", bits(m), bits(factors), 20)
	if bits(m) < bits(sparse)+100 || len(m.Edges()) != len(sparse.Edges()) {
		t.Errorf("%v bits and %d edges, against the network's %v and %d",
			bits(m), len(m.Edges()), bits(sparse), len(sparse.Edges()))
	}
	if _, linear := m.Intervened().Linear(); !linear {
		t.Error("an intervention does not follow the arrows")
	}
}

func TestReturnsThatLeadOthersKeepTheNetwork(t *testing.T) {
	set := synth.Returns(4, 2500, 1)
	for i, leader := range set.Columns[0][:2499] {
		set.Columns[1][i+1] += 0.8 * leader
	}
	if m := withFilters(t, set, dcbn.Config{}); len(m.Filters) != 1 || m.Process.Law.Traits().State != nil {
		t.Errorf("found %q", m.Findings)
	}
}

func TestTheNetworkDrawsTheFarFuture(t *testing.T) {
	const variables = 6
	law := withFilters(t, synth.Returns(variables, 2500, 1), dcbn.Config{}).Process.Law
	states := [][]float64{law.Traits().State}
	// step draws a row from the same noise and past each time, so that only a moving state changes it.
	step := func(first float64) float64 {
		z := append(num.Unknown(variables, 1), num.Columns(20*variables, 1)...)
		z[0][0] = first
		noise := num.Columns(variables, 1)
		for _, column := range noise {
			column[0] = 1
		}
		check.NoError(t, law.Advance(&sdk.Rows{Z: z, Noise: noise, Ties: make([]sdk.Ties, variables), States: states}))
		return z[variables-1][0]
	}
	for range 2 { // a known cell starts the count again
		step(1)
		var draws []float64
		for range 102 {
			draws = append(draws, step(math.NaN()))
		}
		if draws[0] == draws[1] || draws[99] == draws[100] || draws[100] != draws[101] {
			t.Errorf("drew %v, and later %v", draws[:2], draws[99:])
		}
	}
}
