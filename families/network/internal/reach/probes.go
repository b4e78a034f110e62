package reach

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// probe is the mean of a variable over the lags from first to last, or its size at one lag.
type probe struct {
	first, last int
	folded      bool
}

// price is minus the log of a prior under which a lag is as likely as its inverse square.
func (p probe) price() float64 {
	return math.Log(float64(p.first*p.first) / float64(p.last-p.first+1) / 2)
}

// probes returns as many as cost about what the design's own moments did, or next to nothing. The fewer they are, the
// wider their windows.
func (s *Screen) probes(rows int) []probe {
	const freeProducts, mostVariables, farthestCurve = 2e7, 1000, 12
	d := len(s.Graph)
	if d > mostVariables {
		return nil
	}
	affordable := max(int(freeProducts)/(d*d*rows), 3*s.Rows()/rows)
	probes := windows(s.Reach, 1)
	for narrow := 2; narrow <= 2*s.Reach; narrow *= 2 {
		if finer := slices.Concat(windows(s.Reach, narrow), windows(s.Reach, 1)); 3*len(finer) <= 2*affordable {
			probes = finer
		}
	}
	for lag := 2; s.Curves && lag <= min(farthestCurve, s.Reach); lag++ {
		probes = append(probes, probe{lag, lag, true})
	}
	return probes[:min(len(probes), affordable)]
}

// windows covers the lags from 2 up to the reach. Each is so many times narrower than its first lag is long.
func windows(reach, narrow int) (probes []probe) {
	for first := 2; first <= reach; {
		width := max(first/narrow, 1)
		probes = append(probes, probe{first: first, last: min(first+width-1, reach)})
		first += width
	}
	return probes
}

// column returns a probe of variable j, beside the residuals and with deviation 1. A window is made in room.
func (s *Screen) column(j int, p probe, room []float64) []float64 {
	x := s.scores[j]
	if p.folded {
		x = s.folds[j]
	}
	if p.first == p.last {
		return x[s.Reach-p.first : len(x)-p.first]
	}
	sum := num.Sum(x[s.Reach-p.last : s.Reach-p.first])
	for i := range room {
		sum += x[s.Reach+i-p.first]
		room[i] = sum
		sum -= x[s.Reach+i-p.last]
	}
	floats.Scale(math.Sqrt(float64(len(room))/max(num.Dot(room, room), num.Singular)), room)
	return room
}
