package risk

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// A forecast gives the VaR and the ES at a level. Each baseline makes one from the losses
// that today's book would have had in the window.
type forecast func(level float64) (valueAtRisk, shortfall float64)

// historical takes the tail of the losses themselves, times the root of the horizon.
func historical(past []float64, horizon int, lowest float64) forecast {
	return affine(newTail(past, lowest).at, 0, math.Sqrt(float64(horizon)))
}

// ewma is RiskMetrics: normal losses about 0, with a variance that decays by 0.94.
func ewma(past []float64, horizon int) forecast {
	const decay = 0.94
	variance := num.Dot(past, past) / float64(len(past))
	for _, loss := range past {
		variance = decay*variance + (1-decay)*loss*loss
	}
	return affine(func(level float64) (float64, float64) {
		z := num.Quantile(level)
		return z, math.Exp(num.LogNormal(z)) / (1 - level)
	}, 0, math.Sqrt(float64(horizon)*variance))
}

func affine(f forecast, offset, scale float64) forecast {
	return func(level float64) (float64, float64) {
		valueAtRisk, shortfall := f(level)
		return offset + scale*valueAtRisk, offset + scale*shortfall
	}
}

// fhs is filtered historical simulation: the window's standardised gains, drawn anew at
// the scale that a filter predicts.
type fhs struct {
	filter  sdk.Filter
	options sdk.Options
	// params are fitted at the first forecast, to gains of unit deviation, so that they
	// still serve when the book changes.
	params           sdk.Params
	horizon, samples int
	lowest           float64
	// kind is Simple if gains compound, and otherwise Diff.
	kind   Returns
	random *rand.Rand
}

func (f *fhs) forecast(past []float64) (forecast, error) {
	_, unit := num.MeanDeviation(past)
	if unit == 0 {
		return historical(past, f.horizon, f.lowest), nil
	}
	gains := floats.ScaleTo(make([]float64, len(past)), -1/unit, past)
	state, err := f.start(gains)
	if err != nil {
		return nil, err
	}
	seen := newRun([][]float64{state}, gains)
	if err := f.filter.Advance(f.params, seen); err != nil {
		return nil, err
	}
	residuals := floats.SubTo(make([]float64, len(gains)), gains, seen.Mean[0])
	floats.Div(residuals, seen.Scale[0])

	if f.horizon == 1 { // each residual is a path, and all have one mean and scale
		next := newRun([][]float64{state}, []float64{math.NaN()})
		err := f.filter.Advance(f.params, next)
		floats.Scale(-1, residuals)
		return affine(newTail(residuals, f.lowest).at, -unit*next.Mean[0][0], unit*next.Scale[0][0]), err
	}
	drawn := make([]float64, f.horizon*f.samples)
	for i := range drawn {
		drawn[i] = residuals[f.random.IntN(len(residuals))]
	}
	states := num.Columns(f.samples, len(state))
	for _, own := range states {
		copy(own, state)
	}
	paths := newRun(states, make([]float64, len(drawn)))
	paths.Residual = [][]float64{drawn}
	err = f.filter.Advance(f.params, paths)
	floats.Scale(unit, paths.X[0])
	return newTail(pathLosses([]float64{1}, []Returns{f.kind}, paths.X, f.samples), f.lowest).at, err
}

// start fits the filter unless it has been, and returns its first state.
func (f *fhs) start(gains []float64) ([]float64, error) {
	if f.params == nil {
		options, err := f.filter.Info().Complete(f.options)
		if err != nil {
			return nil, err
		}
		if f.params, err = f.filter.Fit(options, [][][]float64{{gains}}); err != nil {
			return nil, err
		}
	}
	return f.filter.Start(f.params)
}

func newRun(states [][]float64, x []float64) *sdk.Run {
	return &sdk.Run{States: states, X: [][]float64{x}, Mean: num.Columns(1, len(x)), Scale: num.Columns(1, len(x))}
}
