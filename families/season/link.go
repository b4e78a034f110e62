package season

import (
	"math"

	"github.com/dcbn/dcbn/sdk/fastmath"
)

// link gives the scale x on which the level and the seasons of a series y add up.
type link struct {
	form form
	// offset is the c that keeps the link smooth at zero.
	offset float64
}

type form int

const (
	// plain is x = y.
	plain form = iota
	// root is x = ±(√(|y| + c) − √c), which suits counts and interest rates.
	root
	// logarithm is x = ±log(1 + |y|/c), for a series that grows by a share of itself.
	logarithm
)

func (k link) apply(y float64) float64 {
	switch {
	case k.form == plain || math.IsNaN(y):
		return y
	case k.form == root:
		return math.Copysign(math.Sqrt(math.Abs(y)+k.offset)-math.Sqrt(k.offset), y)
	}
	return math.Copysign(fastmath.Log1p(math.Abs(y)/k.offset), y)
}

// slope returns dy/dx at y.
func (k link) slope(y float64) float64 {
	switch k.form {
	case root:
		return 2 * math.Sqrt(math.Abs(y)+k.offset)
	case logarithm:
		return math.Abs(y) + k.offset
	default:
		return 1
	}
}

// restore turns a mean and a scale of x into those of y, to first order. So y is linear in its residual, and has a
// mean wherever that has one, which the exponential of a heavy tail would not.
func (k link) restore(mean, scale float64) (float64, float64) {
	const ceiling = 200 // keeps an endless simulation of growth finite
	switch k.form {
	case root:
		r := math.Abs(mean) + math.Sqrt(k.offset)
		return math.Copysign(r*r-k.offset, mean), 2 * r * scale
	case logarithm:
		slope := k.offset * fastmath.Exp(min(math.Abs(mean), ceiling))
		return math.Copysign(slope-k.offset, mean), scale * slope
	default:
		return mean, scale
	}
}
