package scenario

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Summary is the distribution of one cell.
type Summary struct {
	Mean float64
	// Error is the Monte Carlo standard error of Mean, and 0 if it is exact.
	Error     float64
	Quantiles []float64
}

// Summarize describes draws that come in Batches. It reorders them.
func Summarize(draws, levels []float64) Summary {
	n := len(draws)
	s := Summary{Mean: stat.Mean(draws, nil)}
	s.Error = BatchError(n, func(from, to int) float64 { return stat.Mean(draws[from:to], nil) })
	if !slices.ContainsFunc(draws, func(x float64) bool { return x != draws[0] }) {
		s.Mean, s.Error = draws[0], 0
	}
	for _, level := range levels {
		s.Quantiles = append(s.Quantiles, num.Ranked(draws, max(int(math.Ceil(level*float64(n)))-1, 0)))
	}
	return s
}

// BatchError returns the standard error of a statistic of n paths, from its
// value on each batch of them.
func BatchError(n int, statistic func(from, to int) float64) float64 {
	values := make([]float64, Batches)
	for b := range values {
		values[b] = statistic(b*n/Batches, (b+1)*n/Batches)
	}
	return stat.StdDev(values, nil) / math.Sqrt(Batches)
}

// gaussianCells summarises cells whose normal scores are normal. It inverts each
// variable's marginal in few calls, at the quantiles and on a grid for the mean.
type gaussianCells struct {
	levels []float64
	cells  []gaussianCell
}

type gaussianCell struct {
	mean, deviation float64
	summary         *Summary
}

func (g gaussianCells) resolve(v *margin.Variable) error {
	const nodes, reach = 97, 6.0
	var offsets []float64
	weights := make([]float64, nodes)
	for k := range weights {
		offsets = append(offsets, reach*(2*float64(k)/(nodes-1)-1))
		weights[k] = math.Exp(num.LogNormal(offsets[k]))
	}
	for _, level := range g.levels {
		offsets = append(offsets, num.Quantile(level))
	}
	for cells := range slices.Chunk(g.cells, 1024) {
		z := make([]float64, 0, len(cells)*len(offsets))
		for _, c := range cells {
			for _, offset := range offsets {
				z = append(z, c.mean+c.deviation*offset)
			}
		}
		x := make([]float64, len(z))
		if err := v.Invert(z, x); err != nil {
			return err
		}
		for k, c := range cells {
			own := x[k*len(offsets) : (k+1)*len(offsets)]
			*c.summary = Summary{Mean: stat.Mean(own[:nodes], weights), Quantiles: slices.Clone(own[nodes:])}
		}
	}
	return nil
}

// ResolveNormal fills the summary that find returns, if any, for each unknown cell.
func ResolveNormal(m *model.Model, post *kalman.Posterior, levels []float64, find func(kalman.Cell) *Summary) error {
	all := slices.Repeat([]gaussianCells{{levels: levels}}, len(m.Variables))
	post.Marginals(func(c kalman.Cell, mean, deviation float64) {
		if s := find(c); s != nil {
			all[c.Variable].cells = append(all[c.Variable].cells, gaussianCell{mean, deviation, s})
		}
	})
	return parallel.For(len(all), func(j int) error { return all[j].resolve(&m.Variables[j]) })
}
