package hindcast

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
)

// Model forecasts as the command does, given the exogenous columns' future.
func (t *Trial) Model(m *model.Model) Forecaster {
	return func(ctx context.Context, past dataset.Span) ([][]float64, error) {
		seed := t.Seed + uint64(past.End)
		history, err := m.History(t.set.Take(past), seed)
		if err != nil {
			return nil, err
		}
		q := query.Question{Horizon: t.Steps, Samples: t.Samples, KeepPaths: true, Changes: t.Changes, Seed: seed}
		for _, j := range t.exogenous {
			future, _ := t.set.Levels(j)
			if future == nil || t.Changes {
				future = t.set.Columns[j]
			}
			for step, value := range future[past.End:][:t.unbrokenSteps(past)] {
				if !math.IsNaN(value) {
					q.Assumptions = append(q.Assumptions, scenario.Assumption{Name: t.set.Names[j], Step: step + 1, Value: value})
				}
			}
		}
		p, err := query.Forecast(ctx, m, history, q)
		if err != nil {
			return nil, err
		}
		paths := make([][]float64, len(t.Series))
		for j, name := range t.Series {
			paths[j] = p.Paths[slices.Index(m.Columns, name)]
		}
		return paths, nil
	}
}

// NaiveTitle names the baseline that every trial has.
const NaiveTitle = "seasonal naive"

// Naive repeats the last cycle of the Season. Its errors are normal, with the variance
// of the past changes over a cycle times the cycles gone by, and with their correlation.
func (t *Trial) Naive() Forecaster {
	const recent = 500 // changes, for the correlation
	random := num.Random(t.Seed, 0)
	weights := num.Columns(t.Samples, recent)
	for _, path := range weights {
		for k := range path {
			path[k] = random.NormFloat64()
		}
	}
	return func(_ context.Context, past dataset.Span) ([][]float64, error) {
		paths := num.Columns(len(t.Series), t.Steps*t.Samples)
		for j, column := range t.actual {
			x := column[past.Start:past.End]
			changes, deviation := cycleChanges(x, t.Season)
			changes = changes[:min(len(changes), recent)]
			floats.Scale(deviation/max(floats.Norm(changes, 2), 1e-300), changes)
			errors := make([]float64, t.Samples)
			for path := range errors {
				errors[path] = num.Dot(changes, weights[path])
			}
			for step := range t.Steps {
				value, cycles := lastAtPhase(x, step, t.Season)
				draws := paths[j][step*t.Samples:][:t.Samples]
				floats.AddConst(value, floats.ScaleTo(draws, math.Sqrt(float64(cycles)), errors))
			}
		}
		return paths, nil
	}
}

// cycleChanges returns x(t) − x(t − period), the newest first and with 0 for a gap, and their root mean square.
func cycleChanges(x []float64, period int) (changes []float64, deviation float64) {
	seen := 0.0
	for row := len(x) - 1; row >= period; row-- {
		change := x[row] - x[row-period]
		if math.IsNaN(change) {
			change = 0
		} else {
			seen++
		}
		changes = append(changes, change)
	}
	return changes, floats.Norm(changes, 2) / math.Sqrt(max(seen, 1))
}

// lastAtPhase returns the last value seen whole cycles before a future step, from 0, and
// their number. Failing that, it is the last value seen at all.
func lastAtPhase(x []float64, step, period int) (value float64, cycles int) {
	for cycles = step/period + 1; len(x)+step-cycles*period >= 0; cycles++ {
		if value = x[len(x)+step-cycles*period]; !math.IsNaN(value) {
			return value, cycles
		}
	}
	if period == 1 {
		return math.NaN(), 1
	}
	return lastAtPhase(x, step, 1)
}

// Period returns the shortest cycle that the rows before the first origin show, or 1. A
// cycle shows if the series change clearly less over all of it than over half.
func (t *Trial) Period() int {
	const clearly = 0.9
	var candidates []int
	for _, cycle := range t.set.Cycles() {
		candidates = append(candidates, int(math.Round(cycle.Steps)))
	}
	if candidates == nil {
		candidates = []int{t.likeliestPeriod()}
	}
	for _, period := range candidates {
		if period >= 2 && 2*period <= t.first() && t.changeRatio(period, period/2) < clearly {
			return period
		}
	}
	return 1
}

// likeliestPeriod serves without a calendar. Among the lags over which the series change
// less than over the one before, it is the first that is about as good as any.
func (t *Trial) likeliestPeriod() int {
	const longest, about = 400, 1.1
	changes := slices.Repeat([]float64{math.Inf(1)}, min(longest, t.first()/2)+1)
	for lag, before := 2, 1.0; lag < len(changes); lag++ {
		change := t.changeRatio(lag, 1)
		if change < before {
			changes[lag] = change
		}
		before = change
	}
	least := slices.Min(changes)
	period := slices.IndexFunc(changes, func(change float64) bool { return change <= about*least })
	for period+1 < len(changes) && changes[period+1] < changes[period] {
		period++
	}
	return period
}

// changeRatio is the mean over the series of the ratio of their absolute changes over two lags.
func (t *Trial) changeRatio(lag, other int) float64 {
	const enough = 2000
	end := t.longest.Start + t.first()
	var ratios []float64
	for _, x := range t.actual {
		var own, others float64
		for row := max(t.longest.Start+max(lag, other), end-enough); row < end; row++ {
			if a, b := math.Abs(x[row]-x[row-lag]), math.Abs(x[row]-x[row-other]); !math.IsNaN(a + b) {
				own += a
				others += b
			}
		}
		if others > 0 {
			ratios = append(ratios, own/others)
		}
	}
	if ratios == nil {
		return 1
	}
	return num.Sum(ratios) / float64(len(ratios))
}
