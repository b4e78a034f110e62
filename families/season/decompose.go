package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// parts are those of a series, row by row and on the link's scale.
type parts struct {
	// seasons holds those of the first and the second table, effect is that of the terms, and steps the sum of the
	// shifts so far.
	seasons       [2][]float64
	effect, steps []float64
	// rest is what they all leave, with its spikes clipped.
	rest levelled
	// floor is the least scatter that the series' rounding allows.
	floor float64
}

// decompose fits each part in turn to what the others leave. A spike is at first clipped,
// and is an outlier only if no season or term has come to explain it.
func (l *learner) decompose() {
	const rounds, explaining = 4, 0.9
	n := len(l.y)
	l.findIdle()
	l.x = l.linked(l.link, 0)
	l.ruptures = l.zeroRuns
	p := &parts{seasons: [2][]float64(num.Columns(2, n)), effect: make([]float64, n), steps: make([]float64, n)}
	p.floor = max(l.resolution/l.link.slope(l.middle)/2, 1e-9*math.Abs(l.link.apply(l.middle)), 1e-100)
	// Beside a heavy point mass, every other value would stand out.
	seekBreaks := l.ordered() && l.mode < 2*tied
	var outliers []rupture
	moving, excess := true, 0.0
	for round := range rounds {
		before, breaks := excess, len(l.ruptures)
		if round >= 2 && seekBreaks {
			outliers = newCompact(l.unexplained(p, l.zeroRuns), p.floor).outliers()
		}
		excess = l.clean(p, outliers)
		// The terms are fitted again while they come to explain spikes, or the breaks change.
		if moving || excess < explaining*before {
			l.fitTables(p, round == 0)
			if l.regress(p) {
				l.fitTables(p, false)
			}
		}
		if seekBreaks {
			l.findShifts(p, outliers)
		}
		moving = len(l.ruptures) != breaks || round == 0 && (l.earlier != nil || len(l.effects) > 0)
		if !moving && excess == 0 {
			break
		}
	}
	l.clean(p, outliers)
	if e, found := l.findTransition(p.rest); found {
		l.effects = append(l.effects, e)
		num.AddScaled(p.rest.x, -e.weights[0], e.term.Columns(l.clock)[0])
	}
	l.describe(p)
}

// linked returns the rows from first on, on a link's scale.
func (l *learner) linked(k link, first int) []float64 {
	if k.form == plain {
		return l.y[first:]
	}
	x := make([]float64, len(l.y)-first)
	for i := range x {
		x[i] = k.apply(l.y[first+i])
	}
	return x
}

// unexplained returns the series less its seasons and effects, without the rows of some breaks.
func (l *learner) unexplained(p *parts, breaks []rupture) []float64 {
	rest := make([]float64, len(l.x))
	for i, x := range l.x {
		rest[i] = x - p.seasons[0][i] - p.seasons[1][i] - p.effect[i]
	}
	blank(rest, breaks)
	return rest
}

// blank takes the rows of the breaks, but for shifts, out of x.
func blank(x []float64, breaks []rupture) {
	for _, b := range breaks {
		if b.kind != shift {
			num.Fill(x[b.start:b.end], math.NaN())
		}
	}
}

// clip limits the spikes of x, and returns by how much in all. Where the parts have an effect already, the
// limit is wider, so that an effect of any size is learned in a few rounds.
func (p *parts) clip(x []float64) (excess float64) {
	const scatters, growth = 5, 3
	c := newCompact(x, p.floor)
	for k, spike := range c.spikes() {
		i := c.rows[k]
		limit := scatters * c.scatter
		if p.effect != nil {
			limit += growth * math.Abs(p.seasons[0][i]+p.seasons[1][i]+p.effect[i])
		}
		cut := spike - within(spike, limit)
		x[i] -= cut
		excess += math.Abs(cut)
	}
	return excess
}

// clean sets the rest, and returns what clip took off it.
func (l *learner) clean(p *parts, outliers []rupture) float64 {
	p.rest = levelled{l.unexplained(p, slices.Concat(l.ruptures, outliers)), l.fresh()}
	p.rest.fresh[l.changedRow] = true
	clear(p.steps)
	for _, b := range l.ruptures {
		if b.kind == shift {
			p.rest.fresh[b.start] = true
			floats.AddConst(b.size, p.steps[b.start:])
		}
	}
	floats.Sub(p.rest.x, p.steps)
	return p.clip(p.rest.x)
}

// fresh marks the first row of each piece.
func (k *track) fresh() []bool {
	marks := make([]bool, len(k.y))
	for _, i := range k.pieces[:len(k.pieces)-1] {
		marks[i] = true
	}
	return marks
}

// findShifts sets the breaks anew.
func (l *learner) findShifts(p *parts, outliers []rupture) {
	others := slices.Concat(l.zeroRuns, outliers)
	x := l.unexplained(p, others)
	l.ruptures = disjoint(append(others, newCompact(x, p.floor).shifts(l.fresh())...))
}

// chooseTables gives the first table to the shortest cycle that the series shows, unless that needs harmonics.
func (l *learner) chooseTables() {
	if k := slices.IndexFunc(l.cycles, l.tabular); k >= 0 {
		l.first.period = l.cycles[k].Steps
	}
}

// fitTables fits the profiles of both tables. If asked, it first tries the longer cycles for the second.
func (l *learner) fitTables(p *parts, seek bool) {
	const plausible = 0.005
	if l.first.period == 0 {
		return
	}
	l.fitTable(p, 0)
	for _, c := range l.offered {
		if !seek || c.Steps <= l.first.period || l.second.period > 0 || !l.tabular(c) ||
			!slices.Contains(l.cycles, c) && testTable(l.evenly(p.rest.x), l.clock.Steps, c.Steps).chance > plausible {
			continue
		}
		// A day holds its hours, and its table then serves best as the first.
		if l.cycles[0].Name == "hourly" && l.first.period == l.cycles[0].Steps && c.Steps <= mostSlots {
			l.cycles, l.first.period = []sdk.Cycle{c}, c.Steps
			l.fitTable(p, 0)
			continue
		}
		l.cycles, l.second.period = sorted(append(slices.Clone(l.cycles), c)), c.Steps
	}
	if l.second.period > 0 {
		l.fitTable(p, 1)
	}
}

// evenly returns the rest over its size in each slot of the first season, without the zeros of idle slots.
func (l *learner) evenly(rest []float64) []float64 {
	x, steps, period := aroundMovingMean(rest, float64(len(rest))), l.clock.Steps, l.first.period
	sizes := make([]float64, slots(period))
	for i, v := range x {
		if l.idle != nil && l.y[i] == 0 {
			x[i] = math.NaN()
		} else if !math.IsNaN(v) {
			sizes[slot(steps[i], period, len(sizes))] += math.Abs(v)
		}
	}
	for i, step := range steps {
		x[i] /= sizes[slot(step, period, len(sizes))]
	}
	return x
}

// fitTable fits the profile of the first or the second table, and moves the change from the rest to its season.
func (l *learner) fitTable(p *parts, which int) {
	t, season, steps := []*table{&l.first, &l.second}[which], p.seasons[which], l.clock.Steps
	x := aroundMovingMean(p.rest.x, t.period)
	floats.Add(x, season)
	fill := func(start, end int) (raw profile, shrunk []float64) {
		raw = newProfile(x[start:end], steps[start:end], t.period)
		shrunk, l.parameters[which] = raw.shrink(raw.means)
		for i := start; i < end; i++ {
			value := shrunk[slot(steps[i], t.period, len(shrunk))]
			p.rest.x[i] += season[i] - value
			season[i] = value
		}
		return raw, shrunk
	}
	if which == 1 {
		_, t.profile = fill(0, len(x))
		return
	}
	l.changedRow, l.earlier = 0, nil
	if l.dated && l.ordered() {
		l.changedRow = findChange(x, steps, t.period)
	}
	if l.changedRow > 0 {
		_, l.earlier = fill(0, l.changedRow)
		l.changed = steps[l.changedRow]
	}
	l.raw, t.profile = fill(l.changedRow, len(x))
}
