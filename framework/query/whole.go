package query

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/parallel"
)

// wholePaths are enough where nothing but the wholes is sampled.
const wholePaths = 2000

// Whole is the distribution of a series over all the steps of a forecast, which those of single steps do not give.
type Whole struct{ Total, Peak, Low Summary }

// wholes summarises the paths of the variables in some order, and then those of the sum of all that are not exogenous.
func wholes(m *model.Model, paths [][]float64, order []int, samples int, levels []float64) []Whole {
	series := make([][]float64, len(order), len(order)+1)
	sum := make([]float64, len(paths[0]))
	for k, j := range order {
		series[k] = paths[j]
		if !m.Variables[j].Exogenous {
			floats.Add(sum, paths[j])
		}
	}
	series = append(series, sum)
	all := make([]Whole, len(series))
	parallel.Each(len(series), func(k int) { all[k] = newWhole(series[k], samples, levels) })
	return all
}

func newWhole(paths []float64, samples int, levels []float64) Whole {
	totals := make([]float64, samples)
	peaks, lows := slices.Clone(paths[:samples]), slices.Clone(paths[:samples])
	for step := range slices.Chunk(paths, samples) {
		for path, x := range step {
			totals[path] += x
			peaks[path] = max(peaks[path], x)
			lows[path] = min(lows[path], x)
		}
	}
	return Whole{scenario.Summarize(totals, levels), scenario.Summarize(peaks, levels), scenario.Summarize(lows, levels)}
}
