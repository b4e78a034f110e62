package stability_test

import (
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/synth"
	"github.com/dcbn/dcbn/sdk"
)

var catalog = dcbn.NewCatalog(dcbn.Builtins())

func TestTheNullExposesFalseEdges(t *testing.T) {
	// The AIC lets many false edges in beside the one that is true.
	truth := synth.Independent(8, 0.5)
	truth.Edges = append(truth.Edges, synth.Edge{To: 1, Lag: 1, Weight: 0.4})
	trainer := check.Must(catalog.Trainer(truth.Sample(1500, 1)))
	m := check.Must(trainer.Fit(t.Context(), dcbn.Config{Scorer: dcbn.Choice{Name: "aic"}}))
	check.NoError(t, stability.Bootstrap{Count: 40}.Run(t.Context(), trainer, m.Config, m.Edges()))
	var spurious, confidence float64
	for _, e := range m.Edges() {
		if real := e.From == e.To || e.From == "v0000" && e.To == "v0001" && e.Lag == 1; real &&
			(*e.Confidence < 1 || e.Q != nil && *e.Q > 0.05) || !real && *e.Q <= 0.05 {
			t.Errorf("%s@%d -> %s has confidence %v and is judged wrongly", e.From, e.Lag, e.To, *e.Confidence)
		} else if !real {
			spurious, confidence = spurious+1, confidence+*e.Confidence
		}
	}
	if spurious < 5 || confidence/spurious > 0.8 {
		t.Errorf("%v false edges, of mean confidence %v", spurious, confidence/spurious)
	}
}

func TestConsensus(t *testing.T) {
	ab := sdk.Edge{From: "a", To: "b", Strength: 3}
	ba := sdk.Edge{From: "b", To: "a", Strength: 3}
	lagged := sdk.Edge{From: "a", To: "b", Lag: 1}
	got := stability.Consensus([][]sdk.Edge{{ab, lagged}, {ba}, {ba}, {}}, 0.5)
	if len(got) != 1 || got[0].From != "b" || got[0].Undirected || *got[0].Confidence != 0.75 || got[0].Strength != 2.25 {
		t.Errorf("got %+v", got)
	}
	if got := stability.Consensus([][]sdk.Edge{{ab}, {ba}}, 0.5); !got[0].Undirected {
		t.Error("graphs that disagree gave a direction")
	}
}
