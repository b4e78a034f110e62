package dataset

import (
	"math"
	"slices"
)

// cutFlat removes long stretches in which no variable moves, as recorders
// leave when they pad or lose the signal. Data whose rows often repeat, as
// counts do, are left alone.
func (s *Set) cutFlat() (*Set, error) {
	const shortestFlat = 50
	if s.Options.KeepFlat || s.Options.zeroesAbsent() ||
		len(slices.DeleteFunc(slices.Clone(s.Columns), isConstant)) < 2 {
		return s, nil
	}
	var keep []Span
	start := 0
	flat := 0
	firstFlat := 0
	repeats := 0
	for _, q := range s.Sequences {
		for row := q.Start; row < q.End; {
			end := row + 1
			for end < q.End && s.repeats(end) {
				end++
			}
			switch {
			case end-row < shortestFlat:
				repeats += end - row - 1
			case end == q.End && slices.ContainsFunc(s.Columns, func(x []float64) bool { return math.IsNaN(x[row]) }):
				// Last rows that hold only some columns are a known future.
			default:
				if flat == 0 {
					firstFlat = row
				}
				keep = append(keep, Span{start, row})
				start = end
				flat += end - row
			}
			row = end
		}
	}
	if flat == 0 || 2*flat > s.Rows() || 20*repeats > s.Rows()-flat {
		return s, nil
	}
	q := s.Sequences[s.sequenceAt(firstFlat)]
	s.notef("%d rows in which no variable moves were left out as a hole, the first at row %d of %s; "+
		"use --keep-flat to keep them", flat, firstFlat-q.Start+1, q.Name)
	moving := s.Take(append(keep, Span{start, s.Rows()})...)
	moving.omit(s)
	return moving, nil
}

// repeats reports whether a row has values, and the same as the row before.
func (s *Set) repeats(row int) bool {
	for _, column := range s.Columns {
		if a, b := column[row-1], column[row]; a != b && !(math.IsNaN(a) && math.IsNaN(b)) {
			return false
		}
	}
	return s.hasValues(row)
}
