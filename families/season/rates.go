package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// rates are the parameters of the recursion that are fitted by likelihood.
type rates [rateCount]float64

const (
	// levelGain is the share of a deviation that lasts. slopeGain is the share of
	// that which enters the slope, and damping what a step leaves of the slope.
	levelGain = iota
	slopeGain
	damping
	// A table's gain is its share of a deviation in the long run. Its prior is the
	// number of cycles that the belief in no season is worth.
	firstGain
	firstPrior
	secondGain
	secondPrior
	// These multiply the loans.
	firstLoan
	secondLoan
	// Each part of the deviation's mean is a weight times a moving mean, with its gain,
	// of what the parts before it leave. The echo's is of the same slot, the ring's of
	// the first season's first harmonic, and the swing's of all rows. The rest is
	// autoregressive, with two partial correlations.
	echoWeight
	echoGain
	ringWeight
	ringGain
	swingWeight
	swingGain
	firstLag
	secondLag
	// trust is the share of a large error that the state takes in.
	trust
	// The scale mixes anchor × the typical error, the slot's recent errors, and a
	// surge in the last few rows.
	anchor
	spreadGain
	spreadWeight
	surgeWeight
	surgeGain
	// tilt is how far a deviation grows with the size of its slot's errors.
	tilt
	rateCount
)

// bounds holds the open interval of each rate, and its value before any data.
var bounds = [rateCount]struct{ low, high, usual float64 }{
	levelGain:    {0, 0.9999, 0.03},
	slopeGain:    {0, 0.9, 0.02},
	damping:      {0.6, 0.995, 0.9},
	firstGain:    {0, 0.8, 0.08},
	firstPrior:   {0, 200, 0.5},
	secondGain:   {0, 0.8, 0.05},
	secondPrior:  {0, 200, 2},
	firstLoan:    {-1, 2, 0.5},
	secondLoan:   {-1, 2, 0.5},
	echoWeight:   {0, 0.95, 0.15},
	echoGain:     {0.05, 1, 0.5},
	ringWeight:   {-0.5, 0.9, 0.1},
	ringGain:     {0.1, 4, 1},
	swingWeight:  {-0.95, 0.95, 0.15},
	swingGain:    {0.005, 0.5, 0.1},
	firstLag:     {-0.995, 0.995, 0.3},
	secondLag:    {-0.95, 0.95, 0},
	trust:        {0, 1, 0.5},
	anchor:       {0.1, 4, 1},
	spreadGain:   {0, 0.4, 0.06},
	spreadWeight: {0, 0.95, 0.5},
	surgeWeight:  {0, 0.9, 0.2},
	surgeGain:    {0.02, 0.6, 0.15},
	tilt:         {0, 1, 0.3},
}

// logits are rates on the real line, where they are fitted and pooled.
type logits [rateCount]float64

func (l *logits) rates() (r rates) {
	for k, b := range bounds {
		r[k] = num.Logistic(l[k], b.low, b.high)
	}
	return r
}

func (l *logits) set(k int, rate float64) {
	l[k] = math.Log((rate - bounds[k].low) / (bounds[k].high - rate))
}

// usualLogits returns the centre of the prior for a shape.
func usualLogits(s *shape) (l logits) {
	var r rates
	for k, b := range bounds {
		r[k] = b.usual
	}
	// The longer a cycle, the less of a row's deviation may last: a quick level would
	// take up the changes in the season's shape.
	switch {
	case s.first.Steps > 0 && s.wanders:
		r[levelGain] = min(8/(s.first.Steps*s.first.Steps), 0.4)
	case s.first.Steps > 0:
		r[levelGain] = min(3/(s.first.Steps*s.first.Steps), 0.07)
	case s.wanders:
		r[levelGain], r[firstLag] = 0.7, 0.1
	default:
		r[levelGain] = 0.005
	}
	for k, rate := range r {
		l.set(k, rate)
	}
	return l
}
