package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// Induced takes out of each series its mean at each moment of a trial, which would
// join all series that respond to the stimulus. A trial starts at an event or, if the
// set has none, with a recording. It returns nil if no series has such a response.
// The rest has fewer degrees of freedom than rows, by the ratio inflation.
func Induced(set *dataset.Set) (rest *dataset.Set, inflation float64) {
	moments := trialMoments(set)
	if len(moments) == 0 {
		return nil, 1
	}
	threshold := -num.Quantile(0.01 / float64(len(set.Columns)))
	if !slices.ContainsFunc(set.Columns, func(x []float64) bool { return locking(x, set, moments) > threshold }) {
		return nil, 1
	}
	columns := make([][]float64, len(set.Columns))
	for j, column := range set.Columns {
		columns[j] = aboutMeans(column, set)
		for _, rows := range moments {
			seen := num.Observed(num.Pick(columns[j], rows))
			if k := float64(len(seen)); k > 1 {
				mean, keep := stat.Mean(seen, nil), math.Sqrt(k/(k-1))
				for _, row := range rows {
					columns[j][row] = keep * (columns[j][row] - mean)
				}
			}
		}
	}
	rest = dataset.New(set.Names, columns)
	rest.Sequences = set.Sequences
	return rest, float64(set.Rows()) / float64(set.Rows()-len(moments))
}

// trialMoments lists the rows at each distance from the start of a kind of trial,
// where there are several.
func trialMoments(set *dataset.Set) [][]int {
	type moment struct {
		label string
		since int
	}
	index := map[moment]int{}
	var moments [][]int
	events := set.Events
	for _, q := range set.Sequences {
		now, inTrial := moment{since: q.Offset}, len(set.Events) == 0
		for row := q.Start; row < q.End; row++ {
			for ; len(events) > 0 && events[0].Row <= row; events = events[1:] {
				now, inTrial = moment{label: events[0].Label}, true
			}
			if !inTrial {
				continue
			}
			if _, seen := index[now]; !seen {
				index[now] = len(moments)
				moments = append(moments, nil)
			}
			moments[index[now]] = append(moments[index[now]], row)
			now.since++
		}
	}
	return slices.DeleteFunc(moments, func(rows []int) bool { return len(rows) < 2 })
}

// aboutMeans returns the column with each sequence about its own mean.
func aboutMeans(column []float64, set *dataset.Set) []float64 {
	x := slices.Clone(column)
	for _, q := range set.Sequences {
		mean := stat.Mean(num.Observed(x[q.Start:q.End]), nil)
		for row := q.Start; row < q.End; row++ {
			x[row] -= mean
		}
	}
	return x
}

// locking is standard normal for a series that is not locked to the trials. It is the sum of
// the whitened series' products between trials at equal moments, over its standard error.
func locking(column []float64, set *dataset.Set, moments [][]int) float64 {
	x := aboutMeans(column, set)
	for row, value := range x {
		if math.IsNaN(value) {
			x[row] = 0
		}
	}
	var pieces [][]float64
	for _, q := range set.Sequences {
		pieces = append(pieces, x[q.Start:q.End])
	}
	whiten(pieces, mostOrder)
	var products, variance float64
	for _, rows := range moments {
		var sum, squares, fourths float64
		for _, row := range rows {
			square := x[row] * x[row]
			sum += x[row]
			squares += square
			fourths += square * square
		}
		products += sum*sum - squares
		variance += 2 * (squares*squares - fourths)
	}
	return products / math.Sqrt(variance)
}
