package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// finish fixes the rates, and trains the tables that new rows start from.
func (l *learner) finish() {
	l.rates = l.logits.rates()
	level, _ := l.link.restore(l.centre, 1)
	l.grain = 0.4 * min(l.resolution, 2*l.typical*l.link.slope(level))
	rest, steps := l.detrended(), l.steps
	for k, x := range rest {
		for i := range x {
			x[i] -= l.borrowed(&l.places[k][i])
		}
	}
	if !l.model.dated {
		last := l.stretches[0].sequence
		rest, steps = rest[last:last+1], steps[last:last+1]
	}
	l.train(&l.first, l.rates[firstGain], rest, steps)
	l.train(&l.second, l.rates[secondGain], rest, steps)
	if !l.loose && l.first.period > 0 {
		l.centre, _ = robustMoments(num.Observed(slices.Concat(rest...)))
	}
	l.findOutset(rest[0])
	l.firsts = make([]float64, len(l.y))
	for k, y := range l.y {
		if !math.IsNaN(y[0]) {
			l.firsts[k] = y[0]
		}
	}
	l.shape.exogenous = l.acting()
	all := l.runAll()
	if l.shape.trends || l.shape.wanders && l.short() {
		l.driftRows = float64(len(all.rows))
	}
	l.findLean(all)
	l.findWalls(all)
}

// train fills a table from the last cycles of rest, as many as its gain remembers, and
// takes it out of rest.
func (l *learner) train(t *table, gain float64, rest, steps [][]float64) {
	if t.period == 0 {
		return
	}
	recent, recentSteps := slices.Clone(rest), slices.Clone(steps)
	for k, x := range rest {
		start := max(len(x)-int(t.period*min(max(2/gain, 4), 1000)), 0)
		recent[k], recentSteps[k] = x[start:], steps[k][start:]
	}
	p := newProfile(recent, recentSteps, t.period, len(t.trained))
	p.subtract(rest, steps)
	t.trained, t.cycles = p.shrunk(), math.Floor(max(p.cycles, 1))
	if l.panel { // each sequence may differ from their mean
		t.cycles = min(t.cycles, 2)
	}
}

// findOutset sets where the level begins, given the first sequence without its
// seasons and drift.
func (l *learner) findOutset(rest []float64) {
	rows, first := float64(len(rest)), num.Observed(rest)
	l.outset = l.centre
	if len(first) > 0 {
		l.outset, _ = robustMoments(first[:min(int(1/max(l.rates[levelGain], 0.02)), len(first))])
		l.outset -= l.drift * rows / 2
	}
	if steps := l.steps[0]; len(steps) > 1 && l.model.dated { // an undated recording may start anywhere
		l.incline = l.drift * float64(len(steps)-1) / max(steps[len(steps)-1]-steps[0], 1)
	}
}

// findLean sets the lean to all of the residuals' mean if that is within a standard
// error and a half, and to less of it beyond.
func (l *learner) findLean(t *trace) {
	const errors = 1.5
	if l.shape.trends || l.shape.wanders && l.short() {
		return
	}
	var residuals []float64
	for _, r := range t.rows {
		mean, scale := l.link.restore(r.mean, r.scale)
		residuals = append(residuals, within((l.y[r.sequence][r.row]-mean)/scale, farOut))
	}
	if len(residuals) < 2 {
		return
	}
	mean, deviation := num.MeanDeviation(residuals)
	if chance := errors * errors * deviation * deviation / float64(len(residuals)); mean != 0 {
		l.lean = mean * min(chance/(mean*mean), 1)
	}
}
