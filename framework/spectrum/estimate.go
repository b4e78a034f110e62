package spectrum

import (
	"context"
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Estimate is the smoothed spectral density matrix of a design's variables.
type Estimate struct {
	design *sdk.Design
	*smoother
}

// New smooths the periodogram with the r that minimises the Whittle AIC,
// ½ Σ [log det f + tr(f⁻¹·I)] + m²·df/2, over r ≥ m/2. Below that the criterion
// collapses, although f has full rank.
func New(ctx context.Context, d *sdk.Design, prewhiten bool) (*Estimate, error) {
	const patience = 3
	s, err := newSample(d, prewhiten)
	if err != nil {
		return nil, err
	}
	m := float64(len(d.Names))
	e, least := &Estimate{design: d}, math.Inf(1)
	// A delay hides from every window that is too wide, so the search goes on to a
	// narrow one even if the criterion rises at first.
	for r, rises := max(float64(s.rows)/4, s.leastR(m/2)), 0; r >= s.leastR(m/2) &&
		(rises < patience || r > float64(s.rows)/200); r /= math.Sqrt2 {
		sm := newSmoother(s, r)
		if aic := sm.whittle() + m*m*sm.df/2; aic < least || e.smoother == nil {
			e.smoother = sm
			least = aic
			rises = 0
		} else {
			rises++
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

// R is the width of the window, in Fourier frequencies of all the rows.
func (e *Estimate) R() float64 { return e.r }

// DF is the window's degrees of freedom, about T/(r√2π).
func (e *Estimate) DF() float64 { return e.df }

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
