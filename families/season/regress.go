package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// mostHarmonics is the number that a cycle without a table may have.
const mostHarmonics = 10

// offer is a term that may enter the regression, with its price.
type offer struct {
	effect
	terms.Candidate
}

// regress selects the terms of the series, and reports whether it has or had any. The regressors are whitened as
// the rest is, and lose what the tables would take of them.
func (l *learner) regress(p *parts) bool {
	const mostRows, errors = 100000, 3.5
	offers := slices.Concat(l.offerWaves(), l.offerInputs(), l.offerHolidays())
	days := len(l.dates.Days) > 0 && l.periods != noPeriods && l.rows*l.dates.Stride() > 2*manySlots
	if len(offers)+len(l.effects) == 0 && !(days && l.keepsDays(p.rest.x, p.rest.x, math.Inf(1), errors)) {
		return false
	}
	first := max(len(l.y)-mostRows, 0)
	rest, rows := p.rest.from(first), l.clock.Slice(first, len(l.y))
	if l.idle != nil {
		rest.x = slices.Clone(rest.x)
		for i, y := range l.y[first:] {
			if y == 0 {
				rest.x[i] = math.NaN()
			}
		}
	}
	n := rest.noises()[0]
	s := rest.smoother(n.gain)
	acrossSlots := l.acrossSlots(s, rows)
	whiten := func(x []float64) []float64 { return acrossSlots(s.forget(s.deviations(x), n.memory)) }
	y := whiten(floats.AddTo(make([]float64, len(rest.x)), rest.x, p.effect[first:]))
	if days {
		offers = append(offers, l.offerDays(y, math.Sqrt(n.squares/n.free), rows)...)
	}
	if len(offers) == 0 && len(l.effects) == 0 {
		return false
	}
	offers = append(offers, l.offerShapes(offers)...)
	candidates := []terms.Candidate{terms.Forced(whiten(ramp(len(y))))}
	for _, o := range offers {
		for _, column := range l.columns(o.effect, rows) {
			o.Columns = append(o.Columns, whiten(column))
		}
		candidates = append(candidates, o.Candidate)
	}
	free := s.rows - float64(slots(max(l.first.period, l.second.period)))
	had := len(l.effects) > 0
	l.effects = nil
	floats.Add(p.rest.x, p.effect)
	clear(p.effect)
	for k, weights := range terms.Select(y, candidates, free).Weights[1:] {
		if weights == nil {
			continue
		}
		e := offers[k].effect
		copy(e.weights[:], weights)
		l.effects = append(l.effects, e)
		for c, column := range l.columns(e, l.clock) {
			num.AddScaled(p.effect, weights[c], column)
		}
	}
	floats.Sub(p.rest.x, p.effect)
	return had || len(l.effects) > 0
}

// acrossSlots returns a function that takes the mean of each slot of the longer table out of whitened rows, in place.
func (l *learner) acrossSlots(s smoother, rows *terms.Rows) func([]float64) []float64 {
	period := max(l.first.period, l.second.period)
	if period == 0 {
		return func(x []float64) []float64 { return x }
	}
	n := slots(period)
	places, counts := make([]int, len(rows.Steps)), make([]float64, n+1)
	for i, step := range rows.Steps {
		places[i] = n // which holds the rows that count for nothing
		if s.weights[i] > 0 {
			places[i] = slot(step, period, n)
		}
		counts[places[i]]++
	}
	return func(x []float64) []float64 {
		means := make([]float64, n+1)
		for i, at := range places {
			means[at] += x[i]
		}
		floats.Div(means, counts)
		for i, at := range places {
			x[i] -= means[at]
		}
		return x
	}
}

// price is BIC's, for one regressor.
func (l *learner) price() float64 { return math.Log(l.rows) / 2 }

// offerWaves offers the harmonics of the cycles that have no table, and of the lines. Each is a family, whose
// first harmonic is forced if a test has shown it.
func (l *learner) offerWaves() (offers []offer) {
	const ofLine, unshown = 4, 6
	add := func(period float64, most int, shown bool) {
		for k, term := range terms.Harmonics(period, most) {
			c := terms.Candidate{Price: 1.5 * l.price(), Family: int(period), Entry: unshown + l.entry}
			if k == 0 && shown {
				c = terms.Candidate{Price: math.Inf(-1), Family: c.Family}
			}
			offers = append(offers, offer{effect{term: term}, c})
		}
	}
	for _, c := range l.offered {
		if l.waved(c) {
			add(c.Steps, mostHarmonics, slices.Contains(l.cycles, c))
		}
	}
	for _, period := range l.lines {
		add(period, ofLine, false)
	}
	return offers
}

// waved reports whether a cycle is left to harmonics.
func (l *learner) waved(c sdk.Cycle) bool {
	tabled := func(t table) bool { return t.period > 0 && divides(c.Steps, t.period) }
	return l.dated && !tabled(l.first) && !tabled(l.second) && (c.Name != "" || slices.Contains(l.cycles, c))
}

// offerInputs offers the responses to each exogenous series, as a family. Only an event, which has two values, is
// known well enough ahead to have an effect in the row before.
func (l *learner) offerInputs() (offers []offer) {
	for index, input := range l.clock.Inputs {
		e := index / responses
		c := terms.Candidate{Price: l.price(), Family: -1 - e, Entry: l.entry + math.Log(float64(len(l.exogenous)))}
		if index%responses > 0 {
			c.Price += math.Log(responses)
		}
		if !num.Constant(input) && (index%responses != lead || twoValued(num.Observed(l.unknownAsGap(e)))) {
			offers = append(offers, offer{effect{term: terms.Term{Kind: terms.Input, Index: index}}, c})
		}
	}
	return offers
}

// unknownAsGap returns an exogenous series, less its mean, with NaN where that stood in for a value.
func (l *learner) unknownAsGap(e int) []float64 {
	x := slices.Clone(l.clock.Inputs[responses*e])
	for i, v := range x {
		if v == 0 {
			x[i] = math.NaN()
		}
	}
	return x
}

// offerHolidays offers each holiday, with the days before and after it.
func (l *learner) offerHolidays() (offers []offer) {
	row := int(max(l.dates.Stride(), 1))
	for index := range l.holidays {
		for _, lag := range []int{0, -row, row, -2 * row, 2 * row} {
			c := terms.Candidate{Price: l.price() + math.Abs(float64(lag/row)), Family: math.MinInt, Entry: l.entry}
			offers = append(offers, offer{effect{term: terms.Term{Kind: terms.Holiday, Index: index, Lag: lag}}, c})
		}
	}
	return offers
}

// offerShapes offers, for each special day and event, a change in the size of the first season: a holiday does less
// to a Sunday than to a Monday, and a promotion may multiply sales.
func (l *learner) offerShapes(offers []offer) (shaped []offer) {
	for _, o := range offers {
		if kind := o.term.Kind; l.dated && l.first.period > 0 && kind != terms.Harmonic &&
			(kind != terms.Input || o.term.Index%responses == 0) {
			o.shaped = true
			o.Price = max(o.Price, l.price()) + 1
			shaped = append(shaped, o)
		}
	}
	return shaped
}

// offerDays offers the days of the month and the dates on which the whitened rows y stand out, at the price of
// having looked at them all.
func (l *learner) offerDays(y []float64, deviation float64, rows *terms.Rows) (offers []offer) {
	const errors, daysInMonth, daysInYear = 3, 31, 366
	for _, term := range terms.Recurring(floats.ScaleTo(make([]float64, len(y)), 1/deviation, y), rows, errors) {
		looked := float64(daysInYear)
		if term.Kind == terms.DayOfMonth {
			looked = daysInMonth
		}
		c := terms.Candidate{Price: l.price(), Family: math.MaxInt - len(offers), Entry: math.Log(looked) + 2}
		offers = append(offers, offer{effect{term: term}, c})
	}
	return offers
}
