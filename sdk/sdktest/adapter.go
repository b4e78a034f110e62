package sdktest

import (
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// seasonal returns series with a trend and a season of 12 steps.
func seasonal(seed uint64) [][]float64 {
	x := series(seed)
	for j, column := range x {
		for i := range column {
			column[i] += (0.02*float64(i) + 3*math.Sin(2*math.Pi*float64(i)/12)) * math.Pow(100, float64(j-1))
		}
	}
	return x
}

// adapterChecks runs what an sdk.Adapter makes of data with and without a season.
func (f filter) adapterChecks() []check {
	adapter, ok := f.Filter.(sdk.Adapter)
	if !ok {
		return nil
	}
	on := func(data func(seed uint64) [][]float64) func() {
		return func() {
			training := &sdk.Training{
				Names: []string{"a", "b", "c"}, Supports: make([]sdk.Support, filterVariables),
				Tied: make([]float64, filterVariables), Cycles: []sdk.Cycle{{Name: "yearly", Steps: 12}},
				Returns: make([]bool, filterVariables), Changes: make([]bool, filterVariables),
				Filtered: make([]bool, filterVariables),
			}
			x := data(1)
			training.Sequences = []sdk.Sequence{{X: x, Values: x, Known: newRun(x, nil).Known}}
			var a sdk.Adapted
			fitted(x, func() (p sdk.Params, err error) {
				if a, err = adapter.Adapt(f.options, training); errors.Is(err, sdk.ErrUnsupported) {
					return nil, nil
				}
				return a.Params, err
			})
			if len(a.Variables) == 0 {
				return
			}
			require(slices.IsSorted(a.Variables) && a.Variables[0] >= 0 && slices.Max(a.Variables) < filterVariables,
				"Adapt chose the variables %v; list positions in Training.Names, ascending", a.Variables)
			x = num.Pick(data(3), a.Variables)
			for _, test := range []func(sdk.Params, [][]float64){
				f.checkResiduals, f.checkCausality, f.checkBlocks, f.checkPaths, f.checkSimulation,
			} {
				test(a.Params, x)
			}
		}
	}
	return []check{{"adapted", on(series)}, {"adapted to a season", on(seasonal)}}
}
