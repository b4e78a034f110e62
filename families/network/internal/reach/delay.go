package reach

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// delay is a lag at which a variable acts on a child, with its gain in nats a row. The zero value is none.
type delay struct {
	lag  int
	gain float64
}

// delay returns the lag that serves a pair better than those that the graph gives it. A slow series' last value stands
// in well for an earlier one, and leaves the probes little to hit, so the pairs of the graph are always tried.
func (s *Screen) delay(child, j int, h hit) delay {
	const level, nearby, clear = 0.05, 5, 3 // the last in nats
	d, rows := len(s.Graph), float64(len(s.residuals[0]))
	surprising := h.gain > math.Log(float64(d*(d-1))/level)-1
	if surprising && h.folded {
		return delay{h.first, h.gain / rows}
	}
	var others, lags []int
	for _, parent := range s.Graph[child] {
		if variable, lag := s.Source(parent); variable == j {
			lags = append(lags, lag)
		} else {
			others = append(others, parent)
		}
	}
	if slices.ContainsFunc(lags, func(lag int) bool { return lag > s.Reach }) {
		return delay{} // the graph joins the pair from further back than the screen sees
	}
	held := len(lags)
	for lag := 2; held > 0 && lag <= min(nearby, s.Reach); lag++ {
		lags = append(lags, lag)
	}
	for lag := max(h.first-1, 2); surprising && lag <= min(h.last+1, s.Reach); lag++ {
		lags = append(lags, lag)
	}
	if len(lags) == held {
		return delay{}
	}
	gains := s.gains(child, j, s.Given(child, others), lags)
	best := held + floats.MaxIdx(gains[held:])
	if lead := gains[best] - floats.Max(append(gains[:held:held], 0)); lead*rows < clear*s.Inflation[child] {
		return delay{}
	}
	return delay{lags[best], gains[best]}
}

// gains returns what variable j at each of some lags adds to the child's other regressors, in nats a row.
func (s *Screen) gains(child, j int, others, lags []int) []float64 {
	columns := s.Pick(append(slices.Clip(others), child), s.Reach, len(s.scores[j]))
	m, k := num.NewMoments(columns), len(others)
	factor, _ := num.Cholesky(m.Cov, k+1)
	lagged := make([][]float64, len(lags))
	for i, lag := range lags {
		lagged[i] = s.column(j, probe{first: lag, last: lag}, nil)
	}
	products, gains := num.Cross(nil, lagged, columns), make([]float64, len(lags))
	for i, x := range lagged {
		mean, deviation := num.MeanDeviation(x)
		along := products[i*(k+1):][:k+1]
		floats.Scale(1/float64(len(x)), along)
		num.AddScaled(along, -mean, m.Mean)
		factor.Forward(along)
		if left := deviation*deviation - num.Dot(along[:k], along); left > num.Singular {
			gains[i] = -math.Log1p(-min(along[k]*along[k]/left, 1-num.Singular)) / 2
		}
	}
	return gains
}
