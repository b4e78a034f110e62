package first

import (
	"math"

	"github.com/dcbn/dcbn/families/season/internal/codec"
	"github.com/dcbn/dcbn/sdk"
)

// model is what the Params hold.
type model struct {
	// dated says that a step has the same phase in every sequence.
	dated bool
	// starts are the first steps of the training sequences.
	starts []float64
	// middle and end are the mean and the last of the training steps.
	middle, end float64
	// rows is the length of the longest training sequence.
	rows float64
	// waves are the frequencies of the harmonics, in cycles a step.
	waves []float64
	// exogenous holds the means of the exogenous series.
	exogenous []float64
	loans     []loan
	series    []series
}

// series is one variable's part of the model. Its numbers are on the link's scale.
type series struct {
	link  link
	rates rates
	// first and second are the seasons that have a table. Either may be absent.
	first, second table
	// firsts are the first values of the training sequences, with 0 for a gap.
	firsts []float64
	// weights multiply the regressors, if it has any.
	weights []float64
	// shared is the first season's profile in all the sequences of a panel.
	shared []float64
	// unit multiplies the loans.
	unit float64
	// spreads are the sizes of the errors in each slot of the first season, over the typical.
	spreads []float64
	// idle, if set, starts the count of zeros in each slot of the first season, or
	// of the second if it has that many slots.
	idle []float64
	// centre and reach are the mean and the deviation of a sequence's first row,
	// seasons apart. loose says that the level is wherever that row is.
	centre, reach float64
	loose         bool
	// The centre moves by incline for each step from the model's middle. At the first
	// training step the level is outset.
	incline, outset float64
	// lean is the part of the training residuals' mean that is chance. The marginal
	// has learned it, and a forecast would add it up to a drift, so it is taken back
	// from the rows after them.
	lean  float64
	walls walls
	// drift is the lasting part of the slope.
	drift float64
	// driftRows, if positive, is the number of rows that it was estimated from.
	driftRows float64
	// typical is the mean size of an error, and floor the least scale. Errors are
	// larger by the factor opening until the first season has been seen once.
	typical, floor, opening float64
	// grain is the least scale in the data's own units: a share of their resolution.
	grain float64
	// settling is the number of rows from which a sequence learns its own typical error.
	settling float64
	// awake is the share of rows that are not in slots that are always zero.
	awake float64

	derived
}

// table describes a season that has a value for each slot of its cycle.
type table struct {
	// period is in steps, and 0 without a season.
	period float64
	// trained is the profile of the training rows, and cycles how many it is worth.
	trained []float64
	cycles  float64
}

const mostSlots, mostLoans = 1100, 2

// slots returns the length of a table for a period. A slot is a step, unless that
// would make the state of each path too large to copy.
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

// sharedSize is the length of the state before the first series: the count of
// rows, and the memory of each exogenous series.
func (m *model) sharedSize() int { return 1 + (responses-1)*len(m.exogenous) }

func (m *model) stateSize() int {
	size := m.sharedSize()
	for j := range m.series {
		size += m.series[j].stateSize()
	}
	return size
}

// fields lists what the Params hold, in order.
func (m *model) fields(c *codec.Codec) {
	c.Flags(&m.dated)
	c.Numbers(&m.middle, &m.end, &m.rows)
	c.Lists(&m.starts, &m.waves, &m.exogenous)
	codec.Size(c, &m.loans)
	for k := range m.loans {
		l := &m.loans[k]
		c.Numbers(&l.period)
		c.Lists(&l.steps, &l.values, &l.sums, &l.counts)
	}
	codec.Size(c, &m.series)
	for j := range m.series {
		s := &m.series[j]
		c.Flags(&s.loose)
		c.Numbers((*float64)(&s.link), &s.centre, &s.reach, &s.drift, &s.typical, &s.floor, &s.opening, &s.settling,
			&s.awake, &s.unit, &s.driftRows, &s.grain, &s.incline, &s.outset, &s.lean, &s.first.period, &s.first.cycles,
			&s.second.period, &s.second.cycles)
		c.Numbers(&s.walls.low, &s.walls.high, &s.walls.below, &s.walls.above)
		for k := range s.rates {
			c.Numbers(&s.rates[k])
		}
		c.Lists(&s.first.trained, &s.second.trained, &s.firsts, &s.weights, &s.shared, &s.spreads, &s.idle)
	}
}

// decode returns a model whose lists are parts of p.
func decode(p sdk.Params) (*model, error) {
	m, c := &model{}, codec.Reader(p)
	m.fields(c)
	if !c.Done() || len(m.series) == 0 || m.rows < 1 || len(m.starts) == 0 || len(m.loans) > mostLoans {
		return nil, sdk.ErrParams
	}
	for _, l := range m.loans {
		if len(l.steps) != len(l.values) || len(l.sums) != len(l.counts) || len(l.sums) == 0 {
			return nil, sdk.ErrParams
		}
	}
	for j := range m.series {
		if !m.series[j].valid(m.regressors()) {
			return nil, sdk.ErrParams
		}
	}
	return m, nil
}

func (s *series) valid(regressors int) bool {
	sized := func(t table) bool { return (t.period == 0 || t.period >= 2) && len(t.trained) == slots(t.period) }
	first, second := len(s.first.trained), len(s.second.trained)
	return sized(s.first) && sized(s.second) && len(s.spreads) == first && len(s.shared) == first &&
		(len(s.weights) == 0 || len(s.weights) == regressors) &&
		(len(s.idle) == 0 || len(s.idle) == first || len(s.idle) == second) &&
		s.link >= 0 && s.typical > 0 && s.floor > 0 && s.opening > 0 && s.awake > 0
}
