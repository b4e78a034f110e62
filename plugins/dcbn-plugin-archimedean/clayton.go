package main

import (
	"gonum.org/v1/gonum/floats"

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
	s := borrow(len(out))
	defer s.release()
	gap, rest := s[0], s[1]
	for i := range out {
		low, high := min(u.Log[i], v.Log[i]), max(u.Log[i], v.Log[i])
		gap[i], rest[i] = theta*(low-high), theta*high
		out[i] = constant - high + gap[i]
	}
	fastmath.ExpAll(gap)
	fastmath.Expm1All(rest)
	for i := range rest {
		rest[i] *= -gap[i]
	}
	fastmath.Log1pAll(rest)
	floats.AddScaled(out, -power, rest)
	return nil
}

// LogConditional is the log of (1 + (v/u)^θ (1 − u^θ))^(−1−1/θ).
func (clayton) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	s := borrow(len(out))
	defer s.release()
	sum := s[0]
	fastmath.Log1mExpTo(sum, floats.ScaleTo(out, theta, u.Log))
	floats.AddScaled(sum, theta, floats.SubTo(out, v.Log, u.Log))
	fastmath.Log1pExpTo(out, sum)
	floats.Scale(-1-1/theta, out)
	return nil
}
