package clock

import (
	"math"
	"slices"
)

// longestClosure is the longest that a market's holiday lasts.
const longestClosure = 14 * Day

// week lists the runs of slots that are open, each from its first slot up to its
// end. A slot is one step long, and slot 0 begins a Thursday, as 1970 did.
type week [][2]float64

func (r Rhythm) slotsInWeek() float64 { return 7 * Day / r.Step }

// size returns the number of open slots.
func (w week) size() (n float64) {
	for _, run := range w {
		n += run[1] - run[0]
	}
	return n
}

// before counts the open slots before one, in weeks of a given length.
func (w week) before(slot, length float64) float64 {
	weeks := math.Floor(slot / length)
	n := weeks * w.size()
	for _, run := range w {
		n += max(0, min(slot-weeks*length, run[1])-run[0])
	}
	return n
}

// slot returns the open slot that has n before it.
func (w week) slot(n, length float64) float64 {
	weeks := math.Floor(n / w.size())
	n -= weeks * w.size()
	for ; len(w) > 1 && n >= w[0][1]-w[0][0]; w = w[1:] {
		n -= w[0][1] - w[0][0]
	}
	return weeks*length + w[0][0] + n
}

// inDay returns the open slots of the fullest day, or 0 if the week is no whole
// number of such days.
func (w week) inDay(slots float64) (most float64) {
	for day := 0.0; day < 7; day++ {
		most = max(most, w.before((day+1)*slots, 7*slots)-w.before(day*slots, 7*slots))
	}
	if math.Mod(w.size(), most) != 0 {
		return 0
	}
	return most
}

// tally counts how often a slot had a row, and how often it was passed over.
type tally struct{ seen, passed int }

func (t *tally) add(other tally) { t.seen, t.passed = t.seen+other.seen, t.passed+other.passed }

func (t tally) closed(times int) bool { return t.passed >= times && t.passed > 10*t.seen }

// tallyWeek tallies the last year of the recordings, or as much as is quickly done.
func (r Rhythm) tallyWeek(recordings [][]float64, axis Axis) []tally {
	slots := make([]tally, int(r.slotsInWeek()))
	at := func(slot float64) *tally { return &slots[(int(slot)%len(slots)+len(slots))%len(slots)] }
	budget := 1 << 22
	for _, times := range recordings {
		for i := len(times) - 1; i > 0 && budget > 0 && times[len(times)-1]-times[i] < 365*Day; i-- {
			slot := r.slot(axis.Wall(times[i]))
			at(slot).seen++
			budget--
			if times[i]-times[i-1] > longestClosure {
				continue
			}
			for passed := r.slot(axis.Wall(times[i-1])) + 1; passed < slot; passed++ {
				at(passed).passed++
				budget--
			}
		}
	}
	return slots
}

// inferWeek finds the weekdays and the times of day that the rows pass over.
func (r *Rhythm) inferWeek(recordings [][]float64, axis Axis) bool {
	const saturday, sunday = 2, 3
	slots := r.tallyWeek(recordings, axis)
	inDay := len(slots) / 7
	days, hours := make([]tally, 7), make([]tally, inDay)
	for k, slot := range slots {
		days[k/inDay].add(slot)
	}
	// One absence closes Saturday and Sunday; other days need three.
	weekend := days[saturday].passed >= inDay && days[sunday].passed >= inDay
	closed := make([]bool, 7)
	for day, t := range days {
		closed[day] = t.closed(3*inDay) || weekend && (day == saturday || day == sunday) && t.closed(inDay)
	}
	for k, slot := range slots {
		if !closed[k/inDay] {
			hours[k%inDay].add(slot)
		}
	}
	var open week
	for k, slot := range slots {
		switch last := len(open) - 1; {
		case closed[k/inDay] && slot.seen <= slot.passed || hours[k%inDay].closed(2) || slot.closed(3):
		case last >= 0 && open[last][1] == float64(k):
			open[last][1]++
		default:
			open = append(open, [2]float64{float64(k), float64(k + 1)})
		}
	}
	// Rows on under four days a week, or for under two hours a day, are sessions apart.
	shut := len(slices.DeleteFunc(closed, func(shut bool) bool { return !shut }))
	if shut > 3 || int(open.size()) == len(slots) || open.size()*r.Step < 10*Hour || len(open) > 21 {
		return false
	}
	r.Open = open
	return true
}
