package season

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// loan is a season that several variables have in common, for those with too few
// cycles to learn their own. It holds their mean deviation at each training step.
type loan struct {
	period        float64
	steps, values []float64
	// sums and counts total the values by slot.
	sums, counts []float64
}

// at returns the mean of the step's slot in all other cycles. With its own, a
// training row would borrow the shock that it shares with the other variables.
func (l *loan) at(step float64) float64 {
	k := slot(step, l.period, len(l.sums))
	sum, count := l.sums[k], l.counts[k]
	if i, found := slices.BinarySearch(l.steps, step); found {
		sum, count = sum-l.values[i], count-1
	}
	return sum / max(count, 1)
}

// lend makes a loan of each of the two shortest cycles that have few repeats.
func lend(m *model, cycles []sdk.Cycle, learners []*learner) {
	const leastRepeats, fewRepeats, enoughLenders = 1.4, 24, 5
	lenders := slices.DeleteFunc(slices.Clone(learners), func(l *learner) bool { return l.first.period == 0 || l.panel })
	if len(lenders) < enoughLenders {
		return
	}
	rows := &column{steps: lenders[0].steps, dated: true}
	for _, c := range cycles {
		repeats := rows.repeats(c.Steps)
		if repeats >= leastRepeats && repeats < fewRepeats && c.Steps < mostSlots && len(m.loans) < mostLoans {
			m.loans = append(m.loans, newLoan(c.Steps, lenders))
		}
	}
}

func newLoan(period float64, lenders []*learner) loan {
	deviations := make([][][]float64, len(lenders))
	parallel.Each(len(lenders), func(j int) {
		l := lenders[j]
		l.unit = l.findUnit()
		rest := l.detrended()
		if l.first.period < period {
			newProfile(rest, l.steps, l.first.period, slots(l.first.period)).subtract(rest, l.steps)
		}
		for _, x := range rest {
			deviations[j] = append(deviations[j], aroundMovingMean(x, int(math.Round(period))))
		}
	})
	// Each variable counts in its unit, by the inverse of its noise.
	byStep := map[float64]float64{}
	for k, steps := range lenders[0].steps {
		for i, step := range steps {
			var sum, total float64
			for j, l := range lenders {
				if x := deviations[j][k][i]; !math.IsNaN(x) {
					sum += within(x, 4*l.reach) / l.typical
					total += l.unit / l.typical
				}
			}
			if total > 0 {
				byStep[step] = sum / total
			}
		}
	}
	l := loan{period: period, steps: slices.Sorted(maps.Keys(byStep))}
	l.sums, l.counts = make([]float64, slots(period)), make([]float64, slots(period))
	for _, step := range l.steps {
		k := slot(step, period, len(l.sums))
		l.values = append(l.values, byStep[step])
		l.sums[k] += byStep[step]
		l.counts[k]++
	}
	return l
}

// findUnit returns what a season's size is taken to be proportional to, on the
// link's scale: the level of a positive series, and otherwise its deviation.
func (l *learner) findUnit() float64 {
	level, _ := l.link.restore(l.centre, 1)
	if y := num.Observed(l.y[len(l.y)-1]); len(y) > 0 && floats.Min(y) >= 0 && level > 0 {
		return min(level/l.link.slope(level), 50*l.typical)
	}
	return max(l.reach, l.typical)
}

// share gives the sequences of a panel the profile of them all to start from.
func (l *learner) share() {
	const enoughCycles = 8
	if !l.panel || !l.model.dated || l.first.period == 0 || len(l.y) < 3 {
		return
	}
	if p := newProfile(l.detrended(), l.steps, l.first.period, len(l.shared)); p.cycles >= enoughCycles {
		l.shared = p.shrunk()
		l.place()
		l.describe()
	}
}
