package risk

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
)

// draws are the losses of a book on sample paths.
type draws struct {
	model *model.Model
	// weights and parts, the losses on each path, are by asset.
	weights []float64
	parts   [][]float64
	// losses are the book's. sorted holds them ascending, and order their paths.
	losses, sorted []float64
	order          []int
}

func newDraws(m *model.Model, weights []float64, parts [][]float64) draws {
	n := len(parts[0])
	d := draws{model: m, weights: weights, parts: parts, losses: make([]float64, n), order: make([]int, n)}
	for _, part := range parts {
		floats.Add(d.losses, part)
	}
	d.sorted = slices.Clone(d.losses)
	floats.Argsort(d.sorted, d.order)
	return d
}

func (d draws) figures(level float64) Figures {
	n := len(d.losses)
	f := Figures{Level: level}
	f.VaR, f.ES = tail{d.sorted, n}.at(level)
	f.VaRError = scenario.BatchError(n, func(from, to int) float64 {
		valueAtRisk, _ := newTail(d.losses[from:to], level).at(level)
		return valueAtRisk
	})
	f.ESError = scenario.BatchError(n, func(from, to int) float64 {
		_, shortfall := newTail(d.losses[from:to], level).at(level)
		return shortfall
	})

	beyond := tailCount(n, level)
	from, to := n-beyond-beyond/2, n-beyond/2
	// The paths near the VaR do not average to it exactly. What they miss is shared by weight.
	missed := (f.VaR - stat.Mean(d.sorted[from:to], nil)) / cmp.Or(floats.Norm(d.weights, 1), 1)
	for _, name := range d.model.Columns {
		j := d.model.Index(name)
		f.Contributions = append(f.Contributions, Contribution{
			Name: name, Weight: d.weights[j],
			VaR: stat.Mean(num.Pick(d.parts[j], d.order[from:to]), nil) + missed*math.Abs(d.weights[j]),
			ES:  stat.Mean(num.Pick(d.parts[j], d.order[n-beyond:]), nil),
		})
	}
	return f
}
