package classify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Decide returns the label whose classes have the most weight together. With the
// coarse label of each class, it decides that label.
func Decide(labels []string, weights []float64) (label string, weight float64) {
	totals := map[string]float64{}
	for k, l := range labels {
		totals[l] += weights[k]
	}
	for _, l := range labels {
		if totals[l] > weight {
			label, weight = l, totals[l]
		}
	}
	return label, weight
}

// Recordings returns the names of the set's recordings, and their posteriors by
// model. The models must describe the same variables in the same units.
func Recordings(ctx context.Context, models []*model.Model, set *dataset.Set) (names []string,
	posteriors [][]float64, err error) {
	history := 0
	for _, m := range models {
		history = max(history, m.Depth())
		same := func(a, b margin.Variable) bool { return a.Name == b.Name && a.Exogenous == b.Exogenous }
		if !slices.EqualFunc(m.Variables, models[0].Variables, same) ||
			!slices.Equal(m.Data.Prepare, models[0].Data.Prepare) {
			return nil, nil, errors.New(
				"the models differ in their columns or in how the data were prepared, so their likelihoods cannot be compared")
		}
	}
	recordings, _ := set.Groups(dataset.Recording) // every sequence has this tag
	byRecording := make([][]Evidence, len(recordings))
	for _, m := range models {
		evidence, err := Weigh(ctx, m, set, history)
		if err != nil {
			return nil, nil, err
		}
		for k, e := range evidence {
			byRecording[k] = append(byRecording[k], e)
		}
	}
	for k, g := range recordings {
		names = append(names, g.Value)
		posteriors = append(posteriors, Posterior(byRecording[k]))
	}
	return names, posteriors, nil
}

// Moments returns the mean and the deviation of each variable.
func Moments(set *dataset.Set) (features []float64) {
	for _, column := range set.Columns {
		mean, deviation := 0.0, 0.0
		if x := num.Observed(column); len(x) > 0 {
			mean, deviation = num.MeanDeviation(x)
		}
		features = append(features, mean, deviation)
	}
	return features
}

// Neighbours returns the vote of each known recording: a third for each of the
// three nearest, with a trace more for the nearer, which breaks ties.
func Neighbours(known [][]float64, features []float64) []float64 {
	order := num.Indices(len(known))
	votes := make([]float64, len(known))
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(floats.Distance(known[a], features, 2), floats.Distance(known[b], features, 2))
	})
	for rank, k := range order[:min(3, len(order))] {
		votes[k] = 1.0/3 + 1e-9*float64(1-rank)
	}
	return votes
}
