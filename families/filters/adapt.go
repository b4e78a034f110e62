package filters

import (
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Adapt implements sdk.Adapter. It keeps to the variables that behave like returns only if asked to.
func (f volatility) Adapt(o sdk.Options, t *sdk.Training) (a sdk.Adapted, err error) {
	if !o.Bool("where_needed") {
		return a, sdk.ErrUnsupported
	}
	for j, is := range t.Returns {
		if is {
			a.Variables = append(a.Variables, j)
		}
	}
	if a.Variables == nil {
		return a, nil
	}
	var sequences [][][]float64
	for _, q := range t.Sequences {
		sequences = append(sequences, num.Pick(q.X, a.Variables))
	}
	a.Params, err = f.Fit(o, sequences)
	return a, err
}
