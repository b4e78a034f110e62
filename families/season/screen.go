package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// shape is what the training rows show of one variable.
type shape struct {
	variable int
	// first and second are the seasons with a table, and waves those with harmonics.
	first, second sdk.Cycle
	waves         []sdk.Cycle
	// onTrial says that the second season stays only if it improves the fit.
	onTrial bool
	// wanders says that the level does not return to a mean, and offset that each
	// sequence has its own. trends is set by the fit.
	wanders, offset, trends bool
	// exogenous lists the series that act on it.
	exogenous []int
}

func (s *shape) cycles() []sdk.Cycle {
	return slices.DeleteFunc(append([]sdk.Cycle{s.first, s.second}, s.waves...),
		func(c sdk.Cycle) bool { return c.Steps == 0 })
}

func (s *shape) needed() bool {
	return len(s.cycles()) > 0 || s.wanders || s.offset || len(s.exogenous) > 0
}

// falseAlarm is the chance that one kind of test takes any variable of a file that
// has nothing to find.
const falseAlarm = 0.003

// screen returns the shape of every variable.
func screen(periods string, t *sdk.Training) ([]*shape, error) {
	columns := make([]*column, len(t.Names))
	shapes := make([]*shape, len(columns))
	parallel.Each(len(columns), func(j int) {
		columns[j], shapes[j] = newColumn(t, j), &shape{variable: j}
	})
	switch periods {
	case noPeriods:
	case findPeriods:
		cycles := t.Cycles
		if len(cycles) == 0 {
			cycles = searchCycles(columns)
		}
		for _, c := range cycles {
			testCycle(c, columns, shapes)
		}
	default:
		cycles, err := parsePeriods(periods, t.Cycles)
		if err != nil {
			return nil, err
		}
		for j, s := range shapes {
			s.impose(cycles, columns[j])
		}
	}
	ratios := make([]float64, len(columns))
	drivers := newDrivers(t)
	parallel.Each(len(columns), func(j int) {
		ratios[j] = columns[j].roughness(shapes[j].cycles())
		shapes[j].offset = columns[j].hasOffsets()
		shapes[j].exogenous = drivers.actingOn(columns[j], falseAlarm/float64(len(columns)))
	})
	// Where many dated levels wander, the doubtful ones are likely to as well.
	limit := 1.0
	if len(t.Cycles) > 0 && common(ratios, func(ratio float64) bool { return ratio < 0.6 }) {
		limit = 2.5
	}
	for j, s := range shapes {
		s.wanders = ratios[j] < limit
		if s.needed() && periods != findPeriods && periods != noPeriods && !columns[j].flag {
			continue
		}
		if s.needed() && !columns[j].suits(s) {
			shapes[j] = &shape{variable: j}
		}
	}
	return shapes, nil
}

// common reports whether a good share of several variables pass a test.
func common[T any](values []T, passes func(T) bool) bool {
	count := 0
	for _, v := range values {
		if passes(v) {
			count++
		}
	}
	return count >= 2 && 4*count >= len(values)
}

// smooth reports whether a cycle is better drawn by harmonics than by a table,
// having many steps and too few repeats to learn each of them.
func smooth(period, repeats float64) bool {
	return period > 31 && (repeats < 3 || period != math.Round(period) || period > float64(slots(period)))
}

// testCycle gives the cycle to the variables that show it.
func testCycle(c sdk.Cycle, columns []*column, shapes []*shape) {
	const leastRepeats, fewRepeats, longestTable = 1.9, 12, 60
	repeats := columns[0].repeats(c.Steps)
	if repeats < leastRepeats {
		return
	}
	// Short series cannot speak for or against a season alone, but their mean can.
	var together *column
	if repeats <= fewRepeats {
		together = meanColumn(columns)
	}
	wavy := smooth(c.Steps, repeats) && columns[0].dated
	if wavy {
		for j, found := range vote(columns, nil, func(_ int, column *column) evidence {
			return column.testWaves(c.Steps)
		}) {
			if found {
				shapes[j].waves = append(shapes[j].waves, c)
			}
		}
	}
	if !wavy || c.Steps <= longestTable {
		if !slices.ContainsFunc(shapes, func(s *shape) bool { return s.first.Steps == 0 }) {
			together = nil
		}
		widely := common(columns, func(column *column) bool { return column.suggests(c.Steps) })
		for j, found := range vote(columns, together, func(j int, column *column) evidence {
			if j >= 0 && shapes[j].first.Steps > 0 || !widely && !column.suggests(c.Steps) {
				return noEvidence
			}
			return column.testTable(c.Steps)
		}) {
			if found && shapes[j].first.Steps == 0 {
				shapes[j].first = c
			}
		}
	}
	for _, s := range shapes {
		if len(s.cycles()) > 0 && s.first != c && s.second.Steps == 0 && repeats >= 2.2 {
			s.second, s.onTrial = c, true
		}
	}
}

// vote says which columns pass a test. What many of them show is likely in the
// others, and takes less evidence. What they show together, as column −1, is presumed
// of all.
func vote(columns []*column, together *column, test func(j int, c *column) evidence) []bool {
	const leastShare, likely, plausible = 0.01, 0.002, 0.02
	tests := make([]evidence, len(columns))
	parallel.Each(len(columns), func(j int) { tests[j] = test(j, columns[j]) })
	limit := falseAlarm / float64(len(columns))
	if common(tests, func(e evidence) bool { return e.chance < likely }) {
		limit = plausible
	}
	presumed := together != nil && test(-1, together).chance < falseAlarm/3
	found := make([]bool, len(columns))
	for j, e := range tests {
		found[j] = presumed || e.chance < limit && e.share > leastShare
	}
	return found
}

// impose gives the shape the cycles that the user named.
func (s *shape) impose(cycles []sdk.Cycle, c *column) {
	for _, cycle := range cycles {
		switch {
		case smooth(cycle.Steps, c.repeats(cycle.Steps)) && c.dated || s.second.Steps > 0:
			s.waves = append(s.waves, cycle)
		case s.first.Steps == 0:
			s.first = cycle
		default:
			s.second = cycle
		}
	}
}

// suits reports whether the filter does the column more good than harm. It gives
// up a column's point mass, which for a flag or for rain says more than a season does,
// unless the zeros keep to their slots, or the level or a count's season accounts for
// most of the variance.
func (c *column) suits(s *shape) bool {
	const tied, most = 0.25, 0.5
	switch {
	case c.flag:
		return false
	case c.modeShare() < tied:
		return true
	}
	if (s.wanders || s.offset) && c.levelShare() > most {
		return true
	}
	period := s.first.Steps
	return period > 0 && (c.whole && c.profileShare(period) > most || c.emptyShare(period) > c.modeShare()/2)
}
