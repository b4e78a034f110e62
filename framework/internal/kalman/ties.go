package kalman

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// surprise returns how far a known cell lies from its mean, and the share of its
// variance that knowing it removes. A tied cell is only known to be in its interval.
func (e Evidence) surprise(c Cell, mean, variance float64) (surprise, share float64) {
	const narrow = 1e-3
	z := e.Z[c.Variable][c.Row]
	if e.ties == nil || e.ties[c.Variable].None() {
		return z - mean, 1
	}
	m, tied := e.ties[c.Variable].Find(c.Row, z)
	deviation := math.Sqrt(variance)
	low, high := (m.Low-mean)/deviation, (m.High-mean)/deviation
	if !tied || high-low < narrow {
		return z - mean, 1
	}
	logMass := num.LogMass(low, high)
	atLow, atHigh := math.Exp(num.LogNormal(low)-logMass), math.Exp(num.LogNormal(high)-logMass)
	shift := atLow - atHigh
	return deviation * shift, min(max(shift*shift+high*atHigh-low*atLow, 0), 1)
}

// snap returns the moments of an unknown cell as its children see it, at the Mid of
// any mass that it falls in, and scales its covariances to match.
func (e Evidence) snap(c Cell, mean, variance float64, joint []float64) (float64, float64) {
	if e.ties == nil || e.ties[c.Variable].Masses == nil {
		return mean, variance
	}
	ties, deviation := &e.ties[c.Variable], math.Sqrt(variance)
	var sum, squares, products, norm float64
	for _, w := range nodes {
		d := ties.Snap(c.Row, mean+deviation*w) - mean
		sum += d
		squares += d * d
		products += d * w
		norm += w * w
	}
	shift := sum / float64(len(nodes))
	floats.Scale(products/norm/deviation, joint)
	return mean + shift, (squares - shift*sum) / norm
}

// nodes are equally likely values of a standard normal.
var nodes = func() (w [24]float64) {
	for k := range w {
		w[k] = num.Quantile((float64(k) + 0.5) / float64(len(w)))
	}
	return w
}()
