package filters

import (
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Adapt implements sdk.Adapter. It chooses among the variables only if an option asks it to.
func (f volatility) Adapt(o sdk.Options, t *sdk.Training) (a sdk.Adapted, err error) {
	if !o.Bool("where_needed") && !o.Bool("alone") {
		return a, sdk.ErrUnsupported
	}
	for j := range t.Names {
		suited := t.Tied[j] == 0
		if o.Bool("where_needed") {
			suited = t.Returns[j]
		}
		if suited && (!o.Bool("alone") || !t.Filtered[j]) {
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
