package season

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

const (
	// leastRepeats is how often the rows must go round a cycle to show it.
	leastRepeats = 1.9
	// A cycle of more than manySlots steps may be too smooth for a test of its slots.
	manySlots = 31
)

// findCalendar sets the cycles that the option names, or else the calendar's, with the hour.
func (f *fitter) findCalendar() (err error) {
	switch f.periods {
	case noPeriods:
	case findPeriods:
		f.calendar = f.training.Cycles
		if len(f.calendar) == 0 || f.calendar[0].Name != "daily" || f.dates.Span > 1 {
			break
		}
		if hour := f.calendar[0].Steps / 24; hour >= 2 && hour == math.Round(hour) {
			f.calendar = slices.Concat([]sdk.Cycle{{Name: "hourly", Steps: hour}}, f.calendar)
		}
	default:
		f.calendar, err = parsePeriods(f.periods, f.training.Cycles)
	}
	return err
}

func sorted(cycles []sdk.Cycle) []sdk.Cycle {
	slices.SortFunc(cycles, func(a, b sdk.Cycle) int { return cmp.Compare(a.Steps, b.Steps) })
	return slices.Compact(cycles)
}

// findCycles gives each series of a group the cycles that it shows.
func (f *fitter) findCycles(g *group) {
	g.cycles = f.calendar
	if f.periods != findPeriods {
		for _, l := range g.members {
			l.cycles, l.offered = g.cycles, g.cycles
		}
		return
	}
	periods := make([]float64, len(g.members))
	parallel.Each(len(periods), func(j int) { periods[j] = g.members[j].findLines(falseAlarm / float64(len(periods))) })
	g.cycles = sorted(append(commonest(periods, f.dated), f.calendar...))
	for _, c := range g.cycles {
		// Beyond the calendar, a cycle is tested where the spectrum has suggested it, or everywhere if it often has.
		suggests := func(period float64) bool { return period > 0 && (divides(period, c.Steps) || divides(c.Steps, period)) }
		widely := c.Name != "" || common(periods, suggests)
		tests := make([]evidence, len(periods))
		parallel.Each(len(tests), func(j int) {
			tests[j] = noEvidence
			if widely || suggests(periods[j]) {
				tests[j] = g.members[j].testCycle(c)
			}
		})
		if f.dated {
			lendEvidence(g.members, tests, c)
		}
		for j, shown := range accept(tests, g.panel) {
			if l := g.members[j]; shown {
				l.cycles = append(l.cycles, c)
			}
		}
	}
}

func divides(part, whole float64) bool {
	ratio := whole / part
	return ratio > 0.99 && math.Abs(ratio-math.Round(ratio)) < 0.01
}

// commonest returns the few cycles that most of the periods belong to.
func commonest(periods []float64, dated bool) (cycles []sdk.Cycle) {
	const most, day, week = 4, 24, 7
	votes := map[float64]int{}
	for _, period := range periods {
		if !dated && period > 2*day && math.Mod(period, week) == 0 {
			period /= week
		}
		if period > 0 {
			votes[period]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b float64) int {
		return cmp.Or(votes[b]-votes[a], cmp.Compare(b, a))
	})
	for _, period := range ranked {
		if len(cycles) < most && !slices.ContainsFunc(cycles, func(c sdk.Cycle) bool { return divides(period, c.Steps) }) {
			cycles = append(cycles, sdk.Cycle{Steps: period})
		}
	}
	if dated || len(cycles) == 0 {
		return cycles
	}
	// A cycle of whole hours may be a day, so its week is tried too.
	if first := cycles[0].Steps; math.Mod(first, day) == 0 || slices.Contains(periods, week*first) {
		cycles = append(cycles, sdk.Cycle{Steps: week * first})
	}
	return cycles
}

// testCycle returns the evidence for a cycle, unless the series shows a shorter one already. What it adds to that
// is judged once the other is taken out.
func (l *learner) testCycle(c sdk.Cycle) evidence {
	const sure = 1e-4
	repeats := l.repeats(c.Steps)
	if repeats < leastRepeats {
		return noEvidence
	}
	l.offered = append(l.offered, c)
	switch {
	case len(l.cycles) > 0:
		return noEvidence
	case !l.tabular(c):
		return testWaves(l.clipped, l.clock.Steps, c.Steps, repeats)
	}
	e := testTable(l.clipped, l.clock.Steps, c.Steps)
	if c.Steps > manySlots && e.chance > sure*sure {
		if smooth := testWaves(l.clipped, l.clock.Steps, c.Steps, repeats); smooth.chance < min(e.chance, sure) {
			return smooth
		}
	}
	return e
}

// tabular reports whether a cycle gets a value for each slot. Otherwise it gets harmonics, which need dates.
func (l *learner) tabular(c sdk.Cycle) bool {
	const weeksInYear, enoughRepeats = 53, 3
	return !l.dated || c.Name == "yearly" && c.Steps <= weeksInYear ||
		c.Steps == math.Round(c.Steps) && c.Name != "yearly" && (c.Steps <= manySlots || l.repeats(c.Steps) >= enoughRepeats)
}

// accept says which tests pass. The larger the share of them that show a season, the less evidence another takes.
func accept(tests []evidence, panel bool) []bool {
	const rounds, first, leastShare = 4, 0.01, 0.01
	n, limit := float64(len(tests)), first
	for range rounds {
		passing := -1 - limit*n // a series is no evidence for itself, and some pass by chance
		for _, e := range tests {
			if e.chance < limit {
				passing++
			}
		}
		limit = math.Pow(min(max(passing/n/(1-limit), 0), 0.95), 4)
	}
	limit = max(limit, falseAlarm/n)
	if panel {
		limit = max(limit, falseAlarm)
	}
	passed := make([]bool, len(tests))
	for j, e := range tests {
		passed[j] = e.chance < limit && (e.share > leastShare || limit > first)
	}
	return passed
}

// findLines seeks those of the longest piece that the calendar lacks, and returns the period that a table would
// need for them, or 0. In dated data a period that is not whole gets harmonics, which leave the tests of the others.
func (l *learner) findLines(chance float64) float64 {
	const window, most, leastDatedRows = 1024, 8, 48
	longest := func(a, b []float64) int { return len(a) - len(b) }
	x, steps := slices.MaxFunc(l.split(l.clipped), longest), slices.MaxFunc(l.split(l.clock.Steps), longest)
	if l.dated && len(x) < leastDatedRows {
		return 0
	}
	stride := max(math.Round((steps[len(steps)-1]-steps[0])/float64(max(len(steps)-1, 1))), 1)
	known := func(line terms.Line) bool { return l.onCalendar(line, stride) }
	lines := terms.Search{Window: window, Chance: chance, Most: most, Known: known}.Lines(x)
	if lines = slices.DeleteFunc(lines, known); len(lines) == 0 {
		return 0
	}
	period := fundamental(lines, float64(len(x))) * stride
	if !l.dated || period == math.Round(period) {
		return period
	}
	candidates := []terms.Candidate{terms.Forced(slices.Repeat([]float64{1}, len(l.y)))}
	for _, line := range lines {
		l.lines = append(l.lines, stride/line.Frequency)
		wave := terms.Term{Kind: terms.Harmonic, Period: stride / line.Frequency}
		candidates = append(candidates, terms.Forced(wave.Columns(l.clock)...))
	}
	filled := slices.Clone(l.clipped)
	for i, v := range filled {
		if math.IsNaN(v) {
			filled[i] = l.middle
		}
	}
	for k, weights := range terms.Select(filled, candidates, l.rows).Weights[1:] {
		for c, weight := range weights {
			num.AddScaled(l.clipped, -weight, candidates[1+k].Columns[c])
		}
	}
	return 0
}

// onCalendar reports whether a line is a harmonic of one of the calendar's cycles, or of the month. A high harmonic
// of a long cycle is no explanation, since every frequency is near one.
func (l *learner) onCalendar(line terms.Line, stride float64) bool {
	const lowOrder, sparse = 8.5, 0.1
	return slices.ContainsFunc(l.calendar, func(c sdk.Cycle) bool {
		explains := func(period float64) bool {
			return line.HarmonicOf(period) && (line.Frequency*period < lowOrder || period*line.Tolerance < sparse)
		}
		return explains(c.Steps/stride) || c.Name == "yearly" && len(l.dates.Days) > 0 && explains(c.Steps/12/stride)
	})
}

// fundamental returns the period, in rows, that best explains some lines in so many rows as its harmonics. Each that
// it covers counts for as much as that would be unlikely by chance. It is whole if that covers as many.
func fundamental(lines []terms.Line, rows float64) (best float64) {
	const highestOrder, fewestRepeats = 32, 3
	covered := func(period float64) (count float64) {
		for _, l := range lines {
			if l.HarmonicOf(period) {
				count++
			}
		}
		return count
	}
	most := math.Inf(-1)
	for _, l := range lines {
		for order := 1.0; order <= highestOrder && (order == 1 || fewestRepeats*order/l.Frequency <= rows); order++ {
			period := order / l.Frequency
			if whole := math.Round(period); covered(whole) >= covered(period) && l.HarmonicOf(whole) {
				period = whole
			}
			worth := (covered(period)-1)*math.Log(0.5/(period*l.Tolerance)) - math.Log(order)
			if period == math.Round(period) {
				worth += 0.5
			}
			if worth > most {
				best, most = period, worth
			}
		}
	}
	return max(best, 2)
}
