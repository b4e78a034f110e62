package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
)

// Calendar is how time moves from one row to the next. A model stores it, as JSON,
// to put new data on the same clock. The zero value is no clock.
type Calendar = clock.Rhythm

// Calendar returns the clock of the rows as they were read.
func (s *Set) Calendar() Calendar {
	c := s.rhythm.Unthinned()
	if rate := s.AsRead().Rate; s.times == nil && rate > 0 {
		c = Calendar{Unit: 1, Step: 1 / rate, Regular: true, Rounded: true}
	}
	c.Rounded = c.Rounded || s.byPosition
	return c
}

// On returns the set as a stretch of a series with the calendar c, so that its Steps
// and future times are that series' own: three days from Friday to Tuesday are
// business days, and a single row has a step. It refuses data on another clock, and
// returns data without times as they are.
func (s *Set) On(c Calendar) (*Set, error) {
	own := s.Calendar()
	if !c.Valid() {
		return nil, errors.New("the model's calendar is malformed; fit the model again")
	}
	if !c.Dated && !own.Dated && c.Unit > 0 && own.Unit > 0 {
		scale := own.Unit / c.Unit
		c.Step, c.Phase, c.Unit = c.Step*scale, c.Phase*scale, own.Unit
	}
	mismatch := fmt.Errorf("the model's clock is %q, and that of the data %q; resample the data, or fit a model to them",
		c, own)
	out := *s
	switch {
	case s.times == nil || !c.Counts():
		if c.Rate() > 0 && own.Rate() > 0 && math.Abs(own.Rate()/c.Rate()-1) > 0.01 {
			return nil, mismatch
		}
		out.byPosition = true
		return &out, nil
	case c.Dated != own.Dated:
		return nil, mismatch
	case c.Alike(own):
		out.rhythm, out.byPosition = c.Every(s.rhythm.Stride()), false
		return &out, nil
	case s.origin != nil:
		read, err := s.AsRead().On(c)
		if err != nil {
			return nil, err
		}
		return read.PreparedAs(s.Options)
	}
	// What looked like holes to the set's own rhythm may be weekends.
	out = *s.where(func(_ Sequence, row int) bool { return s.ids == nil || !math.IsNaN(s.ids[row]) })
	whole := out.recordings()
	sequences := make([]Sequence, len(whole))
	for k, span := range whole {
		sequences[k] = out.Sequences[out.sequenceAt(span.Start)]
		sequences[k].End = span.End
	}
	out.Sequences, out.rhythm, out.byPosition = sequences, c, false
	open := out.withoutHolidays()
	if !s.Options.zeroesAbsent() && !c.Holds(open.sequenceTimes(), own, s.axis) {
		return nil, mismatch
	}
	open.Rate = cmp.Or(s.Options.Rate, c.Rate())
	open.Notes = slices.Clip(open.Notes)
	return open.mendHoles()
}
