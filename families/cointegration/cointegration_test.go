package cointegration

import (
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// walks returns training data of levels, with their changes as residuals. The first two keep a gap of that memory.
func walks(variables, rows int, memory float64, seed uint64) *sdk.Training {
	random := num.Random(seed, 0)
	values, changes := num.Columns(variables, rows), num.Columns(variables, rows)
	for i := 1; i < rows; i++ {
		for j := range values {
			changes[j][i] = random.NormFloat64()
		}
		changes[1][i] -= (1 - memory) * (values[1][i-1] - values[0][i-1])
		for j := range values {
			values[j][i] = values[j][i-1] + changes[j][i]
		}
	}
	t := &sdk.Training{Sequences: []sdk.Sequence{{X: changes, Values: values}}, Changes: make([]bool, variables)}
	for j := range variables {
		t.Names = append(t.Names, string(rune('a'+j)))
	}
	return t
}

func TestIndependentWalksAreSeldomTied(t *testing.T) {
	const trials = 200
	for _, size := range [][2]int{{2, 60}, {2, 1000}, {10, 60}, {10, 500}, {40, 200}} {
		tied := 0.0
		for seed := range uint64(trials) {
			if check.Must(Filter{}.Adapt(nil, walks(size[0], size[1], 1, seed))).Variables != nil {
				tied++
			}
		}
		if tied > 0.09*trials {
			t.Errorf("%d walks of %d rows are tied in %v of %d sets", size[0], size[1], tied, trials)
		}
	}
}

func TestAFollowerIsTiedToItsLeaderWithItsPull(t *testing.T) {
	training := walks(5, 4000, 0.9, 2)
	a := check.Must(Filter{}.Adapt(nil, training))
	if len(a.Edges) != 1 || a.Edges[0].From != "a" || a.Edges[0].To != "b" || *a.Edges[0].Weight <= 0 {
		t.Fatalf("the edges are %+v", a.Edges)
	}
	tie := check.Must(decode(a.Params)).ties[0]
	check.Near(t, "the pull on a unit of the gap", tie.pull*tie.own, 0.1, 0.02)
	check.Near(t, "the multiple", -tie.opposite/tie.own, 1, 0.05)
}
