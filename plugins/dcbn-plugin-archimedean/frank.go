package main

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
	"github.com/dcbn/dcbn/sdk/vine"
)

// frank is C(u, v) = −log(1 + g(u) g(v) / g(1)) / θ, with g(t) = e^(−θt) − 1.
// Its conditional distribution function has the odds
// e^(θ(u−v)) g(u) / g(1−u), in which nothing cancels for either sign of θ.
type frank struct{}

var _ vine.Starter = frank{}

// independent is the size of θ below which frank is taken to be its limit at 0.
const independent = 1e-12

func (frank) Info() sdk.Info {
	return info("frank", "positive or negative dependence that fades in both tails", vine.Rotate(false))
}

func (frank) Bounds() []vine.Bound { return []vine.Bound{{Name: "theta", Low: -100, High: 100}} }

// Start joins θ ≈ 9τ near 0 to θ ≈ 4/(1−τ) near 1.
func (frank) Start(tau float64) ([]float64, error) {
	t := math.Abs(tau)
	return []float64{tau * (9 - 10*t + 5*t*t) / (1 - t)}, nil
}

func (frank) LogDensity(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	if math.Abs(theta) < independent {
		clear(out)
		return nil
	}
	constant := -theta * fastmath.Expm1(-theta)
	s := borrow(len(out))
	defer s.release()
	tilt := out
	below := s[0]
	above := s[1]
	floats.Scale(theta, floats.SubTo(tilt, v.U, u.U))
	fastmath.ExpAll(tilt)
	fastmath.Expm1All(floats.ScaleTo(below, -theta, u.U))
	fastmath.Expm1All(floats.ScaleTo(above, -theta, u.Rest))
	for i := range out {
		sum := below[i] + tilt[i]*above[i]
		out[i] = constant * tilt[i] / (sum * sum)
	}
	fastmath.LogAll(out)
	return nil
}

func (frank) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	if math.Abs(theta) < independent {
		copy(out, u.Log)
		return nil
	}
	s := borrow(len(out))
	defer s.release()
	logG := func(dst, t []float64) []float64 { // log |g(t)|
		fastmath.Expm1All(floats.ScaleTo(dst, -theta, t))
		floats.Scale(-math.Copysign(1, theta), dst)
		fastmath.LogAll(dst)
		return dst
	}
	against := floats.SubTo(s[0], logG(s[0], u.Rest), logG(s[1], u.U))
	floats.AddScaled(against, theta, floats.SubTo(out, v.U, u.U))
	fastmath.Log1pExpTo(out, against)
	floats.Scale(-1, out)
	return nil
}
