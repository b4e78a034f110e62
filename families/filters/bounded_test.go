package filters_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/families/filters"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func TestABoundedFilterStaysWithinWhatItWasFittedTo(t *testing.T) {
	x := synth.Returns(1, 2000, 1).Columns[0]
	for i := 1; i < len(x); i++ {
		x[i] += 0.9 * x[i-1]
	}
	largest := floats.Norm(x, math.Inf(1))
	for _, bounded := range []bool{false, true} {
		filter := synth.Family[sdk.Filter](filters.Families(), "volatility")
		p := check.Must(filter.Fit(check.Must(filter.Info().Complete(sdk.Options{"bounded": bounded})), [][][]float64{{x}}))
		storm := [][]float64{floats.ScaleTo(make([]float64, len(x)), 100, x)}
		r := &sdk.Run{
			X: storm, Mean: num.Columns(1, len(x)), Scale: num.Columns(1, len(x)),
			States: [][]float64{check.Must(filter.Start(p))},
		}
		check.NoError(t, filter.Advance(p, r))
		mean, scale := floats.Norm(r.Mean[0], math.Inf(1)), floats.Max(r.Scale[0][20:])
		if mean < 1.5*largest != bounded || bounded && scale > largest {
			t.Errorf("bounded %v: the mean reaches %v and the scale %v, and the data %v", bounded, mean, scale, largest)
		}
	}
}
