package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// The meanings of an absent time, for Options.Absent.
const (
	absentMissing = "missing"
	absentZero    = "zero"
)

func (o Options) zeroesAbsent() bool { return o.Absent == absentZero }

// fillWithZeros adds a row of zeros for each absent time.
func (s *Set) fillWithZeros() (*Set, error) {
	holes := s.holesToTheEnd()
	if len(holes) == 0 {
		return s, nil
	}
	if absent := absentRows(holes); absent > 1<<20+1000*s.Rows() {
		return nil, fmt.Errorf("--absent: the times (%s) leave %d rows absent, of %d given; add the rows up by the day",
			s.Clock(), absent, s.Rows())
	} else if err := frame.CheckSize(s.Rows()+absent, len(s.Columns)); err != nil {
		return nil, err
	}
	s = s.fill(holes)
	s.zeroAbsent()
	return s, nil
}

// holesToTheEnd returns the rows that each recording lacks after its first, up to the last time at which any has a
// value that is not exogenous.
func (s *Set) holesToTheEnd() (holes []hole) {
	end := math.Inf(-1)
	for j, column := range s.Columns {
		if !s.Options.takesZeros(s.Names[j]) {
			continue
		}
		for row, x := range column {
			if !math.IsNaN(x) {
				end = max(end, s.times[row])
			}
		}
	}
	for _, q := range s.Sequences {
		for row := q.Start + 1; row < q.End; row++ {
			holes = append(holes, hole{row, s.rhythm.Absent(s.times[row-1], s.times[row], s.axis)})
		}
		if last := s.times[q.End-1]; last < end {
			holes = append(holes, hole{q.End, 1 + s.rhythm.Absent(last, end, s.axis)})
		}
	}
	return slices.DeleteFunc(holes, func(h hole) bool { return h.absent == 0 })
}

// takesZeros reports whether an absent row means that a variable was 0. It does not mean that of a price or a plan.
func (o Options) takesZeros(name string) bool {
	return o.zeroesAbsent() && !o.isExogenous(name) && o.indicated(name) == ""
}

// zeroAbsent sets the variables to 0 in the rows that fill has just added. In long form, a name that has not been
// seen yet stays missing.
func (s *Set) zeroAbsent() {
	for j, column := range s.Columns {
		if !s.Options.takesZeros(s.Names[j]) {
			continue
		}
		for _, q := range s.Sequences {
			begun := s.LongName == ""
			for row := q.Start; row < q.End; row++ {
				begun = begun || !math.IsNaN(column[row])
				if begun && math.IsNaN(s.ids[row]) {
					column[row] = 0
				}
			}
		}
	}
}
