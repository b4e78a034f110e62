package chain

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Chain is a model's filters in order, possibly none. Each sees the residuals of
// the one before, so together they predict the mean m₁ + s₁·m₂ and the scale s₁·s₂.
// A state of the chain is theirs, end to end.
type Chain struct {
	Filters   []*Filter
	Exogenous []int
	// Supports holds what each variable can hold.
	Supports []sdk.Support
	Context  Context
}

// Prediction is what a chain makes of some rows. A variable that it does not
// filter has no mean or scale, and its values as residuals.
type Prediction struct{ Values, Mean, Scale, Residual [][]float64 }

// Unfiltered is the prediction of a chain without filters.
func Unfiltered(x [][]float64) Prediction {
	return Prediction{x, make([][]float64, len(x)), make([][]float64, len(x)), slices.Clone(x)}
}

// From returns the prediction of the rows from first on.
func (p Prediction) From(first int) Prediction {
	cut := func(columns [][]float64) [][]float64 {
		columns = slices.Clone(columns)
		for j, column := range columns {
			if column != nil {
				columns[j] = column[first:]
			}
		}
		return columns
	}
	return Prediction{cut(p.Values), cut(p.Mean), cut(p.Scale), cut(p.Residual)}
}

// then adds a later filter's run over the residuals.
func (p Prediction) then(variables []int, r *sdk.Run) {
	for k, j := range variables {
		mean, scale := r.Mean[k], r.Scale[k]
		p.Residual[j] = floats.SubTo(make([]float64, len(mean)), p.Residual[j], mean)
		floats.Div(p.Residual[j], scale)
		if p.Mean[j] != nil {
			floats.Mul(mean, p.Scale[j])
			floats.Add(mean, p.Mean[j])
			floats.Mul(scale, p.Scale[j])
		}
		p.Mean[j], p.Scale[j] = mean, scale
	}
}

// Start returns the state before the first row.
func (c Chain) Start() (state []float64) {
	for _, f := range c.Filters {
		state = append(state, f.start...)
	}
	return state
}

// own returns filter k's part of each state.
func (c Chain) own(k int, states [][]float64) [][]float64 {
	first := 0
	for _, f := range c.Filters[:k] {
		first += len(f.start)
	}
	return num.Rows(states, first, first+len(c.Filters[k].start))
}

// Predict advances the states over x.
func (c Chain) Predict(states, x [][]float64, steps []float64) (Prediction, error) {
	p := Unfiltered(x)
	for k, f := range c.Filters {
		r := &sdk.Run{States: c.own(k, states), X: p.Residual, Values: x, Known: c.Known(p.Residual, steps)}
		if err := f.advance(r); err != nil {
			return p, err
		}
		p.then(f.Variables, r)
	}
	Rotate(states, len(steps))
	return p, nil
}

// Generate is the inverse of Predict: it turns residuals into values, in place,
// with spare as room.
func (c Chain) Generate(states, x, spare [][]float64, steps []float64) error {
	block := len(steps)
	if slices.ContainsFunc(c.Filters, (*Filter).readsValues) { // it waits for all the others in each row
		block = len(states)
	}
	for start := 0; start < len(steps); start += block {
		end := min(start+block, len(steps))
		if err := c.generate(states, num.Rows(x, start, end), num.Rows(spare, start, end), steps[start:end]); err != nil {
			return err
		}
	}
	return nil
}

func (c Chain) generate(states, x, spare [][]float64, steps []float64) error {
	for k, f := range slices.Backward(c.Filters) {
		r := &sdk.Run{States: c.own(k, states), X: x, Residual: spare, Known: c.Known(x, steps)}
		r.Supports = num.Pick(c.Supports, f.Variables)
		for i, j := range f.Variables {
			copy(spare[j], x[j])
			if (Chain{Filters: c.Filters[:k]}).Takes(j) {
				r.Supports[i] = sdk.Support{} // it draws an earlier filter's residual
			}
		}
		if err := f.advance(r); err != nil {
			return err
		}
	}
	for k, f := range c.Filters {
		if !f.readsValues() {
			continue
		}
		if err := f.advance(&sdk.Run{States: c.own(k, states), X: x, Values: x, Known: c.Known(x, steps)}); err != nil {
			return err
		}
	}
	Rotate(states, len(steps))
	return nil
}

// Takes reports whether any filter applies to variable j.
func (c Chain) Takes(j int) bool {
	return slices.ContainsFunc(c.Filters, func(f *Filter) bool {
		_, found := slices.BinarySearch(f.Variables, j)
		return found
	})
}

// Sweep runs the chain over each sequence of x from its start.
func (c Chain) Sweep(x [][]float64, steps []float64, sequences []dataset.Sequence, minLag int) (Prediction, error) {
	p := Unfiltered(x)
	for _, f := range c.Filters {
		if err := c.SweepFilter(f, p, steps, sequences, minLag); err != nil {
			return p, err
		}
	}
	return p, nil
}

// SweepFilter adds one filter to p.
func (c Chain) SweepFilter(f *Filter, p Prediction, steps []float64, sequences []dataset.Sequence, minLag int) error {
	all := &sdk.Run{Mean: num.Columns(len(f.Variables), len(steps)), Scale: num.Columns(len(f.Variables), len(steps))}
	err := parallel.For(len(sequences), func(k int) error {
		start, end := sequences[k].Start, sequences[k].End
		x := num.Rows(p.Residual, start, end)
		known := c.In(sequences[k].Name, x, steps[start:end]).Known(x, steps[start:end])
		return f.wrap(f.family.Advance(f.Params, &sdk.Run{
			States: num.Copies(f.start, minLag), X: num.Pick(x, f.Variables), Known: known,
			Values: num.Rows(num.Pick(p.Values, f.Variables), start, end),
			Mean:   num.Rows(all.Mean, start, end), Scale: num.Rows(all.Scale, start, end),
		}))
	})
	p.then(f.Variables, all)
	return err
}

// Rotate brings the state of the next row to the front, after some rows.
func Rotate(states [][]float64, rows int) {
	if k := rows % max(len(states), 1); k > 0 {
		copy(states, slices.Concat(states[k:], states[:k]))
	}
}
