// Command dcbn-plugin-my_family serves the scorer my_family.
package main

import (
	"math"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/plugin"
)

func main() { plugin.Serve(family{}) }

// family is an sdk.Scorer: each parameter costs weight·log log n.
type family struct{}

var _ sdk.Scorer = family{}

func (family) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindScorer, Name: "my_family", Version: "1", Summary: "the Hannan-Quinn criterion",
		Options: []sdk.Option{{Name: "weight", Doc: "factor of the penalty", Default: 1.0, Min: 0, Max: 100}},
	}
}

func (family) Score(o sdk.Options, e sdk.Evidence, out []float64) error {
	cost := o.Float("weight") * math.Log(math.Log(max(e.Rows, 3)))
	for i := range out {
		out[i] = e.LogLik[i] - cost*e.Params[i]
	}
	return nil
}
