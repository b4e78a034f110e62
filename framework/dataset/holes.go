package dataset

import (
	"math"
	"slices"
	"sort"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
)

// fewRows is the length of a hole that is short in any series.
const fewRows = 12

// hole is a number of rows that a regular clock skips before a row.
type hole struct{ row, absent int }

// mendHoles makes missing cells of a few absent rows, and starts a new sequence
// after many.
func (s *Set) mendHoles() (*Set, error) {
	if s.times == nil {
		return s, nil
	}
	if s.Options.zeroesAbsent() {
		return s.fillWithZeros()
	}
	s.noteClosure()
	short, long := s.holes()
	if long != nil {
		s.notef("many rows are absent from %q (%s), first after %s; no step is modelled across these holes (%d in all), "+
			"unless you use --time none", s.TimeName, s.Clock(), s.TimeLabel(long[0].row-1), len(long))
	}
	absent := absentRows(short)
	if absent > 0 {
		s.notef("rows that are absent from %q (%s) were taken for missing cells: %d in all, first after %s",
			s.TimeName, s.Clock(), absent, s.TimeLabel(short[0].row-1))
	}
	if err := frame.CheckSize(s.Rows()+absent, len(s.Columns)); err != nil {
		return nil, err
	}
	return s.splitAt(long).fill(short), nil
}

func absentRows(holes []hole) (n int) {
	for _, h := range holes {
		n += h.absent
	}
	return n
}

// holes parts the holes into short and long. In a series by the calendar a short one
// may last a month, if that is little of its recording and all of them are fewer rows
// than the data.
func (s *Set) holes() (short, long []hole) {
	month := 0
	if s.axis.Dated && s.rhythm.Step >= 60*clock.Second {
		month = int(31 * clock.Day / s.rhythm.Step)
	}
	for _, longest := range []int{month, 0} {
		short, long = nil, nil
		for _, q := range s.Sequences {
			for row := q.Start + 1; row < q.End; row++ {
				h := hole{row, s.rhythm.Absent(s.times[row-1], s.times[row], s.axis)}
				if h.absent > max(fewRows, min(longest, (q.End-q.Start)/20)) {
					long = append(long, h)
				} else if h.absent > 0 {
					short = append(short, h)
				}
			}
		}
		if absentRows(short) <= s.Rows() {
			break
		}
	}
	return short, long
}

// splitAt starts a new sequence after each hole.
func (s *Set) splitAt(holes []hole) *Set {
	out := *s
	out.Sequences = nil
	for _, q := range s.Sequences {
		for ; len(holes) > 0 && holes[0].row < q.End; holes = holes[1:] {
			piece := q
			piece.End = holes[0].row
			out.Sequences = append(out.Sequences, piece)
			q.Offset += piece.End - piece.Start + holes[0].absent
			q.Start = piece.End
		}
		out.Sequences = append(out.Sequences, q)
	}
	return &out
}

// fill inserts a row of missing cells at each absent time.
func (s *Set) fill(holes []hole) *Set {
	if holes == nil {
		return s
	}
	// inserted[k] counts the rows of the holes before hole k.
	inserted := make([]int, len(holes)+1)
	for k, h := range holes {
		inserted[k+1] = inserted[k] + h.absent
	}
	moved := func(row int) int {
		return row + inserted[sort.Search(len(holes), func(k int) bool { return holes[k].row > row })]
	}
	out := *s
	out.mapRows(func(column []float64) []float64 {
		filled, start := make([]float64, len(column)+inserted[len(holes)]), 0
		num.Fill(filled, math.NaN())
		for k, h := range holes {
			copy(filled[start+inserted[k]:], column[start:h.row])
			start = h.row
		}
		copy(filled[start+inserted[len(holes)]:], column[start:])
		return filled
	})
	for k, h := range holes {
		for step := range h.absent {
			out.times[h.row+inserted[k]+step] = s.rhythm.After(s.times[h.row-1], step+1, s.axis)
		}
	}
	out.Sequences, out.Events = slices.Clone(s.Sequences), slices.Clone(s.Events)
	// grown counts the rows inserted into the earlier pieces of a recording.
	grown := 0
	for k, q := range s.Sequences {
		out.Sequences[k].Start, out.Sequences[k].End = moved(q.Start), moved(q.End)
		if k > 0 && q.Name == s.Sequences[k-1].Name {
			first := s.Sequences[k-1].Start
			grown += moved(q.Start) - moved(first) - (q.Start - first)
		} else {
			grown = 0
		}
		out.Sequences[k].Offset += grown
	}
	for k, event := range s.Events {
		out.Events[k].Row = moved(event.Row)
	}
	return &out
}

// noteClosure points out the first holiday of more than a week.
func (s *Set) noteClosure() {
	for _, times := range s.sequenceTimes() {
		for k := 1; k < len(times) && s.rhythm.Business(); k++ {
			if times[k]-times[k-1] > 7.5*clock.Day && s.rhythm.Absent(times[k-1], times[k], s.axis) == 0 {
				s.notef("more than a week between %s and %s was taken for a holiday; "+
					"if rows are absent, cut the data there with --from or --to",
					s.axis.Label(times[k-1]), s.axis.Label(times[k]))
				return
			}
		}
	}
}
