package season

import (
	"math"

	"github.com/dcbn/dcbn/sdk"
)

// findIdle lets the slots of a series sleep if its zeros keep to them, as solar
// power's do to the night and a shop's to Sunday.
func (l *learner) findIdle(support sdk.Support) {
	const leastShare, sure = 0.02, 0.95
	l.awake = 1
	if support.Low == nil || *support.Low != 0 {
		return
	}
	most := 0.0
	for _, period := range []float64{l.first.period, l.second.period} {
		if period == 0 {
			continue
		}
		z := countZeros(l.y, l.steps, period)
		if z.expected < leastShare*z.rows || z.expected < sure*z.asleep || z.expected <= 1.05*most {
			continue
		}
		most = z.expected
		l.idle, l.awake = make([]float64, slots(period)), 1
		for k := range l.idle {
			if l.model.dated && z.visits[k] >= sleepAfter && !z.woke[k] {
				l.idle[k] = soundly
				l.awake -= z.visits[k] / z.rows
			}
		}
	}
	l.awake = max(l.awake, 0.01)
}

// zeros says how well the zeros in a cycle's slots foretell more of them.
type zeros struct {
	// asleep counts the rows after enough zeros in their slot, and expected those of
	// them that were zero. Both count all the rows of a slot that was never anything else.
	rows, asleep, expected float64
	visits                 []float64
	woke                   []bool
}

func countZeros(sequences, steps [][]float64, period float64) zeros {
	n := slots(period)
	z := zeros{visits: make([]float64, n), woke: make([]bool, n)}
	for k, y := range sequences {
		runs := make([]int, n)
		for i, v := range y {
			if math.IsNaN(v) {
				continue
			}
			at := slot(steps[k][i], period, n)
			z.rows++
			z.visits[at]++
			if runs[at] >= sleepAfter {
				z.asleep++
			}
			if runs[at]++; v != 0 {
				runs[at], z.woke[at] = 0, true
			} else if runs[at] > sleepAfter {
				z.expected++
			}
		}
	}
	for at, visits := range z.visits {
		if !z.woke[at] && visits >= sleepAfter {
			z.asleep += sleepAfter
			z.expected += sleepAfter
		}
	}
	return z
}

// sleep counts the zeros in a slot, and reports whether it has taken care of x. A zero
// that was expected, or a value in a slot that never had one, says nothing of the other
// rows, and only sets its slot's mean.
func (s *series) sleep(st *state, at *place, f *prediction, x float64) bool {
	if x != 0 {
		st.idle[at.idle] = 0
	} else if f.asleep == 0 {
		st.idle[at.idle]++
	}
	if f.asleep == 0 || x != 0 && f.asleep != soundly {
		return false
	}
	switch change := within(x-f.base, farthest*s.reach); {
	case f.opening:
	case len(st.idle) == len(st.first):
		st.first[at.first] += change
	default:
		st.second[at.second] += change
	}
	st.header[last], st.header[beforeLast] = 0, 0
	return true
}
