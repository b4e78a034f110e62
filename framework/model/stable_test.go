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
)

func TestAProcessFittedToAnExplosionIsStable(t *testing.T) {
	set := synth.Independent(1, 1.02).Sample(200, 1)
	reach := 5 * math.Max(slices.Max(set.Columns[0]), -slices.Min(set.Columns[0]))
	config := dcbn.Config{Season: choice("none"), Filters: []dcbn.Choice{}, Marginals: dcbn.Marginal("normal")}
	for _, process := range []string{"network", "student"} {
		for _, plain := range []bool{false, true} {
			config.Process, config.Plain = choice(process), plain
			x := simulate(saved(t, set, config), 5000)[0]
			check.Near(t, process+": share far out", share(x, func(x float64) bool { return math.Abs(x) > reach }), 0, 0)
		}
	}
}

func TestAStableProcessIsLeftAlone(t *testing.T) {
	config := dcbn.Config{Season: choice("none"), Filters: []dcbn.Choice{}}
	m := saved(t, synth.Independent(1, 0.98).Sample(20000, 1), config)
	check.Near(t, "autocorrelation", autocorrelation(simulate(m, 40000)[0]), 0.98, 0.006)
}

func TestACancelledFitSpoilsNoOther(t *testing.T) {
	trainer := check.Must(dcbn.NewCatalog(dcbn.Builtins()).Trainer(synth.Sparse(3, 1).Sample(200, 1)))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := trainer.Fit(cancelled, dcbn.Config{})
	check.Error(t, err, "canceled")
	check.Must(trainer.Fit(t.Context(), dcbn.Config{}))
}

func TestTheDampingOfAStoredModelWeakensThePastOfAnyLaw(t *testing.T) {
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
