package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// noise is a rough model of what the seasons and the terms leave: a level that takes the share gain of each
// deviation, with a drift, and deviations with a first autocorrelation. It whitens regressions.
type noise struct {
	gain, memory float64
	// drift is the slope that it finds, with its variance, and squares what is then left in so many rows.
	drift, variance, squares, free float64
	// loss is minus the restricted log likelihood, and sizes the part of it that the first rows' doubt makes.
	loss, sizes float64
}

// gains are those that a wandering level is tried with.
var gains = []float64{0, 0.02, 0.1, 0.3, 0.6, 1}

// levelled is a series with NaN for the rows to pass over. Its level begins anew at the rows marked fresh.
type levelled struct {
	x     []float64
	fresh []bool
}

func (v levelled) from(row int) levelled { return levelled{v.x[row:], v.fresh[row:]} }

// smoother is the Kalman filter of a level, for the gaps of one series.
type smoother struct {
	// shares holds what the level takes of each row's distance, and weights what standardises that: 0 for a row that
	// has no value, or sets the level.
	shares, weights []float64
	// sizes is the sum of the logarithms of the distances' deviations, over so many rows.
	sizes, rows float64
}

func (v levelled) smoother(gain float64) smoother {
	s := smoother{shares: make([]float64, len(v.x)), weights: make([]float64, len(v.x))}
	sizes, doubt := num.NewLogSum(), math.Inf(1)
	for i, x := range v.x {
		switch {
		case v.fresh[i] && math.IsNaN(x):
			doubt = math.Inf(1)
		case math.IsNaN(x):
			doubt += gain * gain
		case v.fresh[i] || math.IsInf(doubt, 1):
			s.shares[i], doubt = 1, (1-gain)*(1-gain)
		default:
			precision := 1 / (1 + doubt)
			s.shares[i], s.weights[i] = (doubt+gain)*precision, math.Sqrt(precision)
			sizes.Add(1 + doubt)
			if doubt *= (1 - gain) * (1 - gain) * precision; doubt < num.Singular {
				doubt = 0
			}
			s.rows++
		}
	}
	s.sizes = sizes.Total() / 2
	return s
}

// deviations returns those of x from the level, with 0 for the rows that have none.
func (s smoother) deviations(x []float64) []float64 {
	d, level := make([]float64, len(x)), 0.0
	for i, share := range s.shares {
		if share > 0 {
			distance := x[i] - level
			d[i] = distance * s.weights[i]
			level += share * distance
		}
	}
	return d
}

// forget takes the regression on the row before out of some deviations, in place.
func (s smoother) forget(d []float64, memory float64) []float64 {
	before := 0.0
	for i, v := range d {
		if s.weights[i] > 0 {
			d[i] -= memory * before
			before = v
		} else {
			before *= memory * (1 - s.shares[i])
		}
	}
	return d
}

func ramp(n int) []float64 {
	t := make([]float64, n)
	for i := range t {
		t[i] = float64(i)
	}
	return t
}

// fitNoise returns the model with one gain, and its errors.
func (v levelled) fitNoise(gain float64) (n noise, errors []float64) {
	const mostMemory = 0.97
	s := v.smoother(gain)
	d, t := s.deviations(v.x), s.deviations(ramp(len(v.x)))
	n = noise{gain: gain, free: max(s.rows-1, 1), sizes: s.sizes}
	tt := max(num.Dot(t, t), num.Singular)
	slope := num.Dot(d, t) / tt
	var squares, products, before float64
	for i, x := range d {
		x -= slope * t[i]
		squares += x * x
		products += x * before
		before = x
	}
	if squares > 0 { // with Kendall's correction for the level and the slope
		r := products / squares
		n.memory = min(max(r+(1+(1-gain)*(1+3*r))/(s.rows+2), -0.5), mostMemory)
	}
	d, t = s.forget(d, n.memory), s.forget(t, n.memory)
	tt = max(num.Dot(t, t), num.Singular)
	n.drift = num.Dot(d, t) / tt
	for i := range d {
		d[i] -= n.drift * t[i]
	}
	n.squares = max(num.Dot(d, d), 1e-20*n.drift*n.drift*tt, 1e-300)
	n.variance = n.squares / max(n.free-2, 1) / tt
	n.loss = n.fit() + math.Log(tt)/2
	return n, d
}

// fit returns minus the log likelihood.
func (n noise) fit() float64 { return n.free/2*math.Log(n.squares) + n.sizes }

// noises returns the models of all gains, the likeliest first.
func (v levelled) noises() []noise {
	all := make([]noise, len(gains))
	for k, gain := range gains {
		all[k], _ = v.fitNoise(gain)
	}
	slices.SortStableFunc(all, func(a, b noise) int { return int(math.Copysign(1, a.loss-b.loss)) })
	return all
}
