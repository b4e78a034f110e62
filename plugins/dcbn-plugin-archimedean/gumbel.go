package main

import (
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
	"github.com/dcbn/dcbn/sdk/vine"
)

// gumbel is C(u, v) = exp(−A), with A = (x^θ + y^θ)^(1/θ), x = −log u and
// y = −log v.
type gumbel struct{}

var _ vine.Starter = gumbel{}

func (gumbel) Info() sdk.Info {
	return info("gumbel", "strong dependence in one tail and weak in the other")
}

func (gumbel) Bounds() []vine.Bound { return []vine.Bound{{Name: "theta", Low: 1, High: 100}} }

func (gumbel) Start(tau float64) ([]float64, error) { return []float64{1 / (1 - tau)}, nil }

// LogDensity takes the larger of x^θ and y^θ out of the sum.
func (gumbel) LogDensity(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	for i := range out {
		small, large := -max(u.Log[i], v.Log[i]), -min(u.Log[i], v.Log[i])
		ratio := fastmath.Log(small / large)
		rest := fastmath.Log1p(fastmath.Exp(theta * ratio))
		a := large * fastmath.Exp(rest/theta)
		out[i] = small + large - a + (theta-1)*ratio + (1/theta-2)*rest + fastmath.Log((a+(theta-1))/large)
	}
	return nil
}

// LogConditional is y − A − (θ−1) log(A/y).
func (gumbel) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	for i := range out {
		growth := fastmath.Log1pExp(theta*fastmath.Log(u.Log[i]/v.Log[i])) / theta
		out[i] = v.Log[i]*fastmath.Expm1(growth) - (theta-1)*growth
	}
	return nil
}
