package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// series is a variable with gaps, as a smoother sees it.
//
// Its residual e = (x − mean)/scale has a true normal score, and a straight one,
// (e − centre)/spread. A cell that hangs together with gaps takes the straight score,
// since its value is a sum of several errors, or is pinned by its neighbours. A cell
// that stands alone takes the true one, and so keeps its marginal's tails and masses.
type series struct {
	variable *Variable
	// known holds the values with their gaps, and y with those filled. If summed, the
	// model's x is their differences.
	known, y []float64
	summed   bool

	mean, scale, steps []float64
	centre, spread     float64
	// kernel[k] is how much a value moves the error k rows later, both counted in their
	// rows' unit. remembered says that a filter's mean is part of that.
	kernel, unit []float64
	remembered   bool
	// alone is 1 for a cell that stands alone, and falls to 0 as it hangs on gaps.
	alone []float64
	ties  sdk.Ties
}

// newSeries starts from what the filters predicted as they passed over the gaps.
func newSeries(v *Variable, y []float64, summed bool, passed column) (*series, error) {
	rows := len(y)
	r := &series{
		variable: v, known: y, y: slices.Clone(y), summed: summed, steps: passed.steps,
		mean: passed.mean, scale: passed.scale, kernel: []float64{1}, unit: slices.Repeat([]float64{1}, rows),
	}
	if r.mean == nil {
		r.mean, r.scale = make([]float64, rows), r.unit
	}
	residuals := make([]float64, len(bulk))
	if err := v.invert(bulk, residuals); err != nil {
		return nil, err
	}
	r.centre, r.spread = num.MeanDeviation(residuals)
	if !(r.spread > 0) { // nearly all of it is one mass
		r.spread = v.Deviation
	}
	if summed {
		interpolate(r.y)
		return r, nil
	}
	for i, value := range y {
		if math.IsNaN(value) {
			r.y[i] = r.mean[i] + r.scale[i]*r.centre
		}
	}
	return r, nil
}

// bulk holds equally likely normal scores.
var bulk = func() []float64 {
	z := make([]float64, 400)
	for k := range z {
		z[k] = num.Quantile((float64(k) + 0.5) / float64(len(z)))
	}
	return z
}()

// interpolate fills gaps by straight lines, and by the nearest value at either end.
func interpolate(y []float64) {
	before := -1
	for i, value := range y {
		switch {
		case math.IsNaN(value):
			continue
		case before < 0:
			num.Fill(y[:i], value)
		case i > before+1:
			floats.Span(y[before:i+1], y[before], value)
			y[i] = value
		}
		before = i
	}
	num.Fill(y[before+1:], y[max(before, 0)])
}

// x returns the present values in the model's units.
func (r *series) x() []float64 {
	if r.summed {
		return differences(r.y)
	}
	return slices.Clone(r.y)
}

// seen is x as the filters could have seen it.
func (r *series) seen() []float64 {
	x := r.x()
	for i, value := range r.known {
		if math.IsNaN(value) {
			x[i] = r.variable.Support.Nearest(x[i])
		}
	}
	return x
}

// response completes the kernel, and returns how the scores follow from the gaps.
func (r *series) response() kalman.Response {
	if r.summed {
		r.kernel = append(r.kernel, 0)
		floats.Sub(r.kernel[1:], slices.Clone(r.kernel[:len(r.kernel)-1]))
	}
	later := num.Dot(r.kernel[1:], r.kernel[1:])
	hanging, gain := make([]float64, len(r.y)), make([]float64, len(r.y))
	for i, value := range r.known {
		gain[i] = r.unit[i] / (r.scale[i] * r.spread)
		if !math.IsNaN(value) {
			continue
		}
		hanging[i] += later
		for k := 1; k < min(len(r.kernel), len(r.y)-i); k++ {
			hanging[i+k] += r.kernel[k] * r.kernel[k]
		}
	}
	r.alone = hanging
	low := r.variable.Support.Low
	for i, h := range hanging {
		r.alone[i] = 1 / ((1 + h) * (1 + h))
		// A value that was expected at its bound, as the sun's power is by night, says
		// nothing of the gaps before it.
		if !r.summed && low != nil && r.known[i] == *low && r.mean[i] < *low {
			r.alone[i], gain[i] = 1, 0
		}
	}
	if r.summed {
		gain[0] = 0
	}
	return kalman.Response{Kernel: r.kernel, Gain: gain}
}

// score sets z for the present values.
func (r *series) score(z []float64) (err error) {
	c := column{x: r.x(), steps: r.steps, residual: make([]float64, len(z))}
	floats.SubTo(c.residual, c.x, r.mean)
	floats.Div(c.residual, r.scale)
	if r.variable.filtered {
		c.mean, c.scale = r.mean, r.scale
	}
	r.ties, err = r.variable.score(c, z, nil)
	for i, e := range c.residual {
		if straight := (e - r.centre) / r.spread; math.IsNaN(r.known[i]) {
			z[i] = straight
		} else if r.alone[i] < 1 {
			z[i] = straight + r.alone[i]*(z[i]-straight)
		}
	}
	if r.summed {
		z[0] = 0
	}
	return err
}

// point asks for a gap's value at offset deviations from its mode, where it has that score.
type point struct {
	row                      int
	score, deviation, offset float64
}

// values returns those of the points: normal around the mode, and bent by the marginal
// as far as the cell stands alone.
func (r *series) values(points []point) ([]float64, error) {
	const reach = 5 // of a straight score, which may lie where no true one would
	v := r.variable
	z, straight := make([]float64, len(points)), make([]float64, len(points))
	for k, p := range points {
		own := p.deviation * r.unit[p.row] / (r.scale[p.row] * r.spread)
		if z[k] = p.score + p.offset*own; len(r.kernel) > 1 {
			z[k] = min(max(p.score+p.offset*min(own, 1), -reach), reach)
		}
		straight[k] = r.centre + r.spread*z[k]
		if v.Shift != nil {
			z[k] = (z[k] + r.ties.Shift[p.row]) * v.Shift.Deviation
		}
	}
	values := make([]float64, len(points))
	err := v.invert(z, values)
	for k, p := range points {
		if len(r.kernel) == 1 {
			values[k] = r.mean[p.row] + r.scale[p.row]*values[k]
		} else {
			bend := r.alone[p.row] * r.scale[p.row] * (values[k] - straight[k])
			values[k] = r.y[p.row] + p.offset*p.deviation*r.unit[p.row] + bend
		}
	}
	if !r.summed {
		v.confine(values)
	}
	return values, err
}
