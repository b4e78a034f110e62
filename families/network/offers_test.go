package network_test

import (
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
)

// wide is the fewest variables whose parents are sought among offers.
const wide = 1001

func TestAWideNetworkIsFoundBesideAFactorAndGaps(t *testing.T) {
	truth := synth.Sparse(wide, 1)
	set := synth.Hide(withFactor(truth.Sample(300, 1), 0, 0.5, atOnce), 0.01, 1)
	m := fit(t, set, dcbn.Config{})
	if f1 := truth.F1(m.Edges(), false); f1 < 0.8 || !found(m, "hidden factor") {
		t.Errorf("F1 %.2f, and found %q", f1, m.Findings)
	}
}

func TestThirtyRowsOfManySeriesShowTheirFactorAndNoEdge(t *testing.T) {
	m := fit(t, withFactor(synth.Independent(wide, 0).Sample(30, 1), 0, 0.6, atOnce), dcbn.Config{})
	if len(between(m)) > 2 || !found(m, "1 hidden factor") {
		t.Errorf("%d edges, and found %q", len(between(m)), m.Findings)
	}
}
