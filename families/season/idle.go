package season

import "math"

// findIdle lets the slots of a series sleep if its zeros keep to them, as solar power's do to the night and a shop's
// to Sunday.
func (l *learner) findIdle() {
	const leastShare, sure = 0.02, 0.95
	if low := l.support().Low; low == nil || *low != 0 {
		return
	}
	l.idle = nil
	most := 0.0
	for _, period := range []float64{l.first.period, l.second.period} {
		if period == 0 {
			continue
		}
		if z := l.countZeros(period); z.expected >= max(leastShare*z.rows, sure*z.asleep, 1.05*most) {
			most = z.expected
			l.idle, _ = z.idle()
		}
	}
}

// zeros says how well the zeros in a cycle's slots foretell more of them.
type zeros struct {
	// asleep counts the rows after enough zeros in their slot, and expected those of them that were zero.
	rows, asleep, expected float64
	visits                 []float64
	woke                   []bool
}

func (l *learner) countZeros(period float64) zeros {
	n := slots(period)
	z := zeros{visits: make([]float64, n), woke: make([]bool, n)}
	runs, y := make([]int, n), append([]float64{}, l.y...)
	blank(y, l.zeroRuns)
	for i, v := range y {
		if math.IsNaN(v) {
			continue
		}
		at := slot(l.clock.Steps[i], period, n)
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
	return z
}

// idle returns the counts that a sequence starts with, and the share of the slots that only ever held zero.
func (z zeros) idle() (counts []float64, empty float64) {
	counts = make([]float64, len(z.visits))
	for at, visits := range z.visits {
		if visits > sleepAfter && !z.woke[at] {
			counts[at] = soundly
			empty++
		}
	}
	return counts, empty / float64(len(counts))
}
