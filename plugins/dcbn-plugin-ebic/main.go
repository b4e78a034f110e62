// Command dcbn-plugin-ebic serves the scorer ebic.
package main

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/plugin"
)

func main() { plugin.Serve(ebic{}) }

// ebic is the extended BIC: with d parameters, n rows and k parents chosen
// from C columns, log L − (d/2) log n − γ log(C choose k).
type ebic struct{}

var _ sdk.Scorer = ebic{}

func (ebic) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindScorer, Name: "ebic", Version: "1",
		Summary: "BIC with a further penalty for the number of parent sets there were to choose from",
		Options: []sdk.Option{{Name: "gamma", Doc: "weight of that penalty; 0 gives BIC", Default: 0.5, Max: 1}},
	}
}

func (ebic) Score(o sdk.Options, e sdk.Evidence, out []float64) error {
	gamma, perParam := o.Float("gamma"), math.Log(e.Rows)/2
	for i, k := range e.Parents {
		out[i] = e.LogLik[i] - perParam*e.Params[i] - gamma*combin.LogGeneralizedBinomial(max(e.Candidates, k), k)
	}
	return nil
}
