package spectrum

import (
	"testing"

	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestTheRegressionGramEqualsThePlainOne(t *testing.T) {
	const series, order = 3, 7
	var pieces [][][]float64
	for _, x := range synth.Sparse(series, 1).Sample(100, 1).Columns {
		pieces = append(pieces, [][]float64{x[:40], x[40:44], x[44:]})
	}
	plain := make([][]float64, series*(order+1))
	for column := range plain {
		lag := (column/series + 1) % (order + 1)
		for _, x := range pieces[column%series] {
			for row := order; row < len(x); row++ {
				plain[column] = append(plain[column], x[row-lag])
			}
		}
	}
	got, rows := regressionGram(pieces, laggedProducts(pieces, order))
	check.Near(t, "rows", rows, float64(len(plain[0])), 0)
	want := num.Gram(plain)
	for a := range plain {
		for b := range a + 1 {
			check.Near(t, "product", got[a*len(plain)+b], want[a*len(plain)+b], 1e-9)
		}
	}
}
