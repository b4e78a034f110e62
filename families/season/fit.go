package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// fit estimates the model of the variables that have these shapes, and corrects the
// shapes to what it kept.
func fit(t *sdk.Training, shapes []*shape) *model {
	// cells is plenty for a few rates of each series, which are pooled besides.
	const cells = 200000
	m := newModel(t, shapes)
	known := m.readTraining(t)
	learners := make([]*learner, len(shapes))
	each := func(f func(*learner)) { parallel.Each(len(learners), func(j int) { f(learners[j]) }) }
	parallel.Each(len(shapes), func(j int) {
		learners[j] = newLearner(t, m, known, shapes[j], min(max(cells/len(shapes), 500), 6000))
	})
	each((*learner).chooseLink)
	each((*learner).regress)
	each((*learner).choosePace)
	each((*learner).share)
	if lend(m, t.Cycles, learners); len(m.loans) > 0 {
		copy(known, m.readTraining(t))
		each((*learner).place)
	}
	pools := newPools(learners)
	for _, p := range pools {
		p.explore()
	}
	each((*learner).regress)
	each((*learner).judgeSecond)
	for _, p := range pools {
		p.improve(p.members)
		p.improve(p.members)
	}
	each((*learner).judgeWalk)
	each((*learner).leavePast)
	each((*learner).finish)
	for _, l := range learners {
		m.series = append(m.series, l.series)
	}
	return m
}

// newModel returns what the series share, but for the loans.
func newModel(t *sdk.Training, shapes []*shape) *model {
	m := &model{dated: len(t.Cycles) > 0, waves: harmonics(shapes), end: math.Inf(-1)}
	m.exogenous = exogenousMeans(t)
	rows := 0
	for _, q := range t.Sequences {
		m.starts = append(m.starts, q.Steps[0])
		m.end = max(m.end, q.Steps[len(q.Steps)-1])
		m.middle += num.Sum(q.Steps)
		m.rows = max(m.rows, float64(len(q.Steps)))
		rows += len(q.Steps)
	}
	m.middle /= float64(rows)
	slices.Sort(m.starts)
	m.starts = slices.Compact(m.starts)
	return m
}

// harmonics returns the frequencies that the shapes' waves need.
func harmonics(shapes []*shape) (waves []float64) {
	for _, s := range shapes {
		for _, c := range s.waves {
			waves = append(waves, frequencies(c)...)
		}
	}
	slices.Sort(waves)
	return slices.Compact(waves)
}

func frequencies(c sdk.Cycle) (f []float64) {
	const most = 8
	for k := 1.0; k <= most && 2*k < c.Steps; k++ {
		f = append(f, k/c.Steps)
	}
	return f
}
