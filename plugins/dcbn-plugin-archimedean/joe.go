package main

import (
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
	"github.com/dcbn/dcbn/sdk/vine"
)

// joe is C(u, v) = 1 − S^(1/θ), with S = a + b − ab, a = (1−u)^θ and
// b = (1−v)^θ.
type joe struct{}

var _ vine.Starter = joe{}

func (joe) Info() sdk.Info { return info("joe", "dependence that is concentrated in one tail") }

func (joe) Bounds() []vine.Bound { return []vine.Bound{{Name: "theta", Low: 1, High: 100}} }

// Start is approximate: τ has no closed inverse.
func (joe) Start(tau float64) ([]float64, error) { return []float64{1 + 1.8*tau/(1-tau)}, nil }

// LogDensity takes the larger of a and b out of S.
func (joe) LogDensity(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	for i := range out {
		low, high := min(u.LogRest[i], v.LogRest[i]), max(u.LogRest[i], v.LogRest[i])
		larger := fastmath.Exp(theta * high)
		rest := 1 + fastmath.Exp(theta*(low-high))*(1-larger)
		out[i] = (1/theta-2)*fastmath.Log(rest) + (theta-1)*(low-high) - high + fastmath.Log(theta-1+larger*rest)
	}
	return nil
}

// LogConditional is the log of (1 − a)(S/b)^(1/θ−1).
func (joe) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	for i := range out {
		logA, logB := theta*u.LogRest[i], theta*v.LogRest[i]
		out[i] = fastmath.Log1mExp(logA) + (1/theta-1)*fastmath.Log1pExp(logA-logB+fastmath.Log1mExp(logB))
	}
	return nil
}
