package sdktest

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

type marginal struct {
	sdk.Marginal
	options sdk.Options
}

type sample struct {
	name string
	x    []float64
}

func smoothSamples() []sample {
	return []sample{
		{"normal data", normals(1000, 1)},
		{"heavy-tailed data in small units", mapped(normals(1000, 2), func(z float64) float64 {
			return 1e-6 * math.Sinh(0.8*z)
		})},
		{"skewed data in large units", mapped(normals(1000, 3), func(z float64) float64 {
			return 1e6 * (20 + math.Exp(0.5*z))
		})},
	}
}

// tiedSamples hold whole numbers.
func tiedSamples() []sample {
	return []sample{
		{"data rounded to whole numbers", mapped(normals(2000, 4), func(z float64) float64 { return math.Round(2 * z) })},
		{"whole numbers, most of them zero", mapped(normals(2000, 5), func(z float64) float64 {
			return math.Round(3 * (z - min(max(z, -0.8), 0.8)))
		})},
		{"two values", []float64{0, 1}},
	}
}

func (m marginal) checks() []check {
	on := func(samples func() []sample, test func(x []float64, l law)) func() {
		return func() {
			for _, s := range samples() {
				within("fitted to "+s.name, func() { test(s.x, m.law(m.fit(s.x))) })
			}
		}
	}
	all := func() []sample { return append(smoothSamples(), tiedSamples()...) }
	return []check{
		{"density", on(all, func(_ []float64, l law) { l.checkMass() })},
		{"tails", on(all, checkFarValues)},
		{"recovery", on(smoothSamples, m.checkRecovery)},
		{"ties", on(tiedSamples, checkSpikes)},
		{"save and load", func() {
			x := all()[0].x
			checkSaving(func() sdk.Params { return m.fit(x) }, func() { m.fit(all()[1].x) }, func(p sdk.Params) []float64 {
				return append(m.law(p).logDensity(x), m.law(p).normalize(x)...)
			})
			checkDamage(m.fit(x), func(p sdk.Params) error { return m.LogDensity(p, x, make([]float64, len(x))) })
		}},
	}
}

func (m marginal) fit(x []float64) sdk.Params {
	return fitted([][]float64{x}, func() (sdk.Params, error) { return m.Fit(m.options, x) })
}

func (m marginal) law(p sdk.Params) law {
	wrap := func(name string, method func(p sdk.Params, in, out []float64) error) func([]float64) []float64 {
		return func(in []float64) []float64 {
			return column(name, len(in), [][]float64{p, in}, func(out []float64) error { return method(p, in, out) })
		}
	}
	invert := func(p sdk.Params, z, x []float64) error { return sdk.InvertMarginal(m.Marginal, p, z, x) }
	return law{wrap("LogDensity", m.LogDensity), wrap("Normalize", m.Normalize), wrap("Invert", invert)}
}

func checkFarValues(x []float64, l law) {
	low, high := slices.Min(x), slices.Max(x)
	l.checkTails(mapped([]float64{-1e9, -1e3, -10, -1, 0, 1, 2, 10, 1e3, 1e9}, func(t float64) float64 {
		return low + t*(high-low)
	}))
}

// checkRecovery compares distributions, since not every family has parameters
// that can be identified.
func (m marginal) checkRecovery(x []float64, l law) {
	z := slices.Sorted(slices.Values(l.normalize(x)))
	median, quartiles := z[len(z)/2], z[len(z)*3/4]-z[len(z)/4]
	require(math.Abs(median) < 0.5 && quartiles > 0.7 && quartiles < 2.2, "the data's normal scores have the median "+
		"%.3g and the interquartile range %.3g, far from 0 and 1.35; "+
		"Fit must follow the data's location and scale, in any units", median, quartiles)

	drawn := normals(4000, 6)
	own := l.invert(drawn)
	for i, z := range m.law(m.fit(own)).normalize(own) {
		require(math.Abs(num.Phi(z)-num.Phi(drawn[i])) < 0.04, "refitted to %d of its own samples, the distribution "+
			"function at %.4g went from %.3f to %.3f; Fit must estimate what the other methods describe",
			len(own), own[i], num.Phi(drawn[i]), num.Phi(z))
	}
}

func checkSpikes(x []float64, l law) {
	for i, logDensity := range l.logDensity(x) {
		require(logDensity <= 0, "the density at %v is %.3g, which would give that value a probability above 1; "+
			"keep every scale and bandwidth above the data's resolution", x[i], math.Exp(logDensity))
	}
}
