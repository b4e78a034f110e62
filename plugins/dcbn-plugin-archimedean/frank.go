package main

import (
	"math"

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
	for i := range out {
		tilt := fastmath.Exp(theta * (v.U[i] - u.U[i]))
		sum := fastmath.Expm1(-theta*u.U[i]) + tilt*fastmath.Expm1(-theta*u.Rest[i])
		out[i] = fastmath.Log(constant * tilt / (sum * sum))
	}
	return nil
}

func (frank) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	if math.Abs(theta) < independent {
		copy(out, u.Log)
		return nil
	}
	for i := range out {
		logRatio := fastmath.Log(math.Abs(fastmath.Expm1(-theta*u.Rest[i]))) - fastmath.Log(math.Abs(fastmath.Expm1(-theta*u.U[i])))
		out[i] = -fastmath.Log1pExp(theta*(v.U[i]-u.U[i]) + logRatio)
	}
	return nil
}
