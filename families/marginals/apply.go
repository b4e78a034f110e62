package marginals

import "github.com/dcbn/dcbn/sdk"

// apply decodes p into a distribution, and maps in to out through one of its
// methods.
func apply[D any](decode func(sdk.Params) (D, bool), method func(D, float64) float64,
	p sdk.Params, in, out []float64) error {
	d, ok := decode(p)
	if !ok {
		return sdk.ErrParams
	}
	for i, v := range in {
		out[i] = method(d, v)
	}
	return nil
}
