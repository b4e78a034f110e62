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
	Name      string `json:"name"`
	Exogenous bool   `json:"exogenous,omitempty"`
	// Derived is set for a column that others determine, and which has no marginal.
	Derived *derivation `json:"derived,omitempty"`

	// Support is what the column can hold. Step is that of its grid, if that is so
	// coarse that a value is scored as the probability of its cell.
	Support sdk.Support `json:"support,omitzero"`
	Step    float64     `json:"step,omitempty"`

	Marginal string      `json:"marginal"`
	Version  string      `json:"version"`
	Params   sdk.Params  `json:"params"`
	Masses   []PointMass `json:"masses,omitempty"`
	// Latent says that the masses have no weight of their own: the family describes
	// a value that is seen only as the cell that it falls in.
	Latent bool `json:"latent,omitempty"`
	// Open says that a mass at an end of the range covers all scores beyond it.
	Open bool `json:"open,omitempty"`
	// Shift is the season and the trend of the normal scores.
	Shift *shift `json:"shift,omitempty"`
	Column

	family   sdk.Marginal
	filtered bool
	// mixed are the masses of the mixture, rest the continuous part's weight, and
	// below[k] that of the first k masses.
	mixed []PointMass
	rest  float64
	below []float64
	// scores holds the masses' intervals, and logMasses their log densities.
	scores    []sdk.Mass
	logMasses []float64
}

// Scored reports whether the model gives the variable a density: it is neither
// exogenous nor derived.
func (v Variable) Scored() bool { return !v.Exogenous && v.Derived == nil }

// Column describes a variable's training data.
type Column struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Checksum  uint32  `json:"checksum"`
}

// fitMixture estimates the continuous part from what the masses leave of x.
func (v *Variable) fitMixture(c registry.Chosen[sdk.Marginal], x []float64) error {
	const fewest = 10
	if len(v.Masses) == 0 {
		return v.fit(c, x)
	}
	rest := slices.DeleteFunc(slices.Clone(x), v.Tied)
	if v.Step > 0 {
		return v.fit(c, v.share(rest, len(x)))
	}
	if len(rest) < fewest || constant(rest) {
		rest = x
	}
	return v.fit(c, rest)
}

// share moves one of n observations from each mass to the rest, which then reaches
// over the whole grid however few rare values it holds. It returns the rest, spread
// over their cells.
func (v *Variable) share(rest []float64, n int) []float64 {
	const enough = 40
	for k := range v.Masses {
		m := &v.Masses[k]
		m.Weight = (m.Weight*float64(n+1) - 1) / float64(n)
		rest = append(rest, m.Value)
	}
	slices.Sort(rest)
	spread := slices.Repeat(rest, 1+enough/len(rest))
	for i := range spread {
		spread[i] += v.Step * (num.Golden(i) - 0.5)
	}
	return spread
}

func (v *Variable) fit(c registry.Chosen[sdk.Marginal], x []float64) (err error) {
	info := c.Family.Info()
	v.family = c.Family
	v.Marginal = info.Name
	v.Version = info.Version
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

// farScore stands for an infinite normal score.
const farScore = 20

// prepare derives the masses' intervals of normal scores.
func (v *Variable) prepare() error {
	v.mixed, v.scores, v.logMasses = nil, nil, nil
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
		v.scores = append(v.scores, newMass(low, high))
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
		} else if k, inside := findMass(v.mixed, value); inside {
			z[i], logDensity[i] = v.scores[k].Mid, v.logMasses[k]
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
		return v.scores[0].Mid
	case v.Open && k > last && v.mixed[last].Bound > 0:
		return v.scores[last].Mid
	case k <= last && z >= v.scores[k].Low:
		return math.Nextafter(v.scores[k].Low, math.Inf(-1))
	case k > 0:
		return max(z, v.scores[k-1].High)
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
	err := v.invert(z, x)
	if !v.filtered {
		v.confine(x)
	}
	return err
}

// confine moves each value to the nearest that the variable can hold.
func (v *Variable) confine(x []float64) {
	if v.Support == (sdk.Support{}) {
		return
	}
	for i, value := range x {
		x[i] = v.Support.Nearest(value)
	}
}

func (v *Variable) invert(z, x []float64) error {
	if len(v.mixed) == 0 {
		return v.wrap(sdk.InvertMarginal(v.family, v.Params, z, x))
	}
	last := len(v.mixed)
	inner := make([]float64, len(z))
	tied := make([]*PointMass, len(z))
	for i, score := range z {
		k := 0
		for k < last && score >= v.scores[k].High {
			k++
		}
		switch {
		case k < last && (score >= v.scores[k].Low || v.mixed[k].Bound < 0):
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
	_, inside := findMass(v.Masses, x)
	return inside
}

func constant(x []float64) bool {
	return !slices.ContainsFunc(x, func(value float64) bool { return value != x[0] })
}

func finite(x []float64) bool {
	return !slices.ContainsFunc(x, func(value float64) bool { return math.IsNaN(value - value) })
}
