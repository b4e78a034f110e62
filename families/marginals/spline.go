package marginals

import (
	"math"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// spline is an increasing map from values to normal scores. Between knots it
// is the rational quadratic of Gregory and Delbourgo,
//
//	z = z₀ + Δz·(t² + a·t(1−t)) / (1 + (a+b−2)·t(1−t)),  t = (x−x₀)/Δx,
//
// with a and b the slopes at its ends over its mean slope. Beyond the knots z
// grows as tailGrowth·log(distance), which gives log-normal tails.
type spline struct {
	x, z, slope []float64
	pieces      []piece
}

type piece struct{ inverseWidth, rise, a, bend float64 }

const tailGrowth = 1.5

func newSpline(p sdk.Params) (*spline, bool) {
	k := len(p) / 2
	if k < 2 || len(p) != 2*k {
		return nil, false
	}
	s := &spline{x: p[:k], z: p[k:], slope: make([]float64, k), pieces: make([]piece, k-1)}
	mean := make([]float64, k-1)
	for i := range mean {
		if !(s.x[i] < s.x[i+1] && s.z[i] < s.z[i+1]) {
			return nil, false
		}
		s.pieces[i] = piece{inverseWidth: 1 / (s.x[i+1] - s.x[i]), rise: s.z[i+1] - s.z[i]}
		mean[i] = s.pieces[i].rise * s.pieces[i].inverseWidth
	}
	// Interpolating the log of the slope is nearly exact for exponential maps.
	s.slope[0], s.slope[k-1] = mean[0], mean[k-2]
	for i := 1; i < k-1; i++ {
		before, after := s.pieces[i-1].rise, s.pieces[i].rise
		s.slope[i] = mean[i-1] * math.Exp(math.Log(mean[i]/mean[i-1])*before/(before+after))
	}
	if k > 2 {
		s.slope[0] *= min(max(mean[0]/s.slope[1], 0.2), 3)
		s.slope[k-1] *= min(max(mean[k-2]/s.slope[k-2], 0.2), 3)
	}
	for i := range mean {
		s.pieces[i].a = s.slope[i] / mean[i]
		s.pieces[i].bend = (s.slope[i]+s.slope[i+1])/mean[i] - 2
	}
	return s, true
}

// locate returns the last knot at or below v, which lies within the knots.
// The comparisons compile without branches.
func locate(knots []float64, v float64) int {
	at := 0
	for n := len(knots) - 1; n > 1; n -= n / 2 {
		at += n / 2 &^ int(int64(math.Float64bits(v-knots[at+n/2]))>>63)
	}
	return at
}

// end returns the knot at which v leaves the knots, and the side, or 0.
func end(knots []float64, v float64) (knot int, side float64) {
	if last := len(knots) - 1; v > knots[last] {
		return last, 1
	} else if v < knots[0] {
		return 0, -1
	}
	return 0, 0
}

func (s *spline) score(x float64) float64 {
	if k, side := end(s.x, x); side != 0 {
		return s.z[k] + side*tailGrowth*math.Log1p(s.slope[k]*math.Abs(x-s.x[k])/tailGrowth)
	}
	k := locate(s.x, x)
	p := &s.pieces[k]
	t := (x - s.x[k]) * p.inverseWidth
	hump := t * (1 - t)
	return s.z[k] + p.rise*(t*t+p.a*hump)/(1+p.bend*hump)
}

func (s *spline) logDensity(x float64) float64 {
	logNormal := num.LogNormal(s.score(x))
	if k, side := end(s.x, x); side != 0 {
		return logNormal - math.Log(1/s.slope[k]+math.Abs(x-s.x[k])/tailGrowth)
	}
	k := locate(s.x, x)
	p := &s.pieces[k]
	t := (x - s.x[k]) * p.inverseWidth
	hump := t * (1 - t)
	below := 1 + p.bend*hump
	above := s.slope[k+1]*t*t + 2*p.rise*p.inverseWidth*hump + s.slope[k]*(1-t)*(1-t)
	return logNormal + fastmath.Log(above/(below*below))
}

func (s *spline) value(z float64) float64 {
	if k, side := end(s.z, z); side != 0 {
		return s.x[k] + side*tailGrowth*math.Expm1(math.Abs(z-s.z[k])/tailGrowth)/s.slope[k]
	}
	k := locate(s.z, z)
	p := &s.pieces[k]
	y := (z - s.z[k]) / p.rise
	b := p.a - y*p.bend // the root of (1−b)·t² + b·t = y
	return s.x[k] + (s.x[k+1]-s.x[k])*2*y/(b+math.Sqrt(max(b*b+4*(1-b)*y, 0)))
}
