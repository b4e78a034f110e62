package first

import (
	"math"

	"github.com/dcbn/dcbn/sdk/fastmath"
)

// link is the c of x = ±log(1 + |y|/c), the scale on which level and seasons add
// up. A small c suits a series that grows by a share of itself, and one near its
// mean suits counts. Zero stands for x = y.
type link float64

func (c link) apply(y float64) float64 {
	if c == 0 || math.IsNaN(y) {
		return y
	}
	return math.Copysign(fastmath.Log1p(math.Abs(y)/float64(c)), y)
}

// restore turns a mean and a scale of x into those of y, to first order.
func (c link) restore(mean, scale float64) (float64, float64) {
	const ceiling = 100 // keeps an endless simulation of growth finite
	if c == 0 {
		return mean, scale
	}
	slope := float64(c) * fastmath.Exp(min(math.Abs(mean), ceiling))
	return math.Copysign(slope-float64(c), mean), scale * slope
}
