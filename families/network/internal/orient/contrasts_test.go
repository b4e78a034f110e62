package orient

import (
	"testing"

	"github.com/dcbn/dcbn/internal/num"
)

// Each of many edges has too little skew to be directed alone.
func TestFaintSkewDirectsEdgesTogether(t *testing.T) {
	const count, rows, terms = 60, 600, 6
	random := num.Random(1, 0)
	for _, c := range []struct{ rho, skew float64 }{{0.5, 1}, {-0.3, 1}, {0.5, -1}} {
		edges := make([]edge, count)
		for k := range edges {
			pair := [2][]float64(num.Columns(2, rows))
			for i := range rows {
				for range terms {
					pair[0][i] += c.skew * random.ExpFloat64()
					pair[1][i] += c.skew * random.ExpFloat64()
				}
				pair[1][i] += c.rho * pair[0][i]
			}
			both := [2][]float64{standardized(pair[0], nil), standardized(pair[1], nil)}
			edges[k] = edge{u: 0, v: 1, inflation: 1}
			edges[k].measure(both, both)
			edges[k].entropy = 0
		}
		right := 0
		for _, verdict := range judge(edges, rows) {
			right += verdict.To
		}
		if right < count*9/10 {
			t.Errorf("%+v: %d of %d edges point the right way", c, right, count)
		}
	}
}
