package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
)

// ForecastEach continues every recording of the data, each on its own. Last rows
// that hold only exogenous values are the steps to forecast, and their number is
// the horizon unless the question has one. Without either it is 1.
func ForecastEach(ctx context.Context, m *model.Model, set *dataset.Set, q Question) ([]*Prediction, error) {
	set, err := set.AsRead().WithIndicators(dataset.Options{Levels: m.Data.Levels})
	if err != nil {
		return nil, err
	}
	if q.Assumptions, err = scenario.Indicate(m, q.Assumptions); err != nil {
		return nil, err
	}
	recordings, err := set.Groups(dataset.Recording)
	if err != nil {
		return nil, err
	}
	if len(recordings) <= 1 {
		p, err := forecastRecording(ctx, m, set, q)
		return []*Prediction{p}, err
	}
	marginals, err := marginalsByRecording(m, q.Marginals, recordings)
	if err != nil {
		return nil, err
	}
	q.others = len(recordings) - 1
	predictions := make([]*Prediction, len(recordings))
	parts, advance := progress.Start(ctx, len(recordings))
	return predictions, parallel.For(len(recordings), func(k int) (err error) {
		defer advance(1)
		own := q
		own.Seed += uint64(k)
		own.Marginals = marginals[recordings[k].Value]
		if predictions[k], err = forecastRecording(parts, m, set.Take(recordings[k].Spans...), own); err != nil {
			return fmt.Errorf("%s: %w", recordings[k].Value, err)
		}
		predictions[k].Recording = recordings[k].Value
		return ctx.Err()
	})
}

func forecastRecording(ctx context.Context, m *model.Model, set *dataset.Set, q Question) (*Prediction, error) {
	past := set
	if known := m.KnownRows(set); known > 0 {
		start := set.Rows() - known
		q.future = set.Take(dataset.Span{Start: start, End: set.Rows()})
		past = set.Take(dataset.Span{End: start})
		q.Horizon = cmp.Or(q.Horizon, stepsOf(q.Marginals), known)
	}
	q.Horizon = cmp.Or(q.Horizon, stepsOf(q.Marginals), 1)
	if past.Rows() == 0 {
		return nil, fmt.Errorf("all %d rows hold only exogenous values; put the history before them", set.Rows())
	}
	h, err := m.History(past, q.Seed)
	if err != nil {
		return nil, err
	}
	return Forecast(ctx, m, h, q)
}

// clock returns the places and labels of the steps: those of the future rows, and
// then the calendar's.
func (q Question) clock(h *model.History) (steps []float64, labels []string) {
	if q.future == nil {
		return h.Set.FutureSteps(q.Horizon), h.Set.FutureLabels(q.Horizon)
	}
	rows := min(q.future.Rows(), q.Horizon)
	steps = slices.Concat(q.future.Steps()[:rows], q.future.FutureSteps(q.Horizon-rows))
	if q.future.TimeName == "" {
		return steps, nil
	}
	for row := range rows {
		labels = append(labels, q.future.TimeLabel(row))
	}
	return steps, append(labels, q.future.FutureLabels(q.Horizon-rows)...)
}

// assumptions adds the future rows' exogenous values to those of the question,
// which come first. The rows hold levels, even where the question is of changes.
func (q Question) assumptions(m *model.Model, l *scenario.Leveler) []Assumption {
	if q.future == nil {
		return q.Assumptions
	}
	all := slices.Clone(q.Assumptions)
	for j, name := range q.future.Names {
		k := m.Index(name)
		if k < 0 || !m.Variables[k].Exogenous {
			continue
		}
		values := slices.Clone(q.future.Columns[j][:min(q.future.Rows(), q.Horizon)])
		if q.Changes && l != nil && l.Changes[k] != "" {
			for t, before := range slices.Concat([]float64{l.Levels[k]}, values)[:len(values)] {
				values[t] = l.Changes[k].Between(before, values[t])
			}
		}
		for _, a := range q.Assumptions {
			if a.Name == name && a.Step >= 1 {
				num.Fill(values[min(a.Step-1, len(values)):min(max(a.Step, a.Through), len(values))], math.NaN())
			}
		}
		for t, value := range values {
			if !math.IsNaN(value) {
				all = append(all, Assumption{Name: name, Step: t + 1, Value: value})
			}
		}
	}
	return all
}
