package vine

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// link is the fitted pair that joins the child to one more parent.
type link struct {
	// rotation is in degrees.
	rotation int
	theta    []float64
	// The parent's score, less weights times the earlier parents' residuals,
	// over deviation, is its own residual.
	weights   []float64
	deviation float64
}

// regress sets the weights and the deviation from the first rows of a parent.
func (l *link) regress(parent []float64, earlier [][]float64, rows int) {
	l.weights, l.deviation = make([]float64, len(earlier)), 1
	if len(earlier) == 0 {
		return
	}
	left := floats.Dot(parent[:rows], parent[:rows])
	for m, r := range earlier { // they are orthogonal
		if square := floats.Dot(r[:rows], r[:rows]); square > collinear {
			l.weights[m] = floats.Dot(parent[:rows], r[:rows]) / square
			left -= l.weights[m] * l.weights[m] * square
		}
	}
	if variance := left / float64(rows); variance > collinear {
		l.deviation = math.Sqrt(variance)
	}
}

// collinear is the variance below which a residual is rounding error, and is
// not scaled up.
const collinear = 1e-10

// residual returns the parent's normal score given the earlier parents.
func (l *link) residual(parent []float64, earlier [][]float64) []float64 {
	r := slices.Clone(parent)
	for m, weight := range l.weights {
		floats.AddScaled(r, -weight, earlier[m])
	}
	floats.Scale(1/l.deviation, r)
	return r
}

func (l *link) flipsChild() bool { return l.rotation == 90 || l.rotation == 180 }

func (l *link) rotate(u, v Uniform) (Uniform, Uniform) {
	if l.flipsChild() {
		u = u.Flip()
	}
	if l.rotation >= 180 {
		v = v.Flip()
	}
	return u, v
}

func (l *link) logDensity(pair Pair, u, v Uniform, out []float64) error {
	u, v = l.rotate(u, v)
	if err := pair.LogDensity(l.theta, u, v, out); err != nil {
		return err
	}
	return checkNaN(pair, "log density", l.theta, u, v, out)
}

// condition returns the distribution function of u given v.
func (l *link) condition(pair Pair, u, v Uniform) (Uniform, error) {
	u, v = l.rotate(u, v)
	logs := make([]float64, len(u.U))
	if err := pair.LogConditional(l.theta, u, v, logs); err != nil {
		return Uniform{}, err
	}
	if err := checkNaN(pair, "conditional distribution function", l.theta, u, v, logs); err != nil {
		return Uniform{}, err
	}
	u = fromLogs(logs)
	if l.flipsChild() {
		u = u.Flip()
	}
	return u, nil
}

func checkNaN(pair Pair, what string, theta []float64, u, v Uniform, out []float64) error {
	if i := slices.IndexFunc(out, math.IsNaN); i >= 0 {
		return fmt.Errorf("the %s of %q is NaN %s; the family must give a number there", what,
			pair.Info().Name, Place(theta, u, v, i))
	}
	return nil
}
