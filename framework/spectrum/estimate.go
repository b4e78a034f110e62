package spectrum

import (
	"context"
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// estimate is the smoothed spectral density matrix of a design's variables.
type estimate struct {
	design *sdk.Design
	*smoother
}

// newEstimate smooths the periodogram with the r that minimises the Whittle AIC,
// ½ Σ [log det f + tr(f⁻¹·I)] + m²·df/2, over r ≥ m/2. Below that the criterion
// collapses, although f has full rank.
func newEstimate(ctx context.Context, d *sdk.Design, prewhiten bool, inflation float64) (*estimate, error) {
	const patience = 200 // nats
	s, err := newSample(d, prewhiten, inflation)
	if err != nil {
		return nil, err
	}
	m := float64(len(d.Names))
	parameters := 0.0 // m², or more where series share their changes of scale
	for _, kappa := range s.dispersions {
		parameters += kappa.lagged
	}
	e, least := &estimate{design: d}, math.Inf(1)
	for r := max(float64(s.rows)/4, s.leastR(m/2)); r >= s.leastR(m/2); r /= math.Sqrt2 {
		sm := newSmoother(s, r)
		aic := sm.whittle() + parameters*sm.df/2
		if aic < least || e.smoother == nil {
			e.smoother, least = sm, aic
		}
		// A delay hides from every window that is too wide, so the criterion may rise before it falls.
		if hidden, _ := sm.hidden(); aic-least > hidden+patience {
			break
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// leastR raises r to where the window spans several frequencies of the longest
// sequence.
func (s *sample) leastR(r float64) float64 { return max(r, 2, float64(s.rows)/float64(s.longest)) }

// eachBlock calls f on all cores for blocks of n frequencies, small enough that a
// whole factor stays in the cache. It returns the sum of the results.
func eachBlock(n, series int, f func(start, end int) float64) float64 {
	size := max(min(50000/(series*series), (n+1)/2), 8)
	sums := make([]float64, (n+size-1)/size)
	parallel.EachBlock(n, size, func(start, end int) { sums[start/size] = f(start, end) })
	return num.Sum(sums)
}

func (sm *smoother) whittle() float64 {
	m := len(sm.coefficients)
	parallel.Each(len(sm.pairs), func(k int) { sm.pairs[k]() })
	return eachBlock(len(sm.counts), m, func(start, end int) (sum float64) {
		c := newFactor(matrix(sm.smooth).rows(start, end), num.Indices(m))
		for k := range m {
			sum += c.whittle(k, matrix(sm.raw).rows(start, end), sm.counts[start:end])
		}
		return sum
	})
}
