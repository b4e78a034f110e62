package main

import (
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
	"github.com/dcbn/dcbn/sdk/vine"
)

// clayton is C(u, v) = (u^−θ + v^−θ − 1)^(−1/θ).
type clayton struct{}

var _ vine.Starter = clayton{}

func (clayton) Info() sdk.Info { return info("clayton", "dependence in one tail only") }

func (clayton) Bounds() []vine.Bound { return []vine.Bound{{Name: "theta", Low: 1e-6, High: 100}} }

func (clayton) Start(tau float64) ([]float64, error) { return []float64{2 * tau / (1 - tau)}, nil }

// LogDensity takes the larger of u^−θ and v^−θ out of the sum.
func (clayton) LogDensity(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	constant, power := fastmath.Log1p(theta), 2+1/theta
	for i := range out {
		low, high := min(u.Log[i], v.Log[i]), max(u.Log[i], v.Log[i])
		gap := theta * (low - high)
		out[i] = constant - high + gap - power*fastmath.Log1p(-fastmath.Exp(gap)*fastmath.Expm1(theta*high))
	}
	return nil
}

// LogConditional is the log of (1 + (v/u)^θ (1 − u^θ))^(−1−1/θ).
func (clayton) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	for i := range out {
		out[i] = -(1 + 1/theta) * fastmath.Log1pExp(theta*(v.Log[i]-u.Log[i])+fastmath.Log1mExp(theta*u.Log[i]))
	}
	return nil
}
