package model

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// With 40% of 500 rows drawn independently, a correlation would vary between draws by √200/500 = 0.028.
func TestCompletedMomentsHardlyDependOnTheDraw(t *testing.T) {
	const rows, draws = 500, 12
	z, random := num.Columns(6, rows), num.Random(1, 0)
	for i := range rows {
		common := random.NormFloat64()
		for j := range z {
			if z[j][i] = 0.5*common + 0.87*random.NormFloat64(); j < 2 && i < 200 {
				z[j][i] = math.NaN()
			}
		}
	}
	correlations := num.Columns(3, draws)
	for seed := range draws {
		whole := complete(t.Context(), z, []dataset.Sequence{{End: rows}}, []int{1}, uint64(100*seed))
		correlations[0][seed] = stat.Correlation(whole[0], whole[1], nil)
		correlations[1][seed] = stat.Correlation(whole[0], whole[4], nil)
		correlations[2][seed] = stat.Correlation(whole[0][1:], whole[4][:rows-1], nil)
	}
	seen := num.Rows(z, 200, rows)
	check.Near(t, "the correlation", stat.Mean(correlations[0], nil), stat.Correlation(seen[0], seen[1], nil), 0.02)
	for _, r := range correlations {
		check.Near(t, "a correlation's deviation", stat.StdDev(r, nil), 0, 0.012)
	}
}
