package dataset

import "github.com/dcbn/dcbn/sdk"

// Steps returns each row's place on the clock, in steps from a fixed origin. It
// follows the local clock, so it skips a holiday, and skips or repeats an hour when
// the clocks change. Without a regular clock it is the row's position in its
// recording.
func (s *Set) Steps() []float64 {
	steps := make([]float64, s.Rows())
	for _, q := range s.Sequences {
		for row := q.Start; row < q.End; row++ {
			if s.onClock() {
				steps[row] = s.rhythm.Place(s.times[row], s.axis)
			} else {
				steps[row] = float64(q.Offset + row - q.Start)
			}
		}
	}
	return steps
}

func (s *Set) onClock() bool { return s.times != nil && s.rhythm.Counts() && !s.byPosition }

// FutureSteps returns the Steps of the n rows after the last.
func (s *Set) FutureSteps(n int) []float64 {
	var last Sequence
	if len(s.Sequences) > 0 {
		last = s.Sequences[len(s.Sequences)-1]
	}
	steps := make([]float64, n)
	for k := range steps {
		steps[k] = float64(last.Offset + last.End - last.Start + k)
	}
	if s.onClock() && last.End > 0 {
		for k, t := range s.timesAfter(s.times[last.End-1], n) {
			steps[k] = s.rhythm.Place(t, s.axis)
		}
	}
	return steps
}

// Cycles returns the periods that the calendar suggests, shortest first. They may
// be longer than the data.
func (s *Set) Cycles() (cycles []sdk.Cycle) {
	day, week, year := s.rhythm.Periods()
	for _, c := range []sdk.Cycle{{Name: "daily", Steps: day}, {Name: "weekly", Steps: week},
		{Name: "yearly", Steps: year}} {
		if c.Steps >= 2 && s.onClock() {
			cycles = append(cycles, c)
		}
	}
	return cycles
}
