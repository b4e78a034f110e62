package dataset

import (
	"cmp"
	"errors"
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
		if o.zeroesAbsent() {
			return nil, fmt.Errorf("--absent: %w", errNoTime)
		}
		s.Rate = cmp.Or(o.Rate, s.Rate)
		return s, nil
	}
	if err := s.findRhythm(); err != nil {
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
	return s.withoutHolidays(), nil
}

func (s *Set) findRhythm() error {
	if s.Options.zeroesAbsent() {
		if s.rhythm = clock.InferGrid(s.sequenceTimes(), s.axis); s.rhythm.Step > 0 && !s.rhythm.Counts() {
			return errors.New("--absent: the times are uneven, so none is absent; add the rows up by the hour or day")
		}
		return nil
	}
	// Empty rows may stand for the weekends, so these are judged without them.
	s.rhythm = s.inferRhythm()
	if s.axis.Dated && s.rhythm.Step >= clock.Day {
		if open := s.withoutEmptyRows().inferRhythm(); open.Business() {
			s.rhythm = open
		}
	}
	return s.checkSteps()
}

// withoutHolidays drops the business days that have no values.
func (s *Set) withoutHolidays() *Set {
	if !s.rhythm.Business() || s.rhythm.Step != clock.Day {
		return s
	}
	open := s.withoutEmptyRows()
	open.omit(s)
	open.Holidays += s.Rows() - open.Rows()
	return open
}

func (s *Set) hasValues(row int) bool {
	return slices.ContainsFunc(s.Columns, func(column []float64) bool { return !math.IsNaN(column[row]) })
}

func (s *Set) withoutEmptyRows() *Set {
	return s.where(func(_ Sequence, row int) bool { return s.hasValues(row) })
}

func (s *Set) inferRhythm() clock.Rhythm { return clock.Infer(s.sequenceTimes(), s.axis) }

func (s *Set) sequenceTimes() [][]float64 {
	times := make([][]float64, len(s.Sequences))
	for k, q := range s.Sequences {
		times[k] = s.times[q.Start:q.End]
	}
	return times
}

// checkSteps refuses recordings that run at different rates.
func (s *Set) checkSteps() error {
	const enoughRows = 10
	alike := func(step float64) bool { return math.Abs(math.Log(step/s.rhythm.Step)) <= 0.15 }
	for _, q := range s.Sequences {
		if len(s.Sequences) == 1 || q.End-q.Start < enoughRows {
			continue
		}
		times := [][]float64{s.times[q.Start:q.End]}
		if alike(clock.MedianStep(times)) {
			continue
		}
		if own := clock.Infer(times, s.axis); own.Regular && clock.Steady(times[0]) && !alike(own.Step) {
			return fmt.Errorf(
				"the time step of %s is %s, unlike that of the other recordings; model them apart, or use --time none",
				q.Name, own)
		}
	}
	return nil
}
