package main

import (
	"gonum.org/v1/gonum/floats"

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
	s := borrow(len(out))
	defer s.release()
	larger, rest := s[0], s[1]
	for i := range out {
		low := min(u.LogRest[i], v.LogRest[i])
		high := max(u.LogRest[i], v.LogRest[i])
		larger[i] = theta * high
		rest[i] = theta * (low - high)
		out[i] = (theta-1)*(low-high) - high
	}
	fastmath.ExpAll(larger)
	fastmath.ExpAll(rest)
	last := larger
	for i := range out {
		rest[i] = 1 + rest[i]*(1-larger[i]) // S over the larger
		last[i] = theta - 1 + larger[i]*rest[i]
	}
	fastmath.LogAll(rest)
	fastmath.LogAll(last)
	floats.AddScaled(out, 1/theta-2, rest)
	floats.Add(out, last)
	return nil
}

// LogConditional is the log of (1 − a)(S/b)^(1/θ−1).
func (joe) LogConditional(p []float64, u, v vine.Uniform, out []float64) error {
	theta := p[0]
	s := borrow(len(out))
	defer s.release()
	logA := floats.ScaleTo(s[0], theta, u.LogRest)
	logB := floats.ScaleTo(s[1], theta, v.LogRest)
	growth := s[2] // log(S/b)
	fastmath.Log1mExpTo(out, logB)
	floats.Add(out, floats.SubTo(s[3], logA, logB))
	fastmath.Log1pExpTo(growth, out)
	fastmath.Log1mExpTo(out, logA)
	floats.AddScaled(out, 1/theta-1, growth)
	return nil
}
