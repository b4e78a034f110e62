package stability_test

import (
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

var catalog = dcbn.NewCatalog(dcbn.Builtins())

func TestTheBootstrapTellsTrueEdgesFromFalse(t *testing.T) {
	// The AIC lets many false edges in beside a collider.
	truth := synth.Independent(6, 0.5)
	truth.Edges = append(truth.Edges, synth.Edge{From: 0, To: 2, Weight: 0.5}, synth.Edge{From: 1, To: 2, Weight: 0.5})
	trainer := check.Must(catalog.Trainer(truth.Sample(1200, 1)))
	m := check.Must(trainer.Fit(t.Context(), dcbn.Config{Scorer: dcbn.Choice{Name: "aic"}}))
	check.NoError(t, stability.Bootstrap{Count: 20}.Run(t.Context(), trainer, m.Config, m.Edges()))
	var spurious, confidence float64
	for _, e := range m.Edges() {
		collider := e.From < "v0002" && e.To == "v0002" && e.Lag == 0
		switch {
		case collider && (*e.Confidence < 1 || *e.Q > 1e-6):
			t.Errorf("%s -> %s has confidence %v and q = %v", e.From, e.To, *e.Confidence, *e.Q)
		case e.Lag > 0 && e.DirectionConfidence != nil:
			t.Errorf("time does not direct %s@1 -> %s", e.From, e.To)
		case !collider && e.From != e.To:
			spurious++
			confidence += *e.Confidence
			if *e.Q <= 0.01 {
				t.Errorf("%s@%d -> %s is false, and has q = %v", e.From, e.Lag, e.To, *e.Q)
			}
		}
	}
	if spurious < 4 || confidence/spurious > 0.8 {
		t.Errorf("%v false edges, of mean confidence %v", spurious, confidence/spurious)
	}
}

func TestOnlyACompelledDirectionHasConfidence(t *testing.T) {
	truth := synth.Process{Variables: 5, Edges: []synth.Edge{
		{From: 0, To: 2, Weight: 0.5}, {From: 1, To: 2, Weight: 0.5}, {From: 3, To: 4, Weight: 0.5},
	}}
	trainer := check.Must(catalog.Trainer(truth.Sample(1000, 1)))
	m := check.Must(trainer.Fit(t.Context(), dcbn.Config{}))
	check.NoError(t, stability.Bootstrap{Count: 20}.Run(t.Context(), trainer, m.Config, m.Edges()))
	check.Near(t, "edges", float64(len(m.Edges())), 3, 0)
	for _, e := range m.Edges() {
		want := 0.5
		if e.To == "v0002" {
			want = 1
		}
		check.Near(t, e.From+" -> "+e.To, *e.DirectionConfidence, want, 0.2)
	}
}

func TestDirectionConfidenceCountsAnUndirectedEdgeHalf(t *testing.T) {
	ab, ba := sdk.Edge{From: "a", To: "b"}, sdk.Edge{From: "b", To: "a"}
	open := sdk.Edge{From: "a", To: "b", Undirected: true}
	var draws []stability.Draw
	for _, graph := range [][]sdk.Edge{{ba}, {ba}, {ab}, {open}, {}} {
		draws = append(draws, stability.Draw{Resampled: graph})
	}
	edges := []sdk.Edge{ba, ab}
	stability.Annotate(edges, draws)
	check.Near(t, "confidence", *edges[0].Confidence, 4.0/5, 1e-12)
	check.Near(t, "b -> a", *edges[0].DirectionConfidence, 2.5/4, 1e-12)
	check.Near(t, "a -> b", *edges[1].DirectionConfidence, 1.5/4, 1e-12)
}

func TestConsensus(t *testing.T) {
	ab := sdk.Edge{From: "a", To: "b", Strength: 3}
	ba := sdk.Edge{From: "b", To: "a", Strength: 3, Weight: new(-0.5)}
	lagged := sdk.Edge{From: "a", To: "b", Lag: 1}
	got := stability.Consensus([][]sdk.Edge{{ab, lagged}, {ba}, {ba}, {}}, 0.5)
	if len(got) != 1 || got[0].From != "b" || got[0].Undirected || *got[0].Confidence != 0.75 || got[0].Strength != 2.25 ||
		*got[0].Weight != -0.5 {
		t.Errorf("got %+v", got)
	}
	if got := stability.Consensus([][]sdk.Edge{{ab}, {ba}}, 0.5); !got[0].Undirected {
		t.Error("graphs that disagree gave a direction")
	}
}
