// Command dcbn-plugin-my_family serves the marginal my_family.
package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
	"github.com/dcbn/dcbn/sdk/plugin"
)

func main() { plugin.Serve(family{}) }

// family is an sdk.Marginal: F(x) = 1/(1 + e^−t), with t = (x − location)/scale.
type family struct{}

var _ sdk.Marginal = family{}

func (family) Info() sdk.Info {
	return sdk.Info{Kind: sdk.KindMarginal, Name: "my_family", Version: "1", Summary: "the logistic distribution"}
}

// Fit matches moments. A scale below the resolution would spike on ties.
func (family) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	mean, deviation := stat.MeanStdDev(x, nil)
	return sdk.Params{mean, max(deviation*math.Sqrt(3)/math.Pi, sdk.Resolution(x))}, nil
}

func (family) LogDensity(p sdk.Params, x, out []float64) error {
	return each(p, x, out, func(t float64) float64 { return t - 2*fastmath.Log1pExp(t) - math.Log(p[1]) })
}

func (family) Normalize(p sdk.Params, x, z []float64) error {
	return each(p, x, z, func(t float64) float64 { return sdk.Score(1/(1+math.Exp(-t)), 1/(1+math.Exp(t))) })
}

func each(p sdk.Params, x, out []float64, f func(t float64) float64) error {
	if len(p) != 2 {
		return fmt.Errorf("my_family has 2 parameters, not %d", len(p))
	}
	for i := range x {
		out[i] = f((x[i] - p[0]) / p[1])
	}
	return nil
}
