package marginals

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// smoothFamily estimates the normal score z(x) itself, as a monotone spline through
// points of the empirical distribution, so that f(x) = φ(z(x))·z′(x). It starts
// from five knots, and adds one wherever the sample contradicts the spline.
// Its Params are the knots' values and then their scores.
type smoothFamily struct{}

// Info implements sdk.Family.
func (smoothFamily) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "smooth", Version: "1",
		Summary: "a smooth curve learned from the data, with any skew, bounds, modes or heavy tails",
	}
}

// Fit implements sdk.Marginal.
func (smoothFamily) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	s := newSorted(x)
	defer s.release()
	return fitSpline(s.x), nil
}

func fitSpline(x []float64) sdk.Params {
	const rounds = 12
	n := len(x)
	outer := min(n/50, 1)
	reach := -rankScore(outer, n)
	ranks := []int{outer, n - 1 - outer}
	if n >= 30 {
		inner := scoreRank(-reach/2, n)
		ranks = []int{outer, inner, n / 2, n - 1 - inner, n - 1 - outer}
	}
	for round := 0; ; round++ {
		ranks = slices.CompactFunc(ranks, func(a, b int) bool { return x[a] == x[b] })
		k := len(ranks)
		p := make(sdk.Params, 2*k)
		for i, rank := range ranks {
			p[i], p[k+i] = x[rank], rankScore(rank, n)
		}
		s, ok := newSpline(p)
		for i := 0; ok && round < rounds && i < k-1; i++ {
			if rank := s.worst(i, x, ranks[i], ranks[i+1]); rank > 0 {
				ranks = append(ranks, rank)
			}
		}
		if len(ranks) == k {
			return p
		}
		slices.Sort(ranks)
	}
}

func rankScore(rank, n int) float64 { return num.Quantile((float64(rank) + 0.5) / float64(n)) }

func scoreRank(z float64, n int) int { return int(num.Phi(z) * float64(n)) }

// worst returns the rank between low and high at which the spline's piece
// divides their points least well, or 0 if the binomial χ² is unremarkable.
func (s *spline) worst(piece int, x []float64, low, high int) (rank int) {
	const (
		probes    = 7
		fewest    = 4
		threshold = 7.0
	)
	n, most := len(x), threshold
	total := float64(high - low)
	for probe := 1.0; probe <= probes; probe++ {
		at := scoreRank(s.z[piece]+(s.z[piece+1]-s.z[piece])*probe/(probes+1), n)
		if at-low < fewest || high-at < fewest {
			continue
		}
		seen := float64(at - low)
		expected := num.Phi(s.score(x[at]))*float64(n) - 0.5 - float64(low)
		// The geometric mean of the two variances is steadier than either.
		variance := math.Sqrt(seen*(total-seen)*max(expected*(total-expected), 1)) / total
		if chi := (seen - expected) * (seen - expected) / variance; chi > most {
			rank, most = at, chi
		}
	}
	return rank
}

// LogDensity implements sdk.Marginal.
func (smoothFamily) LogDensity(p sdk.Params, x, out []float64) error {
	return apply(newSpline, (*spline).logDensity, p, x, out)
}

// Normalize implements sdk.Marginal.
func (smoothFamily) Normalize(p sdk.Params, x, z []float64) error {
	return apply(newSpline, (*spline).score, p, x, z)
}

// Invert implements sdk.MarginalInverter.
func (smoothFamily) Invert(p sdk.Params, z, x []float64) error {
	return apply(newSpline, (*spline).value, p, z, x)
}
