// Command dcbn-plugin-my_family serves the copula my_family.
package main

import (
	"math"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/plugin"
	"github.com/dcbn/dcbn/sdk/vine"
)

func main() { plugin.Serve(vine.New(family{})) }

// family is a vine.Pair. The SDK adds fitting, rotations, inversion and any
// number of parents.
type family struct{}

func (family) Info() sdk.Info {
	return sdk.Info{Kind: sdk.KindCopula, Name: "my_family", Version: "1", Summary: "the Farlie-Gumbel-Morgenstern copula"}
}

func (family) Bounds() []vine.Bound { return []vine.Bound{{Name: "theta", Low: 0, High: 0.999}} }

// LogDensity is the log of c(u, v) = 1 + θ(1−2u)(1−2v).
func (family) LogDensity(theta []float64, u, v vine.Uniform, out []float64) error {
	for i := range out {
		out[i] = math.Log1p(theta[0] * (1 - 2*u.U[i]) * (1 - 2*v.U[i]))
	}
	return nil
}

// LogConditional is the log of ∂C/∂v = u(1 + θ(1−u)(1−2v)).
func (family) LogConditional(theta []float64, u, v vine.Uniform, out []float64) error {
	for i := range out {
		out[i] = u.Log[i] + math.Log1p(theta[0]*u.Rest[i]*(1-2*v.U[i]))
	}
	return nil
}
