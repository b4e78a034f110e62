package dataset

import (
	"math"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/sdk"
)

// Steps returns each row's place on the clock, in steps from a fixed origin.
// Without a regular clock it is the row's position in its recording.
func (s *Set) Steps() []float64 {
	steps := make([]float64, s.Rows())
	if s.times != nil && s.rhythm.Regular {
		for row, t := range s.times {
			steps[row] = math.Round(t / s.rhythm.Step)
		}
		return steps
	}
	for _, q := range s.Sequences {
		for row := q.Start; row < q.End; row++ {
			steps[row] = float64(q.Offset + row - q.Start)
		}
	}
	return steps
}

// FutureSteps returns the Steps of the n rows after the last.
func (s *Set) FutureSteps(n int) []float64 {
	last := s.Take(Span{s.Rows() - 1, s.Rows()}).Steps()[0]
	steps := make([]float64, n)
	for k := range steps {
		steps[k] = last + float64(k+1)
	}
	return steps
}

// Cycles returns the periods that the calendar suggests, shortest first.
func (s *Set) Cycles() (cycles []sdk.Cycle) {
	if s.times == nil || !s.rhythm.Regular || !s.axis.Dated {
		return nil
	}
	for _, c := range []sdk.Cycle{{Name: "daily", Steps: 1}, {Name: "weekly", Steps: 7}, {Name: "yearly", Steps: 365.25}} {
		if c.Steps *= clock.Day / s.rhythm.Step; c.Steps >= 2 {
			cycles = append(cycles, c)
		}
	}
	return cycles
}
