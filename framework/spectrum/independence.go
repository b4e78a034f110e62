package spectrum

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// alpha is the chance of any false edge in the undirected graph.
const alpha = 0.01

// Test holds the p-values of a pair's independence at all lags.
type Test struct {
	// Marginal tests the two alone, and Conditional given all other series.
	Marginal, Conditional float64
	// Joined marks an edge of the undirected graph.
	Joined bool
}

// tests tests each of a Matrix's Pairs within a band, at half the estimate's r, since
// oversmoothing a delay leaves a false partial coherence. The undirected graph
// keeps the chance of any false edge at alpha, by Holm's method.
func (e *estimate) tests(band Band) []Test {
	const fewestFrequencies = 16
	m := len(e.coefficients)
	sm := newFineSmoother(e.sample, e.leastR(max(e.r/2, float64(m)/2)), fewestFrequencies)
	pairs := coherences(sm.smooth, sm.smooth, m)
	null := newNull(sm, band)
	tests := make([]Test, len(pairs))
	conditional := make([]float64, len(pairs))
	for k, pair := range pairs {
		kappa := e.dispersion(pair.A, pair.B)
		conditional[k] = null.p(pair.Partial, m-2, kappa)
		tests[k] = Test{Marginal: null.p(pair.Coherence, 0, kappa), Conditional: conditional[k]}
	}
	order := make([]int, len(pairs))
	floats.Argsort(conditional, order)
	for rank := 0; rank < len(order) && conditional[rank]*float64(len(order)-rank) <= alpha; rank++ {
		tests[order[rank]].Joined = true
	}
	return tests
}

// null is the law of a band's mean coherence between uncorrelated series.
//
// With q series accounted for and a window worth N ordinates, −(N−1−q)·log(1−C) is
// exponential at each frequency. Its mean over all frequencies is Σ κ·λ·χ²₁/Σ λ over
// the lags, with λ the squared lag window and κ the pair's dispersion. A shifted χ² with
// the same first three moments stands in for that. A band has its share of each sum.
type null struct {
	start, end       int
	share, effective float64
	// sums holds the band's Σ λ, Σ λ² and Σ λ³.
	sums [3]float64
}

func newNull(sm *smoother, band Band) null {
	n := null{effective: sm.effective}
	n.start, n.end = band.among(len(sm.counts))
	for lag, reach := 0.0, float64(sm.rows)/sm.r; lag < reach; lag++ {
		for k := range n.sums {
			n.sums[k] += min(lag+1, 2) * math.Exp(-float64(k+1)*math.Pow(2*math.Pi*lag/reach, 2))
		}
	}
	n.share = max(float64(n.end-n.start)/float64(len(sm.counts)), min(1/n.sums[2], 1))
	floats.Scale(n.share, n.sums[:])
	return n
}

func (n null) p(coherence []float64, others int, kappa dispersion) float64 {
	mean := 0.0
	for _, c := range coherence[n.start:n.end] {
		mean -= math.Log(max(1-c, 1e-300)) * max(n.effective-1-float64(others), 1) / float64(n.end-n.start)
	}
	instant := kappa.lagged + (kappa.instant-kappa.lagged)*n.share
	var moments [3]float64
	for k, sum := range n.sums {
		moments[k] = math.Pow(instant, float64(k+1)) + math.Pow(kappa.lagged, float64(k+1))*(sum-1)
	}
	unit := moments[2] / moments[1]
	df := moments[1] / (unit * unit)
	return distuv.ChiSquared{K: df}.Survival(max(df+(mean*n.sums[0]-moments[0])/unit, 0))
}
