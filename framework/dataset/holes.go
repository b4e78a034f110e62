package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
)

// followClock finds the rhythm, drops the holidays, and keeps the rows between
// Options.From and Options.To.
func (s *Set) followClock() (*Set, error) {
	o := s.Options
	if s.times == nil {
		if o.From != "" || o.To != "" {
			return nil, fmt.Errorf("--from and --to: %w", errNoTime)
		}
		s.Rate = cmp.Or(o.Rate, s.Rate)
		return s, nil
	}
	// Empty rows may stand for the weekends, so these are judged without them.
	s.rhythm = s.inferRhythm()
	if s.axis.Dated && s.rhythm.Step >= clock.Day {
		if open := s.withoutEmptyRows().inferRhythm(); open.Business() {
			s.rhythm = open
		}
	}
	if err := s.checkSteps(); err != nil {
		return nil, err
	}
	s.Rate = cmp.Or(o.Rate, s.Rate, s.rhythm.Rate())
	if s.rhythm.Step > 0 && !s.rhythm.Regular {
		s.notef("the steps of %q are uneven, but each row counts as one step; "+
			"resample the data if that matters, or use --time none", s.TimeName)
	}
	from, to := math.Inf(-1), math.Inf(1)
	var err error
	if o.From != "" {
		if from, _, err = s.axis.Period(o.From, o.order()); err != nil {
			return nil, fmt.Errorf("--from: %w", err)
		}
	}
	if o.To != "" {
		if _, to, err = s.axis.Period(o.To, o.order()); err != nil {
			return nil, fmt.Errorf("--to: %w", err)
		}
	}
	if o.From != "" || o.To != "" {
		spans := make([]Span, len(s.Sequences))
		for k, q := range s.Sequences {
			start, _ := slices.BinarySearch(s.times[q.Start:q.End], from)
			end, _ := slices.BinarySearch(s.times[q.Start:q.End], math.Nextafter(to, math.Inf(1)))
			spans[k] = Span{q.Start + start, q.Start + max(start, end)}
		}
		all := s
		s = s.Take(spans...)
		if s.Rows() == 0 {
			return nil, fmt.Errorf("no rows lie between --from and --to; the data run from %s to %s",
				s.axis.Label(slices.Min(all.times)), s.axis.Label(slices.Max(all.times)))
		}
	}
	if s.rhythm.Business() && s.rhythm.Step == clock.Day {
		open := s.withoutEmptyRows()
		open.holidays = s.Rows() - open.Rows()
		return open, nil
	}
	return s, nil
}

func (s *Set) hasValues(row int) bool {
	return slices.ContainsFunc(s.Columns, func(column []float64) bool { return !math.IsNaN(column[row]) })
}

func (s *Set) withoutEmptyRows() *Set {
	return s.where(func(_ Sequence, row int) bool { return s.hasValues(row) })
}

func (s *Set) inferRhythm() clock.Rhythm {
	recordings := make([][]float64, len(s.Sequences))
	for k, q := range s.Sequences {
		recordings[k] = s.times[q.Start:q.End]
	}
	return clock.Infer(recordings, s.axis)
}

// checkSteps refuses recordings that run at different rates.
func (s *Set) checkSteps() error {
	const enoughRows = 10
	for _, q := range s.Sequences {
		if len(s.Sequences) == 1 || q.End-q.Start < enoughRows {
			continue
		}
		own := clock.Infer([][]float64{s.times[q.Start:q.End]}, s.axis)
		if own.Regular && math.Abs(math.Log(own.Step/s.rhythm.Step)) > 0.15 {
			return fmt.Errorf(
				"the time step of %s is %s, unlike that of the other recordings; model them apart, or use --time none",
				q.Name, own)
		}
	}
	return nil
}

// splitAtHoles starts a new sequence wherever a regular clock skips a row.
func (s *Set) splitAtHoles() (*Set, error) {
	if s.times == nil {
		return s, nil
	}
	var pieces []Sequence
	firstHole, firstClosure := 0, 0
	for _, q := range s.Sequences {
		for row := q.Start + 1; row < q.End; row++ {
			if s.rhythm.Absent(s.times[row-1], s.times[row], s.axis) > 0 {
				piece := q
				piece.End = row
				q.Offset += row - q.Start
				q.Start = row
				firstHole = cmp.Or(firstHole, row)
				pieces = append(pieces, piece)
			} else if s.rhythm.Business() && s.times[row]-s.times[row-1] > 7.5*clock.Day {
				firstClosure = cmp.Or(firstClosure, row)
			}
		}
		pieces = append(pieces, q)
	}
	if holes := len(pieces) - len(s.Sequences); holes > 0 {
		s.notef("rows are absent from %q (%s), first after %s; no step is modelled across these holes (%d in all), unless "+
			"you use --time none",
			s.TimeName, s.Clock(), s.TimeLabel(firstHole-1), holes)
	}
	if firstClosure > 0 {
		s.notef("more than a week between %s and %s was taken for a holiday; "+
			"if rows are absent, cut the data there with --from or --to",
			s.TimeLabel(firstClosure-1), s.TimeLabel(firstClosure))
	}
	s.Sequences = pieces
	return s, nil
}

// cutFlat removes long stretches in which no variable moves, as recorders
// leave when they pad or lose the signal. Data whose rows often repeat, as
// counts do, are left alone.
func (s *Set) cutFlat() (*Set, error) {
	const shortestFlat = 50
	if len(s.Columns) < 2 || s.Options.KeepFlat {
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
			if end-row < shortestFlat {
				repeats += end - row - 1
			} else {
				if flat == 0 {
					firstFlat = row
				}
				keep = append(keep, Span{start, row})
				start = end
				flat = flat + end - row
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
	return s.Take(append(keep, Span{start, s.Rows()})...), nil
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
