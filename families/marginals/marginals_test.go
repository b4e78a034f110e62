package marginals

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

type distribution interface {
	Rand() float64
	LogProb(float64) float64
}

type twoModes struct{ random *rand.Rand }

func (m twoModes) Rand() float64 { return m.random.NormFloat64() + 12*float64(m.random.IntN(2)) }
func (twoModes) LogProb(x float64) float64 {
	return math.Log((math.Exp(num.LogNormal(x)) + math.Exp(num.LogNormal(x-12))) / 2)
}

func draw(d distribution, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = d.Rand()
	}
	return x
}

// divergence estimates the Kullback–Leibler divergence of a fit to 5,000 values.
func divergence(m sdk.Marginal, d distribution) float64 {
	p := check.Must(m.Fit(check.Must(m.Info().Complete(nil)), draw(d, 5000)))
	x := draw(d, 50000)
	out := make([]float64, 50000)
	_ = m.LogDensity(p, x, out)
	for i := range out {
		out[i] = d.LogProb(x[i]) - out[i]
	}
	return stat.Mean(out, nil)
}

func TestSmoothAndAutoComeCloseToAnyShape(t *testing.T) {
	random := num.Random(1, 0)
	for name, d := range map[string]distribution{
		"normal": distuv.Normal{Mu: 1e6, Sigma: 1, Src: random}, "log-normal": distuv.LogNormal{Sigma: 1.5, Src: random},
		"uniform": distuv.Uniform{Max: 1, Src: random}, "exponential": distuv.Exponential{Rate: 1, Src: random},
		"Cauchy": distuv.StudentsT{Sigma: 1, Nu: 1, Src: random}, "two modes": twoModes{random},
	} {
		check.Near(t, "smooth, "+name, divergence(smoothFamily{}, d), 0, 0.02)
		check.Near(t, "auto, "+name, divergence(autoFamily{}, d), 0, 0.02)
	}
}

func TestAHeapOfTiesLeavesNoSpike(t *testing.T) {
	x := draw(distuv.Normal{Sigma: 1, Src: num.Random(3, 0)}, 5000)
	num.Fill(x[:500], 0.3)
	out := make([]float64, 2)
	check.NoError(t, smoothFamily{}.LogDensity(check.Must(smoothFamily{}.Fit(nil, x)), []float64{0.3, 1}, out))
	check.Near(t, "at the heap", out[0], num.LogNormal(0.3)+1, 1.2)
	check.Near(t, "beside it", out[1], num.LogNormal(1), 0.3)
}

func TestStudentRecoversItsParameters(t *testing.T) {
	x := draw(distuv.StudentsT{Mu: 3, Sigma: 2, Nu: 4, Src: num.Random(2, 0)}, 50000)
	p := check.Must(studentFamily{}.Fit(nil, x))
	check.Near(t, "location", p[0], 3, 0.05)
	check.Near(t, "scale", p[1], 2, 0.05)
	check.Near(t, "ν", p[3], 4, 0.25)
	if chosen := check.Must(autoFamily{}.Fit(nil, x))[0]; chosen != 1 {
		t.Errorf("auto chose candidate %v for a t", chosen)
	}
}

func TestHistogramByHand(t *testing.T) {
	// Bins of width 1 about 0, 1 and 2 hold 2.5, 1.5 and 3.5 of 9.5, with the tails.
	p := check.Must(histogramFamily{}.Fit(sdk.Options{"bins": 50.0}, []float64{0, 0, 1, 2, 2, 2}))
	out := make([]float64, 2)
	check.NoError(t, histogramFamily{}.LogDensity(p, []float64{0.2, 2}, out))
	check.Near(t, "first bin", math.Exp(out[0]), 2.5/9.5, 1e-12)
	check.Near(t, "last bin", math.Exp(out[1]), 3.5/9.5, 1e-12)
}
