package model_test

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// fixed is a filter that always predicts the mean and the scale of its options.
type fixed struct{}

func (fixed) Info() sdk.Info {
	options := []sdk.Option{{Name: "mean", Default: 0.0}, {Name: "scale", Default: 1.0}}
	return sdk.Info{Kind: sdk.KindFilter, Name: "fixed", Options: options}
}

func (fixed) Fit(o sdk.Options, _ [][][]float64) (sdk.Params, error) {
	return sdk.Params{o.Float("mean"), o.Float("scale")}, nil
}

func (fixed) Start(sdk.Params) ([]float64, error) { return nil, nil }

func (fixed) Advance(p sdk.Params, r *sdk.Run) error {
	for i := range r.Rows() {
		r.Observe(0, i, p[0], p[1])
	}
	return nil
}

// A normal marginal undoes any fixed filters, however they are chained.
func TestAChainComposesItsMeansAndScales(t *testing.T) {
	x := latent(2000, 0, 1, func(z float64) float64 { return 3*z - 10 })
	mean, deviation := num.MeanDeviation(x)
	m := check.Must(dcbn.NewCatalog(dcbn.Builtins().With(fixed{})).Fit(t.Context(), table(x), dcbn.Config{
		Filters:   []dcbn.Choice{choice("fixed:mean=5,scale=4"), choice("fixed:mean=-2,scale=0.1")},
		Marginals: dcbn.Marginal("normal"), Lags: []int{}, Plain: true,
	}))
	want := (num.LogNormal((x[7]-mean)/deviation) - math.Log(deviation)) * math.Log2E
	check.Near(t, "bits", check.Must(m.Score(t.Context(), table(x))).Bits[7], want, 1e-4)
	for name, drawn := range map[string][]float64{
		"in turn": simulate(m, 10000)[0], "at once": check.Must(m.Resume(num.Random(1, 0)).Peek(10000, 1, 1))[0],
	} {
		drawnMean, drawnDeviation := num.MeanDeviation(drawn)
		check.Near(t, "mean, drawn "+name, drawnMean, mean, 0.1)
		check.Near(t, "deviation, drawn "+name, drawnDeviation, deviation, 0.1)
	}
}

func TestPeekedFuturesHaveTheLawOfDrawnOnesWithLessNoise(t *testing.T) {
	const paths, batches, steps = 4000, 10, 3
	m := saved(t, table(latent(2000, 0.7, 1, identity)), dcbn.Config{})
	drawn := check.Must(m.Resume(num.Random(1, 0)).Spread(100 * paths).Draw(steps))[0][(steps-1)*100*paths:]
	mean, deviation := num.MeanDeviation(drawn)
	var means []float64
	for seed := range uint64(20) {
		last := check.Must(m.Resume(num.Random(seed, 0)).Peek(paths, batches, steps))[0][(steps-1)*paths:]
		ownMean, ownDeviation := num.MeanDeviation(last)
		check.Near(t, "the deviation", ownDeviation/deviation, 1, 0.05)
		means = append(means, ownMean)
	}
	centre, noise := num.MeanDeviation(means)
	check.Near(t, "the mean", centre, mean, 0.01*deviation)
	if independent := deviation / math.Sqrt(paths); noise > independent/3 {
		t.Errorf("the mean varies by %g, and that of independent paths by %g", noise, independent)
	}
}
