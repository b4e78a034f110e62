package query_test

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
)

func TestWholesAreThoseOfThePaths(t *testing.T) {
	set := synth.Sparse(3, 1).Sample(300, 1)
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{}))
	q := query.Question{Horizon: 5, Samples: 1000, Quantiles: []float64{0.9}, KeepPaths: true, Wholes: true}
	p := check.Must(query.ForecastEach(t.Context(), m, set, q))[0]
	var peaksBelow, totalsBelow float64
	for path := range p.Samples {
		peak, total := math.Inf(-1), 0.0
		for step := range q.Horizon {
			cell := step*p.Samples + path
			peak = max(peak, p.Paths[0][cell]+p.Paths[1][cell]+p.Paths[2][cell])
			total += p.Paths[1][cell]
		}
		if peak <= p.Wholes[3].Peak.Quantiles[0] {
			peaksBelow++
		}
		if total <= p.Wholes[1].Total.Quantiles[0] {
			totalsBelow++
		}
	}
	check.Near(t, "peaks of the sum below their quantile", peaksBelow, 900, 2)
	check.Near(t, "totals below their quantile", totalsBelow, 900, 2)
}
