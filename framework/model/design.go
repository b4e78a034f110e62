package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// leastRows is the fewest transitions that anything can be learned from.
const leastRows = 3

// design returns the plan's design, and its margins with their gaps filled.
func (t *Trainer) design(ctx context.Context, p *plan) (*sdk.Design, *margins, error) {
	if columns := len(t.set.Names) * (1 + len(p.lags)); columns > MaxDesignColumns {
		return nil, nil,
			fmt.Errorf("%d variables in %d slices are more than the limit of %d columns; use fewer variables or lags",
				len(t.set.Names), 1+len(p.lags), MaxDesignColumns)
	}
	if _, rows := transitions(t.set.Sequences, depth(p.lags)); rows < leastRows {
		return nil, nil, fmt.Errorf("only %d of the %d training rows, in %d sequences, have the %d earlier rows that the "+
			"lags need; give longer sequences or a shorter lag",
			rows, t.set.Rows(), len(t.set.Sequences), depth(p.lags))
	}
	key := []any{p.Filter, p.Horizon, p.Marginals, p.NoPointMasses, p.Exogenous}
	m, err := shared(t, func() (*margins, error) { return t.fitMargins(ctx, p) }, "margins", key)
	if err != nil {
		return nil, nil, err
	}
	type result struct {
		design  *sdk.Design
		margins margins
	}
	r, err := shared(t, func() (result, error) {
		whole := *m
		if slices.ContainsFunc(m.z, num.HasNaN) {
			whole.z = complete(ctx, m.z, t.set.Sequences, p.lags, p.Seed)
			for j, column := range whole.z {
				for i, score := range column {
					column[i] = m.variables[j].scores.Snap(score)
				}
			}
		}
		d := &sdk.Design{
			Names: t.set.Names, Lags: p.lags, Unbroken: true, Horizon: p.Horizon, Masses: masses(m.variables), Seed: p.Seed,
		}
		for _, v := range m.variables {
			d.Exogenous = append(d.Exogenous, v.Exogenous)
		}
		d.Columns, d.Starts = lagged(whole.z, t.set.Sequences, p.lags)
		return result{d, whole}, ctx.Err()
	}, "design", key, p.lags, p.Seed)
	return r.design, &r.margins, err
}

// transitions returns the rows that have depth rows before them.
func transitions(sequences []dataset.Sequence, depth int) (spans []dataset.Span, rows int) {
	for _, q := range sequences {
		if q.Start+depth < q.End {
			spans = append(spans, dataset.Span{Start: q.Start + depth, End: q.End})
			rows = rows + q.End - q.Start - depth
		}
	}
	return spans, rows
}

// lagged returns the Columns and Starts of a design. One sequence is not copied.
func lagged(z [][]float64, sequences []dataset.Sequence, lags []int) (columns [][]float64, starts []int) {
	spans, _ := transitions(sequences, depth(lags))
	row := 0
	for _, span := range spans {
		starts, row = append(starts, row), row+span.End-span.Start
	}
	for _, lag := range slices.Concat([]int{0}, lags) {
		shifted := make([]dataset.Span, len(spans))
		for k, span := range spans {
			shifted[k] = dataset.Span{Start: span.Start - lag, End: span.End - lag}
		}
		for _, column := range z {
			columns = append(columns, dataset.Gather(column, shifted))
		}
	}
	return columns, starts
}

// initialDesign returns the first slices if there are enough sequences to learn
// G0 from them, and otherwise all slices, which stationarity allows.
func initialDesign(d *sdk.Design, z [][]float64, sequences []dataset.Sequence) (*sdk.Design, string) {
	if len(sequences) < max(100, 2*len(z)) {
		return d.Current(), "all slices"
	}
	firsts := make([]int, len(sequences))
	for k, q := range sequences {
		firsts[k] = q.Start
	}
	first := d.With(num.PickRows(z, firsts), []int{0})
	first.Lags, first.Initial = nil, true
	return first, "first slices"
}

// complete returns z with its gaps drawn from a Gaussian autoregression, fitted
// by stochastic EM. Every set of parents is then scored on the same rows.
func complete(ctx context.Context, z [][]float64, sequences []dataset.Sequence, lags []int, seed uint64) [][]float64 {
	whole, worst := num.Clone(z), 0.0
	random, modelled := num.Random(seed, 0), make([]bool, len(z))
	for _, column := range whole {
		worst = max(worst, 1-float64(len(num.Observed(column)))/float64(len(column)))
		for i, score := range column {
			if math.IsNaN(score) {
				column[i] = random.NormFloat64()
			}
		}
	}
	for round := 0; round < 3+int(20*worst) && ctx.Err() == nil; round++ {
		columns, _ := lagged(whole, sequences, lags)
		m := num.NewMoments(columns)
		p := kalman.Process{
			Initial: sdk.Shrunk(m, len(z), modelled), Transition: sdk.Shrunk(m, len(columns), modelled), Lags: lags,
		}
		parallel.Each(len(sequences), func(k int) {
			q := sequences[k]
			p.Condition(kalman.Evidence{Z: num.Rows(z, q.Start, q.End)}).Draw(num.Rows(whole, q.Start, q.End),
				num.Random(seed+uint64(round)+1, k))
		})
	}
	return whole
}
