package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// rates are the parameters of the recursion that are fitted by likelihood.
type rates [rateCount]float64

const (
	// levelGain is the share of a deviation that lasts. slopeGain is the share of that which enters the slope, and
	// damping what a step leaves of the slope.
	levelGain = iota
	slopeGain
	damping
	// A table's gain is its share of a deviation.
	firstGain
	secondGain
	// Each part of the deviation's mean is a weight times a moving mean, with its gain, of what the parts before it
	// leave. The echo's is of the same slot, the ring's of the first season's first harmonic, and the swing's of
	// all rows. The rest is autoregressive, with two partial correlations.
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
	// The scale mixes the typical error, the slot's recent errors, and a surge in the last few rows.
	spreadGain
	spreadWeight
	surgeWeight
	surgeGain
	// tilt is how far a deviation grows with the size of its slot's errors.
	tilt
	// width turns the scale into that of the t whose likelihood is maximised. The recursion does not read it.
	width
	rateCount
)

// bounds holds the open interval of each rate, within which the recursion is stable, and its value before any data.
var bounds = [rateCount]struct{ low, high, usual float64 }{
	levelGain:    {0, 0.9999, 0.03},
	slopeGain:    {0, 0.95, 0.02},
	damping:      {0.6, 0.995, 0.9},
	firstGain:    {0, 0.8, 0.08},
	secondGain:   {0, 0.8, 0.05},
	echoWeight:   {0, 0.95, 0.15},
	echoGain:     {0.05, 1, 0.5},
	ringWeight:   {-0.5, 0.9, 0.1},
	ringGain:     {0.1, 4, 1},
	swingWeight:  {-0.95, 0.95, 0.15},
	swingGain:    {0.005, 0.5, 0.1},
	firstLag:     {-0.995, 0.995, 0.3},
	secondLag:    {-0.95, 0.95, 0},
	trust:        {0, 1, 0.5},
	spreadGain:   {0, 0.4, 0.06},
	spreadWeight: {0, 0.95, 0.5},
	surgeWeight:  {0, 0.9, 0.2},
	surgeGain:    {0.02, 0.6, 0.15},
	tilt:         {0, 1, 0.3},
	width:        {0.1, 4, 1},
}

// logits are rates on the real line, where they are fitted and pooled.
type logits [rateCount]float64

func (l *logits) rates() (r rates) {
	for k, b := range bounds {
		r[k] = num.Logistic(l[k], b.low, b.high)
	}
	return r
}

// set takes a rate at a bound to be just within it.
func (l *logits) set(k int, rate float64) {
	const margin = 1e-9
	l[k] = math.Log(max(rate-bounds[k].low, margin) / max(bounds[k].high-rate, margin))
}

var usualLogits = func() (l logits) {
	for k, b := range bounds {
		l.set(k, b.usual)
	}
	return l
}()

// paces returns the centres of the priors among which a series chooses: the likelihood has a peak for each way in
// which a level may move. The longer a cycle, the less of a row's deviation lasts at first, since a quick level
// would take up the changes in the season's shape.
func paces(period float64, wanders bool) []logits {
	steady, quick, smooth := usualLogits, usualLogits, usualLogits
	steady.set(levelGain, 0.01)
	if period > 0 {
		steady.set(levelGain, min(3/(period*period), 0.07))
	}
	if !wanders {
		return []logits{steady}
	}
	quick.set(levelGain, 0.7)
	steady.set(levelGain, min(15/(period*period), 0.1))
	quick.set(firstLag, 0.1)
	if period > 0 {
		quick.set(levelGain, min(50/(period*period), 0.5))
	}
	smooth.set(levelGain, 0.9)
	smooth.set(slopeGain, 0.6)
	smooth.set(damping, 0.92)
	smooth.set(trust, 0.9)
	return []logits{quick, steady, smooth}
}
