package main

import (
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// paretoTails is a kernel estimate between two thresholds, and a generalised
// Pareto distribution beyond each. Its Params are the lower tail, the upper
// tail, and the heights of the centre.
type paretoTails struct{}

var (
	_ sdk.Marginal         = paretoTails{}
	_ sdk.MarginalInverter = paretoTails{}
)

func (paretoTails) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "pareto_tails", Version: "1",
		Summary: "a kernel estimate in the centre, and a generalised Pareto distribution in each tail",
		Options: []sdk.Option{{Name: "tail", Doc: "share of the rows in each tail", Default: 0.1, Min: 0.005, Max: 0.4}},
	}
}

func (paretoTails) Fit(o sdk.Options, x []float64) (sdk.Params, error) {
	step := sdk.Resolution(x)
	x = slices.Sorted(slices.Values(x))
	width := max(bandwidth(x), step)
	k := int(o.Float("tail") * float64(len(x)))
	low, high := x[k], x[len(x)-1-k]
	// The margin keeps tied values off the thresholds, and the centre open.
	margin := max(step, width-(high-low)) / 2
	low, high = low-margin, high+margin

	var below, above []float64
	for _, v := range x {
		if v < low {
			below = append(below, low-v)
		} else if v > high {
			above = append(above, v-high)
		}
	}
	lower := fitTail(low, below, len(x), width, step)
	upper := fitTail(high, above, len(x), width, step)
	return slices.Concat(lower.params(), upper.params(), smooth(x, low, high, width)), nil
}

// distribution is Params, read.
type distribution struct {
	lower, upper tail
	centre       centre
}

func read(p sdk.Params) (distribution, error) {
	if len(p) == 2*tailParams+knots {
		lower := readTail(p)
		upper := readTail(p[tailParams:])
		heights := p[2*tailParams:]
		if mass := 1 - lower.mass - upper.mass; lower.valid() && upper.valid() && mass > 0 &&
			lower.threshold < upper.threshold && slices.Min(heights) > 0 {
			return distribution{lower, upper, newCentre(lower.threshold, upper.threshold, mass, heights)}, nil
		}
	}
	return distribution{}, errors.New("these are not the parameters of pareto_tails; fit the model again")
}

func apply(f func(*distribution, float64) float64, p sdk.Params, in, out []float64) error {
	d, err := read(p)
	if err != nil {
		return err
	}
	for i, x := range in {
		out[i] = f(&d, x)
	}
	return nil
}

func (paretoTails) LogDensity(p sdk.Params, x, out []float64) error {
	return apply((*distribution).logDensity, p, x, out)
}

func (paretoTails) Normalize(p sdk.Params, x, z []float64) error {
	return apply((*distribution).score, p, x, z)
}

func (paretoTails) Invert(p sdk.Params, z, x []float64) error {
	return apply((*distribution).value, p, z, x)
}

func (d *distribution) logDensity(x float64) float64 {
	switch {
	case x < d.lower.threshold:
		return d.lower.logDensity(d.lower.threshold - x)
	case x > d.upper.threshold:
		return d.upper.logDensity(x - d.upper.threshold)
	}
	density, _ := d.centre.at(x)
	return math.Log(density)
}

func (d *distribution) score(x float64) float64 {
	switch {
	case x < d.lower.threshold:
		return sdk.LogScore(d.lower.logMass(d.lower.threshold - x))
	case x > d.upper.threshold:
		return -sdk.LogScore(d.upper.logMass(x - d.upper.threshold))
	}
	_, mass := d.centre.at(x)
	u := d.lower.mass + mass
	return sdk.Score(u, 1-u)
}

func (d *distribution) value(z float64) float64 {
	switch u, rest := sdk.Tails(z); {
	case u < d.lower.mass:
		return d.lower.threshold - d.lower.excess(sdk.LogTail(z))
	case rest < d.upper.mass:
		return d.upper.threshold + d.upper.excess(sdk.LogTail(-z))
	default:
		return d.centre.quantile(u - d.lower.mass)
	}
}
