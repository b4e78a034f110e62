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

// manySeries is the number that can lend each other a season.
const manySeries = 8

// loan is the sum of some series' profiles, each of the same size, so that no one decides it.
type loan []float64

func (l loan) add(p profile, sign float64) loan {
	if size := floats.Norm(p.means, 2); size > 0 {
		num.AddScaled(l, sign/size, p.means)
	}
	return l
}

// against returns the loan without a profile that is part of it, and that profile's regression on it, with the
// standard error.
func (l loan) against(p profile) (others loan, loading, spread float64) {
	others = slices.Clone(l).add(p, -1)
	size := num.Dot(others, others)
	if !(size > 0) {
		return others, 0, 1
	}
	return others, num.Dot(p.means, others) / size, math.Sqrt(p.noise(1) / size)
}

// lendEvidence lets series with few cycles, which cannot speak for a season alone, show that they follow the one that
// their mean has.
func lendEvidence(group []*learner, tests []evidence, c sdk.Cycle) {
	const fewRepeats = 12
	var short []int
	for j, l := range group {
		if slices.Contains(l.offered, c) && len(l.cycles) == 0 && l.tabular(c) && l.repeats(c.Steps) <= fewRepeats {
			short = append(short, j)
		}
	}
	if len(short) < manySeries {
		return
	}
	profiles, rests := make([]profile, len(short)), make([][]float64, len(short))
	parallel.Each(len(short), func(k int) {
		l := group[short[k]]
		rests[k] = aroundMovingMean(l.clipped, c.Steps)
		profiles[k] = newProfile(rests[k], l.clock.Steps, c.Steps)
	})
	all, sums := make(loan, slots(c.Steps)), map[float64][2]float64{}
	for k, l := range num.Pick(group, short) {
		all.add(profiles[k], 1)
		_, deviation := num.MeanDeviation(num.Observed(rests[k]))
		for i, step := range l.clock.Steps {
			if z := rests[k][i] / deviation; !math.IsNaN(z) {
				sum := sums[step]
				sums[step] = [2]float64{sum[0] + z, sum[1] + 1}
			}
		}
	}
	steps := slices.Sorted(maps.Keys(sums))
	means := make([]float64, len(steps))
	for i, step := range steps {
		means[i] = sums[step][0] / sums[step][1]
	}
	if len(means) == 0 || testTable(means, steps, c.Steps).chance > falseAlarm/3 {
		return
	}
	for k, j := range short {
		_, loading, spread := all.against(profiles[k])
		if chance := num.Phi(-loading / spread); chance < tests[j].chance {
			tests[j] = evidence{chance: chance, share: 1}
		}
	}
}

// shareProfiles shrinks the first season of each series toward as much of the others' as it shows.
func shareProfiles(group []*learner) {
	loans, lenders := map[float64]loan{}, map[float64]int{}
	for _, l := range group {
		if period := l.first.period; period > 0 {
			lenders[period]++
			if loans[period] == nil {
				loans[period] = make(loan, slots(period))
			}
			loans[period].add(l.raw, 1)
		}
	}
	parallel.Each(len(group), func(j int) {
		l := group[j]
		if lenders[l.first.period] < manySeries {
			return
		}
		others, loading, spread := loans[l.first.period].against(l.raw)
		if loading <= 0 {
			return
		}
		loading *= loading * loading / (loading*loading + spread*spread)
		shrunk, parameters := l.raw.shrink(floats.AddScaledTo(make([]float64, len(others)), l.raw.means, -loading, others))
		if parameters+1 < l.parameters[0] {
			num.AddScaled(shrunk, loading, others)
			l.first.profile, l.parameters[0] = shrunk, parameters+1
		}
	})
}
