package combination

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// levels are those of the members' quantiles, scores their normal scores, and middle the median's position.
var (
	levels = [...]float64{0.025, 0.1, 0.3, 0.5, 0.7, 0.9, 0.975}
	scores = func() (z []float64) {
		for _, level := range levels {
			z = append(z, num.Quantile(level))
		}
		return z
	}()
)

const middle = len(levels) / 2

// quantiles are values at the levels.
type quantiles [len(levels)]float64

func quantilesOf(draws []float64) (q quantiles) {
	order := num.Order(draws)
	for k, level := range levels {
		q[k] = draws[order[int(level*float64(len(draws)))]]
	}
	return q
}

// loss is the pinball loss, summed over the levels.
func (q *quantiles) loss(actual float64) (sum float64) {
	for k, level := range levels {
		miss := actual - q[k]
		sum += max(level*miss, (level-1)*miss)
	}
	return sum
}

// Marginal is the law that one cell of a forecast should have. Its quantile function is
// Own times the model's, plus a line through the Values at the normal Scores, which goes on
// straight beyond them.
type Marginal struct {
	Own float64
	// Scores ascend, and are at least two.
	Scores, Values []float64
}

// At returns the quantile at a normal score, given the model's own there.
func (m *Marginal) At(score, own float64) float64 {
	k := 1
	for k < len(m.Scores)-1 && m.Scores[k] < score {
		k++
	}
	share := (score - m.Scores[k-1]) / (m.Scores[k] - m.Scores[k-1])
	return m.Own*own + m.Values[k-1] + share*(m.Values[k]-m.Values[k-1])
}

// Beside returns the marginal for a cell in which the model has this quantile function of the normal score.
//
// A mean of two forecasts that rule each other out is wrong whichever is right. The members then give way, as it
// is the model that knows of holidays and breaks. So they do where they are many times wider, as beside a series
// that decays smoothly, or the sun at night.
func (m *Marginal) Beside(own func(score float64) float64) *Marginal {
	const apart, wider = 2.5, 3 // deviations, and times
	if m.Own == 0 {
		return m
	}
	members := func(score float64) float64 { return m.At(score, 0) / (1 - m.Own) }
	deviation := math.Hypot(own(1)-own(-1), members(1)-members(-1)) / 2
	kept := 0.0
	if width := own(2) - own(-2); width > 0 && deviation > 0 {
		distance, ratio := (own(0)-members(0))/deviation, (members(2)-members(-2))/width
		kept = 1 / (1 + math.Pow(distance/apart, 4) + math.Pow(ratio/wider, 4))
	}
	values := floats.ScaleTo(make([]float64, len(m.Values)), kept, m.Values)
	return &Marginal{Own: 1 - kept*(1-m.Own), Scores: m.Scores, Values: values}
}
