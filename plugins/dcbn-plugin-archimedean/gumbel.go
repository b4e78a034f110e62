package main

import (
	"gonum.org/v1/gonum/floats"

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
	s := borrow(len(out))
	defer s.release()
	large := s[0]
	ratio := s[1]
	rest := s[2]
	a := s[3]
	for i := range out {
		large[i] = -min(u.Log[i], v.Log[i])
		ratio[i] = -max(u.Log[i], v.Log[i]) / large[i]
	}
	fastmath.LogAll(ratio)
	fastmath.ExpAll(floats.ScaleTo(rest, theta, ratio))
	fastmath.Log1pAll(rest)
	fastmath.ExpAll(floats.ScaleTo(a, 1/theta, rest)) // A over the larger of x and y
	for i := range out {
		out[i] = a[i] + (theta-1)/large[i]
	}
	fastmath.LogAll(out)
	for i := range out {
		out[i] += (theta-1)*ratio[i] + (1/theta-2)*rest[i] - u.Log[i] - v.Log[i] - a[i]*large[i]
	}
	return nil
}

// LogConditional is y − A − (θ−1) log(A/y).
func (gumbel) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	s := borrow(len(out))
	defer s.release()
	growth := s[0] // log(A/y)
	fastmath.LogAll(floats.DivTo(out, u.Log, v.Log))
	floats.Scale(theta, out)
	fastmath.Log1pExpTo(growth, out)
	floats.Scale(1/theta, growth)
	copy(out, growth)
	fastmath.Expm1All(out)
	floats.Mul(out, v.Log)
	floats.AddScaled(out, 1-theta, growth)
	return nil
}
