package season

import (
	"math"

	"github.com/dcbn/dcbn/sdk/fastmath"
)

// link gives the scale x on which the level and the seasons of a series y add up. Below 0 it goes on in a line.
type link struct {
	form form
	// offset is the c that keeps the link smooth at zero.
	offset float64
	// knee, if set, is the y beyond which the link goes on in a line. The data show errors that grow with the
	// level only as far as they reach. Further up the level walks as freely, by steps that grow no more.
	knee float64
}

type form int

const (
	// plain is x = y.
	plain form = iota
	// root is x = √(y + c) − √c, which suits counts and interest rates.
	root
	// logarithm is x = log(1 + y/c), for a series that grows by a share of itself.
	logarithm
)

func (k link) apply(y float64) float64 {
	switch {
	case k.form == plain || math.IsNaN(y):
		return y
	case k.knee > 0 && y > k.knee:
		return k.apply(k.knee) + (y-k.knee)/k.slope(k.knee)
	case y < 0:
		return y / k.slope(0)
	case k.form == root:
		return math.Sqrt(y+k.offset) - math.Sqrt(k.offset)
	}
	return fastmath.Log1p(y / k.offset)
}

// slope returns dy/dx at a y up to the knee.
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
	const ceiling = 200 // keeps the exponential finite
	if mean < 0 {
		return mean * k.slope(0), scale * k.slope(0)
	}
	var y float64
	switch k.form {
	case root:
		r := mean + math.Sqrt(k.offset)
		y = r*r - k.offset
	case logarithm:
		y = k.offset * (fastmath.Exp(min(mean, ceiling)) - 1)
	default:
		return mean, scale
	}
	if k.knee > 0 && y > k.knee {
		return k.knee + k.slope(k.knee)*(mean-k.apply(k.knee)), scale * k.slope(k.knee)
	}
	return y, scale * k.slope(y)
}
