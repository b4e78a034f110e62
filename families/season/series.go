package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/families/season/internal/codec"
	"github.com/dcbn/dcbn/sdk/terms"
)

// series is the model of one series. Its numbers are on the link's scale.
type series struct {
	link  link
	rates rates
	// first and second are the seasons that have a table. Either may be absent.
	first, second table
	// earlier, if set, is the first season's profile before the step changed.
	earlier []float64
	changed float64
	// sizes, if set, are those of the errors in each slot of the first season, over the typical.
	sizes []float64
	// idle, if set, starts the count of zeros in each slot of the first season, or of the second if it has that
	// many slots.
	idle    []float64
	effects []effect
	// breaks are in order, and do not overlap.
	breaks []accident

	// start and end are the first and the last step with a value in training, and rows counts the values.
	start, end, rows float64
	// loose says that the level is wherever a sequence begins, and has no home to return to.
	loose bool
	// A sequence's first row is expected on the line from outset at start to outcome at end, give or take reach.
	outset, outcome, reach float64
	// drift is the lasting slope, and driftDoubt its variance in units of the error's.
	drift, driftDoubt float64
	// typical is the mean size of an error, and floor the least scale. grain is the least scale in the data's own
	// units, a share of their resolution.
	typical, floor, grain float64
	// ceiling is the largest error, over the typical, that the scale takes in: the largest scale of the training rows.
	ceiling float64
	// alarm is the size, in scales, of the errors that make a shift in level if they come in a row.
	alarm float64
	// inflation is how much larger errors are after the training rows, to which all of the above was fitted.
	inflation float64
	// lean is the mean of the residuals that the training rows gave the state. They are handed on without it, so
	// that the marginal is centred, and a level has no bias to add up.
	lean float64

	derived
}

// table describes a season that has a value for each slot of its cycle.
type table struct {
	// period is in steps, and 0 without a season.
	period  float64
	profile []float64
	// strength is the profile's variance in units of the error's.
	strength float64
}

// effect is a term with its weights.
type effect struct {
	term    terms.Term
	weights [2]float64
	// shaped says that it is multiplied by the first season's profile.
	shaped bool
}

// accident is a break: a stretch of steps that says nothing of the others.
type accident struct {
	kind     event
	from, to float64
	// size is how far a temporary change lies from the level.
	size float64
}

// event is a kind of break.
type event int

const (
	ordinary event = iota
	outlier
	// A shift of level takes one row. The level is then learned anew.
	shift
	// A change is temporary, as a surge or a stock-out is, and has a level of its own.
	change
	// unlaunched are the zeros before a launch.
	unlaunched
)

// mostSlots keeps the state of each path small enough to copy.
const mostSlots = 1100

// slots returns the length of a table for a period. A slot is a step, unless those are too many.
func slots(period float64) int {
	if period == 0 {
		return 1
	}
	return int(math.Round(period / math.Ceil(period/mostSlots)))
}

// slot returns the place of a step in a table of n slots.
func slot(step, period float64, n int) int {
	if period == 0 {
		return 0
	}
	phase := (step + 0.5) / period
	return max(min(int((phase-math.Floor(phase))*float64(n)), n-1), 0)
}

// fields lists what the Params hold of a series, in order.
func (s *series) fields(c *codec.Codec) {
	codec.Whole(c, &s.link.form)
	c.Flags(&s.loose)
	c.Numbers(&s.link.offset, &s.link.knee, &s.changed, &s.start, &s.end, &s.rows, &s.outset, &s.outcome, &s.reach,
		&s.drift, &s.driftDoubt, &s.typical, &s.floor, &s.grain, &s.ceiling, &s.alarm, &s.inflation, &s.lean,
		&s.first.period, &s.first.strength, &s.second.period, &s.second.strength)
	for k := range s.rates {
		c.Numbers(&s.rates[k])
	}
	c.Lists(&s.first.profile, &s.second.profile, &s.earlier, &s.sizes, &s.idle)
	codec.Size(c, &s.effects)
	for k := range s.effects {
		e := &s.effects[k]
		codec.Whole(c, &e.term.Kind)
		codec.Whole(c, &e.term.Index)
		codec.Whole(c, &e.term.Lag)
		c.Flags(&e.shaped)
		c.Numbers(&e.term.Period, &e.term.From, &e.term.To, &e.weights[0], &e.weights[1])
	}
	codec.Size(c, &s.breaks)
	for k := range s.breaks {
		b := &s.breaks[k]
		codec.Whole(c, &b.kind)
		c.Numbers(&b.from, &b.to, &b.size)
	}
}

func (s *series) valid(m *model) bool {
	sized := func(t table) bool {
		return t.period == 0 && len(t.profile) == 0 || t.period >= 2 && len(t.profile) == slots(t.period)
	}
	first, second := slots(s.first.period), slots(s.second.period)
	fits := func(list []float64, n int) bool { return len(list) == 0 || len(list) == n }
	return sized(s.first) && sized(s.second) && fits(s.earlier, first) && fits(s.sizes, first) &&
		(fits(s.idle, first) || fits(s.idle, second)) && !slices.ContainsFunc(s.effects, m.lacks) &&
		(s.link.form == plain || s.link.offset > 0) && s.typical > 0 && s.floor > 0 && s.inflation > 0 && s.rows > 0
}

// estrange makes the series the model of another recording of its panel, which was not among the training rows.
// That learns its own level, drift and scale. It can borrow only the seasons and effects that are shares of a level.
func (s *series) estrange(dated bool) {
	const smaller = 1000 // as it may be
	s.stranger, s.loose = true, true
	s.driftDoubt += s.drift * s.drift / (s.typical * s.typical)
	s.drift, s.link.knee = 0, 0
	s.breaks, s.earlier = nil, nil
	s.idle = make([]float64, len(s.idle))
	s.floor /= smaller
	s.grain /= smaller
	if dated && s.link.form == logarithm {
		s.first.strength, s.second.strength = min(s.first.strength, 1), min(s.second.strength, 1)
		return
	}
	s.effects, s.first.profile, s.second.profile = nil, nil, nil
}
