package dense

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// correlated returns normal scores in which variable j loads on one factor by loading(j, row).
func correlated(d, n int, seed uint64, loading func(j, i int) float64) [][]float64 {
	z, random := num.Columns(d, n), num.Random(seed, 0)
	for i := range n {
		factor := random.NormFloat64()
		for j := range z {
			b := loading(j, i)
			z[j][i] = b*factor + math.Sqrt(1-b*b)*random.NormFloat64()
		}
	}
	return z
}

func fit(t *testing.T, p sdk.Process, o sdk.Options, z [][]float64) *law {
	d := &sdk.Design{
		Names: make([]string, len(z)), Columns: z, Starts: []int{0}, MinLag: 1,
		Exogenous: make([]bool, len(z)), Ties: make([]sdk.Ties, len(z)),
	}
	return check.Must(p.Fit(t.Context(), check.Must(p.Info().Complete(o)), d)).(*law)
}

// logRatio is the mean over the rows.
func logRatio(t *testing.T, l *law, z [][]float64) (mean float64) {
	r := &sdk.Rows{
		Z: z, Ties: make([]sdk.Ties, len(z)), States: [][]float64{l.Traits().State}, Ratio: num.Columns(len(z), len(z[0])),
	}
	check.NoError(t, l.Advance(r))
	for _, column := range r.Ratio {
		mean += num.Sum(column) / float64(len(column))
	}
	return mean
}

func TestDCCFollowsACorrelationThatTurns(t *testing.T) {
	turning := func(j, i int) float64 { return 0.9 * math.Copysign(1, math.Cos(float64(j*i)*math.Pi/250)) }
	train, held := correlated(2, 2000, 1, turning), correlated(2, 2000, 2, turning)
	// Fixed, the correlation is 0 and gains nothing. Known, it would gain this much.
	most := -math.Log(1-math.Pow(0.81, 2)) / 2
	for _, p := range []sdk.Process{gaussianProcess{}, studentProcess{}} {
		if gain := logRatio(t, fit(t, p, sdk.Options{"dcc": true}, train), held); gain < 0.7*most || gain > most {
			t.Errorf("%s gains %v nats, of at most %v", p.Info().Name, gain, most)
		}
	}
	steady := fit(t, gaussianProcess{}, sdk.Options{"dcc": true}, correlated(2, 2000, 1, func(int, int) float64 {
		return 0.9
	}))
	check.Near(t, "the reaction to a steady correlation", steady.Reaction, 0, 0.01)
}

func TestShrinkageFollowsTheData(t *testing.T) {
	equal := func(int, int) float64 { return 0.6 }
	opposed := func(j, _ int) float64 { return 0.9 * float64(1-j%2*2) }
	for _, p := range []sdk.Process{gaussianProcess{}, studentProcess{}} {
		check.Near(t, "shrinkage of equal correlations", fit(t, p, nil, correlated(20, 60, 1, equal)).Shrinkage, 1, 0.25)
		check.Near(t, "shrinkage of opposed ones", fit(t, p, nil, correlated(6, 1000, 1, opposed)).Shrinkage, 0, 0.02)
	}
	l := fit(t, gaussianProcess{}, sdk.Options{"shrinkage": 0.5}, correlated(4, 5000, 1, opposed))
	// The correlations are ±0.81, and their mean is −0.27.
	check.Near(t, "a correlation shrunk halfway", l.Covariance[2]/math.Sqrt(l.Covariance[0]*l.Covariance[10]), 0.27, 0.02)
}

func TestOneWildRowDoesNotTakeDCCOver(t *testing.T) {
	l := &law{Order: []int{0, 1}, Nu: 5, Reaction: 0.05, Persistence: 0.95, target: []float64{1, 0, 0, 1}}
	q := []float64{1, 0, 0, 1}
	l.update(q, []float64{100, 100}, 20000)
	check.Near(t, "Q's corner", q[2], 0.05*7/20005*10000, 1e-12)
}
