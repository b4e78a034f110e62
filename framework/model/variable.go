package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Variable is a column with its marginal: a mixture of point masses and a
// continuous family. Under a filter it describes the residual.
type Variable struct {
	Name      string      `json:"name"`
	Exogenous bool        `json:"exogenous,omitempty"`
	Marginal  string      `json:"marginal"`
	Version   string      `json:"version"`
	Params    sdk.Params  `json:"params"`
	Masses    []PointMass `json:"masses,omitempty"`
	Column

	family sdk.Marginal
	// rest is the continuous part's weight, and below[k] that of the first k masses.
	rest   float64
	below  []float64
	scores sdk.Masses
}

// Column describes a variable's training data.
type Column struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Checksum  uint32  `json:"checksum"`
}

// fit estimates the continuous part from what the masses leave of x.
func (v *Variable) fit(c registry.Chosen[sdk.Marginal], x []float64) (err error) {
	info := c.Family.Info()
	v.family = c.Family
	v.Marginal = info.Name
	v.Version = info.Version
	if len(v.Masses) > 0 {
		rest := slices.DeleteFunc(slices.Clone(x), func(value float64) bool {
			_, inside := findMass(v.Masses, value)
			return inside
		})
		if len(rest) >= 10 && !constant(rest) {
			x = rest
		}
	}
	if v.Params, err = c.Family.Fit(c.Options, x); err != nil {
		return v.wrap(err)
	}
	if !finite(v.Params) {
		return v.wrap(errors.New("its values are too large or too small to fit; rescale the column"))
	}
	return v.prepare()
}

func (v *Variable) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the marginal %q of %q: %w", v.Marginal, v.Name, err)
}

// prepare derives the masses' intervals of normal scores.
func (v *Variable) prepare() error {
	v.rest = 1
	v.below = []float64{0}
	v.scores = nil
	var ends []float64
	for k, m := range v.Masses {
		v.rest = v.rest - m.Weight
		v.below = append(v.below, v.below[k]+m.Weight)
		ends = append(ends, m.Low, m.High)
		if !(m.Weight > 0 && v.rest > 0 && m.Low < m.High) {
			return v.wrap(sdk.ErrParams)
		}
	}
	if len(ends) == 0 {
		return nil
	}
	z := make([]float64, len(ends))
	if err := v.family.Normalize(v.Params, ends, z); err != nil {
		return v.wrap(err)
	}
	for k := range v.Masses {
		low, high := v.mix(z[2*k], k), v.mix(z[2*k+1], k+1)
		v.scores = append(v.scores, sdk.Mass{Low: low, Mid: num.Between(low, high, 0.5), High: high})
	}
	return nil
}

// mix turns the continuous part's score into the mixture's, at a value above k
// of the masses.
func (v *Variable) mix(z float64, k int) float64 {
	last := len(v.Masses)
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
	if err != nil || !gaps && len(v.Masses) == 0 {
		return v.wrap(err)
	}
	logRest := math.Log(v.rest)
	logMasses := make([]float64, len(v.Masses))
	for k, m := range v.Masses {
		logMasses[k] = num.LogMass(v.scores[k].Low, v.scores[k].High) - math.Log(m.High-m.Low)
	}
	if logDensity == nil {
		logDensity = make([]float64, len(x))
	}
	for i, value := range x {
		if math.IsNaN(value) {
			z[i], logDensity[i] = value, 0
		} else if k, inside := findMass(v.Masses, value); inside {
			z[i], logDensity[i] = v.scores[k].Mid, logMasses[k]
		} else if len(v.Masses) > 0 {
			z[i] = v.outside(v.mix(z[i], k), k)
			logDensity[i] = logDensity[i] + logRest
		}
	}
	return nil
}

// outside keeps the score of a value above k masses out of their intervals,
// where rounding could put it.
func (v *Variable) outside(z float64, k int) float64 {
	if k < len(v.scores) && z >= v.scores[k].Low {
		return math.Nextafter(v.scores[k].Low, math.Inf(-1))
	}
	if k > 0 {
		return max(z, v.scores[k-1].High)
	}
	return z
}

// Invert sets x to the values whose normal scores are z.
func (v *Variable) Invert(z, x []float64) error {
	if len(v.Masses) == 0 {
		return v.wrap(sdk.InvertMarginal(v.family, v.Params, z, x))
	}
	last := len(v.Masses)
	inner := make([]float64, len(z))
	tied := make([]*PointMass, len(z))
	for i, score := range z {
		k := 0
		for k < last && score >= v.scores[k].High {
			k++
		}
		switch {
		case k < last && (score >= v.scores[k].Low || v.Masses[k].Bound < 0):
			tied[i] = &v.Masses[k]
		case k == last && v.Masses[k-1].Bound > 0:
			tied[i] = &v.Masses[k-1]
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
	_, inside := findMass(v.Masses, x)
	return inside
}

func constant(x []float64) bool {
	return !slices.ContainsFunc(x, func(value float64) bool { return value != x[0] })
}

func finite(x []float64) bool {
	return !slices.ContainsFunc(x, func(value float64) bool { return math.IsNaN(value - value) })
}
