package graph

import (
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

func TestRankingScoresEveryOrderedPair(t *testing.T) {
	g := Graph{
		Names: []string{"a", "b", "c"},
		Edges: []sdk.Edge{
			{From: "a", To: "b", Lag: 1, Strength: 0.5}, {From: "a", To: "b", Lag: 2, Strength: 0.25},
			{From: "b", To: "c", Strength: 0.5, Undirected: true}, {From: "a", To: "a", Lag: 1, Strength: 9},
		},
		Unjoined: []sdk.Edge{{From: "c", To: "a", Strength: 0.125}},
	}
	var text strings.Builder
	check.NoError(t, g.Ranking().WriteCSV(&text))
	const want = `from,to,score,joined
a,b,0.75,true
b,c,0.25,true
c,b,0.25,true
c,a,0.125,false
a,c,0,false
b,a,0,false
`
	if text.String() != want {
		t.Errorf("the ranking is\n%s", text.String())
	}
}

func TestLoadingsAreByFactorAndVariable(t *testing.T) {
	var text strings.Builder
	g := Graph{Names: []string{"a", "b"}, Hidden: [][]float64{{0.5, 0.25}, {-0.5, 0.75}}}
	check.NoError(t, g.Loadings().WriteCSV(&text))
	if want := "factor,variable,loading\n1,a,0.5\n1,b,0.25\n2,a,-0.5\n2,b,0.75\n"; text.String() != want {
		t.Errorf("the loadings are\n%s", text.String())
	}
}
