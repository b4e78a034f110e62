package model_test

import (
	"bytes"
	"context"
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func TestAnExplosiveProcessIsDampedOrRefused(t *testing.T) {
	set := synth.Independent(1, 1.02).Sample(200, 1)
	reach := 5 * math.Max(slices.Max(set.Columns[0]), -slices.Min(set.Columns[0]))
	config := dcbn.Config{Season: choice("none"), Filters: []dcbn.Choice{}, Marginals: dcbn.Marginal("normal")}
	for _, process := range []string{"network", "student"} {
		config.Process = choice(process)
		x := simulate(saved(t, set, config), 5000)[0]
		check.Near(t, process+": share far out", share(x, func(x float64) bool { return math.Abs(x) > reach }), 0, 0)
	}

	config.Process, config.Plain = choice("network"), true
	m := saved(t, set, config)
	check.Must(m.Resume(num.Random(1, 0)).Draw(3))
	_, err := m.Resume(num.Random(1, 0)).Draw(5000)
	check.Error(t, err, "has run away")
}

func TestAStableProcessIsLeftAlone(t *testing.T) {
	config := dcbn.Config{Season: choice("none"), Filters: []dcbn.Choice{}}
	if m := saved(t, synth.Independent(3, 0.98).Sample(3000, 1), config); m.Process.Damping != 0 {
		t.Errorf("found %q", m.Findings)
	}
}

// doubling is a filter that predicts twice the last value.
type doubling struct{}

func (doubling) Info() sdk.Info { return sdk.Info{Kind: sdk.KindFilter, Name: "doubling"} }

func (doubling) Fit(sdk.Options, [][][]float64) (sdk.Params, error) { return nil, nil }

func (doubling) Start(sdk.Params) ([]float64, error) { return []float64{0}, nil }

func (doubling) Advance(_ sdk.Params, r *sdk.Run) error {
	for i := range r.Rows() {
		r.State(i)[0] = r.Observe(0, i, 2*r.State(i)[0], 1)
	}
	return nil
}

func TestAFilterThatRunsAwayIsDroppedUnlessAskedFor(t *testing.T) {
	catalog := dcbn.NewCatalog(dcbn.Builtins().With(doubling{}))
	catalog.Default.Filters = []dcbn.Choice{choice("doubling")}
	set := synth.Independent(1, 0.5).Sample(300, 1)
	if m := check.Must(catalog.Fit(t.Context(), set, dcbn.Config{})); len(m.Filters) != 0 {
		t.Errorf("the default kept %s", m.Filters[0].Name)
	}
	m := check.Must(catalog.Fit(t.Context(), set, dcbn.Config{Filters: catalog.Default.Filters}))
	_, err := m.Resume(num.Random(1, 0)).Draw(300)
	check.Error(t, err, "has run away")
}

func TestACancelledFitSpoilsNoOther(t *testing.T) {
	trainer := check.Must(dcbn.NewCatalog(dcbn.Builtins()).Trainer(synth.Sparse(3, 1).Sample(200, 1)))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := trainer.Fit(cancelled, dcbn.Config{})
	check.Error(t, err, "canceled")
	check.Must(trainer.Fit(t.Context(), dcbn.Config{}))
}

func TestDampingWeakensThePastOfAnyLaw(t *testing.T) {
	set := synth.Independent(1, 0.8).Sample(4000, 1)
	for _, process := range []string{"network", "student"} {
		var file bytes.Buffer
		m := saved(t, set, dcbn.Config{Process: choice(process), Marginals: dcbn.Marginal("normal"), Plain: true})
		m.Process.Damping = 0.5
		check.NoError(t, m.Write(&file))
		damped := check.Must(model.Parse(file.Bytes(), dcbn.Builtins()))
		check.Near(t, process, autocorrelation(simulate(damped, 5000)[0]), 0.4, 0.05)
	}
}
