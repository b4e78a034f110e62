package margin

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// farScore stands for an infinite normal score.
const farScore = 20

// prepare derives the masses' intervals of normal scores.
func (v *Variable) prepare() error {
	v.mixed, v.Intervals, v.logMasses = nil, nil, nil
	v.rest, v.below = 1, []float64{0}
	if v.Latent || len(v.Masses) == 0 {
		return nil
	}
	v.mixed = v.Masses
	var ends []float64
	for k, m := range v.mixed {
		v.rest -= m.Weight
		v.below = append(v.below, v.below[k]+m.Weight)
		ends = append(ends, m.Low, m.High)
		if !(m.Weight > 0 && v.rest > 0 && m.Low < m.High) {
			return v.wrap(sdk.ErrParams)
		}
	}
	z := make([]float64, len(ends))
	if err := v.family.Normalize(v.Params, ends, z); err != nil {
		return v.wrap(err)
	}
	for k, m := range v.mixed {
		low, high := v.mix(z[2*k], k), v.mix(z[2*k+1], k+1)
		if v.Open {
			low, high = v.cell(m.Low, m.High).interval(low, high)
		}
		v.logMasses = append(v.logMasses, num.LogMass(low, high)-math.Log(m.High-m.Low))
		if v.Open && m.Bound < 0 {
			low = min(low, -farScore)
		} else if v.Open && m.Bound > 0 {
			high = max(high, farScore)
		}
		v.Intervals = append(v.Intervals, newMass(low, high))
	}
	return nil
}

func newMass(low, high float64) sdk.Mass {
	return sdk.Mass{Low: low, Mid: num.Between(low, high, 0.5), High: high}
}

// mix turns the continuous part's score into the mixture's, at a value above k
// of the masses.
func (v *Variable) mix(z float64, k int) float64 {
	last := len(v.mixed)
	switch {
	case k == 0 && z < -30:
		return num.LogQuantile(math.Log(v.rest) + num.LogPhi(z))
	case k == last && z > 30:
		return -num.LogQuantile(math.Log(v.rest) + num.LogPhi(-z))
	}
	if lower := v.rest*num.Phi(z) + v.below[k]; lower < 0.9 {
		return num.Quantile(lower)
	}
	return -num.Quantile(v.rest*num.Phi(-z) + (v.below[last] - v.below[k]))
}

// Normalize sets z to the normal scores of x and, unless it is nil, logDensity
// to their log densities. A gap stays NaN in z and has log density 0.
func (v *Variable) Normalize(x, z, logDensity []float64) error {
	if v.Derived != nil {
		clear(z)
		clear(logDensity)
		return nil
	}
	whole, gaps := x, num.HasNaN(x)
	if gaps {
		whole = slices.Clone(x)
		for i, value := range x {
			if math.IsNaN(value) {
				whole[i] = 0
			}
		}
	}
	err := v.family.Normalize(v.Params, whole, z)
	if logDensity != nil && err == nil {
		err = v.family.LogDensity(v.Params, whole, logDensity)
	}
	if err != nil || !gaps && len(v.mixed) == 0 {
		return v.wrap(err)
	}
	logRest := math.Log(v.rest)
	if logDensity == nil {
		logDensity = make([]float64, len(x))
	}
	for i, value := range x {
		if math.IsNaN(value) {
			z[i], logDensity[i] = value, 0
		} else if k, inside := kind.FindMass(v.mixed, value); inside {
			z[i], logDensity[i] = v.Intervals[k].Mid, v.logMasses[k]
		} else if len(v.mixed) > 0 {
			z[i] = v.outside(v.mix(z[i], k), k)
			logDensity[i] = logDensity[i] + logRest
		}
	}
	return nil
}

// outside keeps the score of a value above k masses out of their intervals,
// where rounding could put it. Beyond an open mass it takes that one's score.
func (v *Variable) outside(z float64, k int) float64 {
	last := len(v.mixed) - 1
	switch {
	case v.Open && k == 0 && v.mixed[0].Bound < 0:
		return v.Intervals[0].Mid
	case v.Open && k > last && v.mixed[last].Bound > 0:
		return v.Intervals[last].Mid
	case k <= last && z >= v.Intervals[k].Low:
		return math.Nextafter(v.Intervals[k].Low, math.Inf(-1))
	case k > 0:
		return max(z, v.Intervals[k-1].High)
	}
	return z
}

// Invert sets x to the values whose normal scores are z or, under a filter, to the
// residuals. A derived variable gets NaN.
func (v *Variable) Invert(z, x []float64) error {
	if v.Derived != nil {
		num.Fill(x, math.NaN())
		return nil
	}
	err := v.InvertLatent(z, x)
	if !v.Filtered {
		v.Confine(x)
	}
	return err
}

// Confine moves each value to the nearest that the variable can hold.
func (v *Variable) Confine(x []float64) {
	if v.Support == (sdk.Support{}) {
		return
	}
	for i, value := range x {
		if x[i] = v.Support.Nearest(value); v.Levels != nil && !math.IsNaN(value) {
			x[i] = kind.NearestLevel(v.Levels, value)
		}
	}
}

// InvertLatent is Invert without regard to what the variable can hold.
func (v *Variable) InvertLatent(z, x []float64) error {
	if len(v.mixed) == 0 {
		return v.wrap(sdk.InvertMarginal(v.family, v.Params, z, x))
	}
	last := len(v.mixed)
	inner := make([]float64, len(z))
	tied := make([]*kind.PointMass, len(z))
	for i, score := range z {
		k := 0
		for k < last && score >= v.Intervals[k].High {
			k++
		}
		switch {
		case k < last && (score >= v.Intervals[k].Low || v.mixed[k].Bound < 0):
			tied[i] = &v.mixed[k]
		case k == last && v.mixed[k-1].Bound > 0:
			tied[i] = &v.mixed[k-1]
		default:
			inner[i] = num.Score((num.Phi(score)-v.below[k])/v.rest, (num.Phi(-score)-(v.below[last]-v.below[k]))/v.rest)
		}
	}
	err := sdk.InvertMarginal(v.family, v.Params, inner, x)
	for i, m := range tied {
		if m != nil {
			x[i] = m.Value
		}
	}
	return v.wrap(err)
}

// Tied reports whether x is at one of the variable's point masses.
func (v *Variable) Tied(x float64) bool {
	_, inside := kind.FindMass(v.Masses, x)
	return inside
}
