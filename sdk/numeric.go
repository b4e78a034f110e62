package sdk

import (
	"errors"
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// Tails returns u = Φ(z) and 1−u, each to full precision.
func Tails(z float64) (lower, upper float64) { return num.Phi(z), num.Phi(-z) }

// Score returns Φ⁻¹(u) from lower = u and upper = 1−u, using the smaller. The
// result is finite even if that has underflowed to zero.
func Score(lower, upper float64) float64 { return num.Score(lower, upper) }

// Resolution estimates the step to which x was rounded, and is tiny for data
// that were not. No bandwidth or scale should fall below it.
func Resolution(x []float64) float64 { return num.Resolution(x) }

// Solve sets x[i] so that f(x)[i] = target[i], where f is increasing in each
// element. It calls f with whole columns, some ten times.
func Solve(f func(x, y []float64) error, target, x []float64) error {
	brackets := make([]bracket, len(x))
	for i := range brackets {
		brackets[i] = bracket{low: math.Inf(-1), high: math.Inf(1)}
		x[i] = target[i]
	}
	y := make([]float64, len(x))
	for range 400 {
		if err := f(x, y); err != nil {
			return err
		}
		open := false
		for i := range brackets {
			if b := &brackets[i]; !b.closed {
				if math.IsNaN(y[i]) {
					return errors.New("the distribution function is NaN")
				}
				x[i] = b.next(x[i], y[i]-target[i])
				open = open || !b.closed
			}
		}
		if !open {
			break
		}
	}
	return nil
}

// bracket closes in on a root by the secant rule. Where that leaves the bracket
// or stops halving the error, it bisects, or widens a bracket that is still open.
type bracket struct {
	low, high    float64
	last, atLast float64
	// least is the smallest error, and stalls counts the steps since it halved.
	least         float64
	steps, stalls int
	closed        bool
}

// next takes the error at x and returns the point to try next.
func (b *bracket) next(x, err float64) float64 {
	if err < 0 {
		b.low = x
	} else {
		b.high = x
	}
	width := b.high - b.low
	b.closed = math.Abs(err) < 1e-11 || width <= 4e-16*math.Abs(x) || math.Abs(x) > 1e290
	if b.closed {
		return x
	}
	secant := x - err // the slope is near 1 between normal scores
	if b.steps > 0 {
		secant = x - err*(x-b.last)/(err-b.atLast)
	}
	b.last, b.atLast = x, err
	b.steps++
	b.stalls++
	if b.steps == 1 || math.Abs(err) < b.least/2 {
		b.least, b.stalls = math.Abs(err), 0
	}
	reach := (1 + math.Abs(x)) * float64(b.steps)
	trusted := b.stalls < 3 || b.stalls%4 == 0
	switch {
	case trusted && secant > b.low && secant < b.high && math.Abs(secant-x) < reach:
		return secant
	case math.IsInf(width, 0):
		return x - math.Copysign(reach, err)
	}
	return b.low + width/2
}

func unsupported(err error) bool { return errors.Is(err, ErrUnsupported) }
