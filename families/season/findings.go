package season

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// remark is one thing that one series shows.
type remark struct {
	what string
	// rank orders the findings.
	rank float64
}

// The ranks of the remarks. That of a season is minus its frequency.
const (
	ofTrend = iota
	ofLevel
	ofOffsets
	ofInput
	ofDay
	ofBreak
)

// findings says what the series hold. One of a panel's column must hold in more of its recordings than chance
// gives, unless it has dates.
func (f *fitter) findings(learners []*learner) (said []sdk.Finding) {
	const chance = 0.02
	all := map[remark]*sdk.Finding{}
	holders, recordings := map[remark]map[int]float64{}, map[int]float64{}
	for _, l := range learners {
		recordings[l.variable]++
		l.remark(func(r remark, stretches ...sdk.Stretch) {
			if all[r] == nil {
				all[r], holders[r] = &sdk.Finding{What: r.what}, map[int]float64{}
			}
			holders[r][l.variable]++
			all[r].Stretches = append(all[r].Stretches, stretches...)
		})
	}
	for _, r := range slices.SortedFunc(maps.Keys(all), func(a, b remark) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.what, b.what))
	}) {
		for _, j := range slices.Sorted(maps.Keys(holders[r])) {
			if r.rank >= ofBreak || holders[r][j] > chance*recordings[j] {
				all[r].Variables = append(all[r].Variables, j)
			}
		}
		if all[r].Variables != nil {
			said = append(said, *all[r])
		}
	}
	return said
}

var breakNames = map[event]string{
	outlier: "an outlier", shift: "a shift in level", change: "a temporary change", unlaunched: "a launch",
}

// remark says what the series holds.
func (l *learner) remark(say func(remark, ...sdk.Stretch)) {
	for _, c := range l.seasons() {
		say(remark{terms.SeasonName(c), -1 / c.Steps})
	}
	switch {
	case l.trends:
		say(remark{"a trend", ofTrend})
	case l.roughness < 1:
		say(remark{"a wandering level", ofLevel})
	}
	if l.offsets || l.inPanel {
		say(remark{"a level for each sequence", ofOffsets})
	}
	for k, e := range l.effects {
		if slices.ContainsFunc(l.effects[:k], func(other effect) bool { return other.term == e.term }) {
			continue
		}
		switch e.term.Kind {
		case terms.Transition:
			say(remark{"a trend that levels off", ofTrend})
		case terms.Input:
			say(remark{"an effect of " + l.training.Exogenous[e.term.Index/responses], ofInput})
		case terms.Holiday:
			say(remark{"an effect of " + l.holidayNames[e.term.Index], ofDay}, l.covered(e.term)...)
		case terms.Date:
			say(remark{"an effect of " + e.term.DayName(), ofDay}, l.covered(e.term)...)
		case terms.DayOfMonth:
			say(remark{"an effect of " + e.term.DayName(), ofDay})
		default:
		}
	}
	for _, b := range l.ruptures {
		if b.kind == unlaunched {
			b.start, b.end = b.end, b.end+1
		}
		say(remark{breakNames[b.kind], ofBreak}, l.stretch(b.start, b.end))
	}
	if l.changedRow > 0 {
		what := fmt.Sprint("a change of ", terms.SeasonName(l.seasons()[0]))
		say(remark{what, ofBreak}, l.stretch(l.changedRow, l.changedRow+1))
	}
}

// seasons returns the cycles that have a table, and then those that have harmonics.
func (l *learner) seasons() (cycles []sdk.Cycle) {
	has := func(period float64) bool {
		return slices.ContainsFunc(l.effects, func(e effect) bool {
			order := period / e.term.Period
			return e.term.Kind == terms.Harmonic && order < mostHarmonics+0.5 && math.Abs(order-math.Round(order)) < 1e-9
		})
	}
	for _, c := range l.offered {
		if c.Steps == l.first.period || c.Steps == l.second.period {
			cycles = append(cycles, c)
		}
	}
	for _, c := range l.offered {
		if l.waved(c) && has(c.Steps) {
			cycles = append(cycles, c)
		}
	}
	for _, period := range l.lines {
		if has(period) {
			cycles = append(cycles, sdk.Cycle{Steps: period})
		}
	}
	return cycles
}

// covered returns the runs of training rows in which a term is 1.
func (l *learner) covered(term terms.Term) (stretches []sdk.Stretch) {
	for i := 0; i < len(l.y); i++ {
		start := i
		for i < len(l.y) && term.Covers(l.clock, i) {
			i++
		}
		if i > start {
			stretches = append(stretches, l.stretch(start, i))
		}
	}
	return stretches
}
