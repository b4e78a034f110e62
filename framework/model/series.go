package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/internal/num"
)

// series is a variable with gaps, as a smoother sees it.
//
// Its residual e = (x − mean)/scale has a true normal score, and a straight one,
// (e − centre)/spread. A cell that hangs together with gaps takes the straight score,
// since its value is a sum of several errors, or is pinned by its neighbours. A cell
// that stands alone takes the true one, and so keeps its marginal's tails and masses.
type series struct {
	variable *margin.Variable
	// known holds the values with their gaps, and y with those filled. If summed, the
	// model's x is their differences.
	known, y []float64
	summed   bool

	// passed is the rows with their gaps, and what the filters predicted as they passed
	// over those. scale is that of an error when no value is in doubt.
	passed margin.Rows
	scale  []float64
	// residuals are equally likely, and centre and spread are their mean and deviation.
	residuals      []float64
	centre, spread float64
	// kernel[k] is how much a value moves the error k rows later, both counted in their rows' unit.
	kernel, unit []float64
	// remembered says that the filters' means depend on the gaps, and widens that their scales allowed for that.
	remembered, widens bool
	// alone is 1 for a cell that stands alone, and falls to 0 as it hangs on gaps.
	alone []float64
	// shift is that of the variable's ties.
	shift []float64
}

// plainRows are the means and the scales of a variable without a filter, which all series share.
type plainRows struct{ zeros, ones []float64 }

// newSeries starts from what the filters predicted as they passed over the gaps.
func newSeries(v *margin.Variable, y []float64, summed bool, passed margin.Rows, plain plainRows) (*series, error) {
	r := &series{
		variable: v, known: y, y: slices.Clone(y), summed: summed, passed: passed,
		kernel: []float64{1}, unit: plain.ones,
	}
	if passed.Mean == nil {
		r.passed.Mean, r.passed.Scale = plain.zeros, plain.ones
	}
	r.scale = r.passed.Scale
	r.residuals = make([]float64, len(bulk))
	if err := v.InvertLatent(bulk, r.residuals); err != nil {
		return nil, err
	}
	r.centre, r.spread = num.MeanDeviation(r.residuals)
	if !(r.spread > 0) { // nearly all of it is one mass
		r.spread = v.Deviation
	}
	if summed {
		interpolate(r.y)
		return r, nil
	}
	for i, value := range y {
		if math.IsNaN(value) {
			r.y[i] = r.passed.Mean[i]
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

// present returns a copy of the present values, in the model's units.
func (r *series) present() []float64 {
	if r.summed {
		return differences(r.y)
	}
	return slices.Clone(r.y)
}

// trust is 1, or less for a value so far from what the filters expected across a gap that it is no guide to that gap.
func (r *series) trust(row int) float64 {
	const far = 4
	if !r.widens || r.summed {
		return 1
	}
	straight := (r.passed.Residual[row] - r.centre) / r.spread
	return min(far*far/(straight*straight), 1)
}

// response completes the kernel, and returns how the scores follow from the gaps.
func (r *series) response() kalman.Response {
	if r.summed {
		r.kernel = append(slices.Clone(r.kernel), 0)
		floats.Sub(r.kernel[1:], slices.Clone(r.kernel[:len(r.kernel)-1]))
	}
	if len(r.kernel) == 1 && !r.variable.Filtered { // every cell stands alone, and counts the same
		return kalman.Response{Kernel: []float64{1 / r.spread}}
	}
	later := num.Dot(r.kernel[1:], r.kernel[1:])
	hanging, gain := make([]float64, len(r.y)), make([]float64, len(r.y))
	for i, value := range r.known {
		gain[i] = r.unit[i] / (r.scale[i] * r.spread)
		if !math.IsNaN(value) {
			gain[i] *= r.trust(i)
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
		if !r.summed && low != nil && r.known[i] == *low && r.passed.Mean[i] < *low {
			r.alone[i], gain[i] = 1, 0
		}
	}
	if r.summed {
		gain[0] = 0
	}
	return kalman.Response{Kernel: r.kernel, Gain: gain}
}

// score sets z for the present values, of which the filters predict the mean.
func (r *series) score(z, mean []float64) (err error) {
	if len(r.kernel) == 1 { // the gaps move no other score
		for i, value := range r.known {
			if math.IsNaN(value) {
				z[i] = ((r.y[i]-r.passed.Mean[i])/r.scale[i] - r.centre) / r.spread
			}
		}
		return nil
	}
	c := margin.Rows{X: r.present(), Steps: r.passed.Steps}
	if c.Residual = c.X; mean != nil {
		c.Mean, c.Scale = mean, r.scale
		c.Residual = floats.SubTo(make([]float64, len(mean)), c.X, mean)
		floats.Div(c.Residual, c.Scale)
	}
	_, err = r.variable.Score(c, z, nil)
	for i, e := range c.Residual {
		if straight := (e - r.centre) / r.spread; math.IsNaN(r.known[i]) {
			z[i] = straight
		} else if r.alone[i] < 1 {
			straight *= r.trust(i)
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
	v := r.variable
	z, straight := make([]float64, len(points)), make([]float64, len(points))
	for k, p := range points {
		own := p.deviation * r.unit[p.row] / (r.scale[p.row] * r.spread)
		if z[k] = p.score + p.offset*own; len(r.kernel) > 1 {
			// A straight score may lie far out, where no true one would.
			reach := 2.5 * (1 + r.alone[p.row]*r.alone[p.row])
			z[k] = min(max(p.score+p.offset*min(own, 1), -reach), reach)
		}
		straight[k] = r.centre + r.spread*z[k]
		if v.Shift != nil {
			z[k] = (z[k] + r.shift[p.row]) * v.Shift.Deviation
		}
	}
	values := make([]float64, len(points))
	err := v.InvertLatent(z, values)
	for k, p := range points {
		if len(r.kernel) == 1 {
			values[k] = r.passed.Mean[p.row] + r.scale[p.row]*values[k]
		} else {
			bend := r.alone[p.row] * r.scale[p.row] * (values[k] - straight[k])
			values[k] = r.y[p.row] + p.offset*p.deviation*r.unit[p.row] + bend
		}
	}
	if !r.summed {
		v.Confine(values)
	}
	return values, err
}
