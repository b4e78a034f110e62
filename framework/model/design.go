package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// leastRows is the fewest transitions that anything can be learned from.
const leastRows = 3

// table is a design, with the margins that it was made by.
type table struct {
	*margins
	design *sdk.Design
	// whole holds the scores of the design's variables in all rows, with their gaps
	// filled, and wholeTies their ties.
	whole     [][]float64
	wholeTies []sdk.Ties
}

// design returns the table that the plan's process learns from.
func (t *Trainer) design(ctx context.Context, p *plan) (*table, error) {
	if columns := len(t.set.Names) * (1 + len(p.lags)); columns > maxDesignColumns {
		return nil, fmt.Errorf("%d variables in %d slices are more than the limit of %d columns; use fewer variables or lags",
			len(t.set.Names), 1+len(p.lags), maxDesignColumns)
	}
	if _, rows := transitions(t.set.Sequences, depth(p.lags)); rows < leastRows {
		return nil, fmt.Errorf("only %d of the %d training rows, in %d sequences, have the %d earlier rows that the "+
			"lags need; give longer sequences or a shorter lag", rows, t.set.Rows(), len(t.set.Sequences), depth(p.lags))
	}
	t, err := t.ruled(p)
	if err != nil {
		return nil, err
	}
	key := []any{
		p.Season, p.Filters, p.MinLag, p.Marginals, p.NoPointMasses, p.Bounds, p.Exogenous, p.Plain, p.Seed,
	}
	m, err := shared(t, func() (*margins, error) { return t.fitMargins(ctx, p) }, "margins", key)
	if err != nil {
		return nil, err
	}
	return shared(t, func() (*table, error) { return t.layOut(ctx, p, m), ctx.Err() }, "design", key, p.lags, p.Reach)
}

func (t *Trainer) layOut(ctx context.Context, p *plan, m *margins) *table {
	free, sequences := freeVariables(m.variables), t.set.Sequences
	spans, _ := transitions(sequences, depth(p.lags))
	out := &table{margins: m, whole: num.Pick(m.z, free), wholeTies: num.Pick(m.ties, free)}
	d := &sdk.Design{
		Names: num.Pick(t.set.Names, free), Lags: p.lags, Reach: p.Reach, Unbroken: true, MinLag: p.MinLag,
		Plain: p.Plain, Seed: p.Seed,
		Steps: dataset.Gather(t.steps(), spans), Cycles: t.set.Cycles(), Recordings: recordingsOf(sequences, depth(p.lags)),
	}
	for k, j := range free {
		ties := m.ties[j]
		if ties.Shift != nil {
			ties.Shift = dataset.Gather(ties.Shift, spans)
		}
		d.Ties = append(d.Ties, ties)
		d.Filtered = append(d.Filtered, m.variables[j].Filtered)
		d.Exogenous = append(d.Exogenous, m.variables[j].Exogenous)
		d.Values = append(d.Values, dataset.Gather(m.Residual[j], spans))
		if t.gappy[j] || num.HasNaN(m.Mean[j]) {
			if d.Missing == nil {
				d.Missing = make([][]bool, len(free))
			}
			for _, value := range d.Values[k] {
				d.Missing[k] = append(d.Missing[k], math.IsNaN(value))
			}
		}
	}
	d.Shares = shares(m.variables, free)
	if d.Missing != nil {
		out.whole = complete(ctx, out.whole, sequences, p.lags, fitSeed)
		for k, column := range out.whole {
			for i, score := range column {
				column[i] = out.wholeTies[k].Snap(i, score)
			}
		}
	}
	d.Columns, d.Starts = lagged(out.whole, sequences, p.lags)
	out.design = d
	return out
}

// shares returns the design's, if a derived variable is what the others leave of a constant.
func shares(variables []margin.Variable, free []int) []float64 {
	for _, v := range variables {
		if v.Derived == nil || v.Derived.Held() || floats.Max(v.Derived.Weights) >= 0 {
			continue
		}
		all := make([]float64, len(variables))
		for k, j := range v.Derived.Sources {
			all[j] = -v.Derived.Weights[k] * variables[j].Deviation
		}
		return num.Pick(all, free)
	}
	return nil
}

// recordingsOf numbers the recording of each sequence that is longer than depth.
func recordingsOf(sequences []dataset.Sequence, depth int) (recordings []int) {
	numbers := map[string]int{}
	for _, q := range sequences {
		if q.Start+depth >= q.End {
			continue
		}
		if _, seen := numbers[q.Name]; !seen {
			numbers[q.Name] = len(numbers)
		}
		recordings = append(recordings, numbers[q.Name])
	}
	return recordings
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
func (t *table) initialDesign(sequences []dataset.Sequence) (*sdk.Design, string) {
	if len(sequences) < max(100, 2*len(t.whole)) {
		return t.design.Current(), "all slices"
	}
	firsts := make([]int, len(sequences))
	for k, q := range sequences {
		firsts[k] = q.Start
	}
	first := t.design.With(num.PickRows(t.whole, firsts), []int{0})
	first.Ties = pickTies(t.wholeTies, firsts)
	first.Lags, first.Initial = nil, true
	return first, "first slices"
}

// pickTies returns the ties of the listed rows.
func pickTies(ties []sdk.Ties, rows []int) []sdk.Ties {
	picked := slices.Clone(ties)
	for j, t := range ties {
		if t.Shift != nil {
			picked[j].Shift = num.Pick(t.Shift, rows)
		}
		if t.Cells != nil {
			picked[j].Cells = num.Pick(t.Cells, rows)
		}
	}
	return picked
}
