package main

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

func TestConformance(t *testing.T) {
	if err := sdktest.Check(paretoTails{}, nil, sdk.Options{"tail": 0.005}, sdk.Options{"tail": 0.4}); err != nil {
		t.Error(err)
	}
}

// The values are those of scipy.stats.genpareto: fit(y, floc=0) on the
// quantiles y of genpareto(0.3, scale=2), and then logpdf and logsf at 25.
func TestTailMatchesSciPy(t *testing.T) {
	y := make([]float64, 200)
	for i := range y {
		y[i] = 2 / 0.3 * (math.Pow(1-(float64(i)+0.5)/200, -0.3) - 1)
	}
	fit := fitTail(0, y, 2000, 0.1, 0)
	known := tail{mass: 1, shape: 0.3, scale: 2}
	for _, c := range []struct {
		name                 string
		got, want, tolerance float64
	}{
		{"shape", fit.shape, 0.291701, 1e-4},
		{"scale", fit.scale, 2.012136, 1e-4},
		{"log density", known.logDensity(25), -7.445107192094995, 1e-12},
		{"log mass", known.logMass(25), -5.1938153934885, 1e-12},
	} {
		if !(math.Abs(c.got-c.want) <= c.tolerance) {
			t.Errorf("%s = %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestEachTailHoldsItsShare(t *testing.T) {
	x := make([]float64, 2000)
	for i := range x {
		x[i] = sdk.LogScore(math.Log((float64(i) + 0.5) / 2000))
	}
	for _, share := range []float64{0.02, 0.3} {
		p, _ := paretoTails{}.Fit(sdk.Options{"tail": share}, x)
		d, err := read(p)
		if err != nil || math.Abs(d.lower.mass-share) > 0.002 || math.Abs(d.upper.mass-share) > 0.002 {
			t.Errorf("tail = %v gave %v and %v (%v)", share, d.lower.mass, d.upper.mass, err)
		}
	}
}
