package network

import (
	"fmt"
	"testing"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/sdk"
)

// sifter is a learner of three noisy variables, with the given weight on each arrow.
func sifter(arrows search.Graph, weights [][]float64) *learner {
	l := &learner{
		design: &sdk.Design{Names: []string{"a", "b", "c"}}, arrows: arrows, noise: []float64{0.2, 0.2, 0.2},
		adjusted: &confound.Adjusted{Past: [][]int{{6}, {7}, {8}}},
		causal:   &search.Problem{Rules: &search.Rules{Required: make(search.Graph, 3)}},
	}
	for child, parents := range arrows {
		t := tested{parents: parents}
		for _, weight := range weights[child] {
			t.evidence = append(t.evidence, evidence{weight: weight})
		}
		l.tests = append(l.tests, t)
	}
	return l
}

func TestOnlyAWeakEchoOfTheSameSignIsDropped(t *testing.T) {
	for back, want := range map[float64]string{0.1: "[[] [3] []]", -0.1: "[[4] [3] []]", 0.25: "[[4] [3] []]"} {
		l := sifter(search.Graph{{4}, {3}, nil}, [][]float64{{back}, {0.3}, nil})
		if l.dropEchoes(); fmt.Sprint(l.arrows) != want {
			t.Errorf("with %v back, got %v", back, l.arrows)
		}
	}
}

func TestOnlyAWeakShortcutOfTheDetoursSignIsDropped(t *testing.T) {
	for direct, want := range map[float64]string{-0.05: "[[] [0] [1]]", 0.05: "[[] [0] [0 1]]", -0.2: "[[] [0] [0 1]]"} {
		l := sifter(search.Graph{nil, {0}, {0, 1}}, [][]float64{nil, {0.3}, {direct, -0.3}})
		if l.dropDetours(); fmt.Sprint(l.arrows) != want {
			t.Errorf("with a shortcut of %v, got %v", direct, l.arrows)
		}
	}
}
