package marginals

import "github.com/dcbn/dcbn/sdk"

// histogramFamily is the marginal of Eban et al. (2013), made positive everywhere:
// each bin gets half a pseudo-sample, and the two outer pseudo-samples are
// spread as heavy tails.
type histogramFamily struct{ binned }

// Info implements sdk.Family.
func (histogramFamily) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "histogram", Version: "1", Summary: "a histogram with heavy tails, as in the paper",
		Options: []sdk.Option{{
			Name: "bins", Doc: "number of bins; fewer if the data are rounded more coarsely", Default: 50.0,
			Integer: true, Min: 1, Max: 100000,
		}},
	}
}

// Fit implements sdk.Marginal.
func (histogramFamily) Fit(o sdk.Options, x []float64) (sdk.Params, error) {
	return count(x, o.Int("bins"), 0.5), nil
}
