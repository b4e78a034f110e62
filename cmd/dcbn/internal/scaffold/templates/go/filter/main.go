// Command dcbn-plugin-my_family serves the filter my_family.
package main

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/plugin"
)

func main() { plugin.Serve(family{}) }

// family is an sdk.Filter. Its Params are the decay, the means, and the
// variances. Its state is each variable's recent variance over its usual one.
type family struct{}

var _ sdk.Filter = family{}

// floor keeps a run of equal values from taking the scale to zero.
const floor = 0.01

var errParams = errors.New("these are not the parameters of my_family")

func (family) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindFilter, Name: "my_family", Version: "1", Summary: "an exponentially weighted variance",
		Options: []sdk.Option{{Name: "decay", Doc: "weight of the past", Default: 0.94, Min: 0, Max: 1}},
	}
}

func (family) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	means := make([]float64, len(sequences[0]))
	variances := make([]float64, len(sequences[0]))
	for j := range means {
		var x []float64
		for _, sequence := range sequences {
			x = append(x, sequence[j]...)
		}
		means[j], variances[j] = stat.PopMeanVariance(slices.DeleteFunc(x, math.IsNaN), nil)
	}
	return slices.Concat([]float64{o.Float("decay")}, means, variances), nil
}

func (family) Start(p sdk.Params) ([]float64, error) {
	if len(p)%2 != 1 {
		return nil, errParams
	}
	return slices.Repeat([]float64{1}, len(p)/2), nil
}

func (family) Advance(p sdk.Params, r *sdk.Run) error {
	if len(p) != 1+2*len(r.X) {
		return errParams
	}
	decay := p[0]
	means := p[1:]
	variances := p[1+len(r.X):]
	for i := range r.Rows() {
		state := r.State(i)
		for j := range state {
			shock := r.Observe(j, i, means[j], math.Sqrt(variances[j]*max(state[j], floor))) - means[j]
			if !math.IsNaN(shock) {
				state[j] = decay*state[j] + (1-decay)*shock*shock/variances[j]
			}
		}
	}
	return nil
}
