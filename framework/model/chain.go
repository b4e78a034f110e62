package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// chain is a model's filters in order, possibly none. Each sees the residuals of
// the one before, so together they predict the mean m₁ + s₁·m₂ and the scale s₁·s₂.
// A state of the chain is theirs, end to end.
type chain struct {
	filters   []*Filter
	exogenous []int
	// supports holds what each variable can hold.
	supports []sdk.Support
}

func newChain(filters []*Filter, variables []Variable) chain {
	c := chain{filters: filters, supports: make([]sdk.Support, len(variables))}
	for j, v := range variables {
		c.supports[j] = v.Support
		if v.Exogenous && v.Derived == nil {
			c.exogenous = append(c.exogenous, j)
		}
	}
	return c
}

// prediction is what a chain makes of some rows. A variable that it does not
// filter has no mean or scale, and its values as residuals.
type prediction struct{ mean, scale, residual [][]float64 }

func unfiltered(x [][]float64) prediction {
	return prediction{make([][]float64, len(x)), make([][]float64, len(x)), slices.Clone(x)}
}

// then adds a later filter's run over the residuals.
func (p prediction) then(variables []int, r *sdk.Run) {
	for k, j := range variables {
		mean, scale := r.Mean[k], r.Scale[k]
		p.residual[j] = floats.SubTo(make([]float64, len(mean)), p.residual[j], mean)
		floats.Div(p.residual[j], scale)
		if p.mean[j] != nil {
			floats.Mul(mean, p.scale[j])
			floats.Add(mean, p.mean[j])
			floats.Mul(scale, p.scale[j])
		}
		p.mean[j], p.scale[j] = mean, scale
	}
}

func (c chain) start() (state []float64) {
	for _, f := range c.filters {
		state = append(state, f.start...)
	}
	return state
}

// own returns filter k's part of each state.
func (c chain) own(k int, states [][]float64) [][]float64 {
	first := 0
	for _, f := range c.filters[:k] {
		first += len(f.start)
	}
	return num.Rows(states, first, first+len(c.filters[k].start))
}

// predict advances the states over x.
func (c chain) predict(states, x [][]float64, steps []float64) (prediction, error) {
	p := unfiltered(x)
	for k, f := range c.filters {
		r := &sdk.Run{States: c.own(k, states), X: p.residual, Known: c.known(p.residual, steps)}
		if err := f.advance(r); err != nil {
			return p, err
		}
		p.then(f.Variables, r)
	}
	rotate(states, len(steps))
	return p, nil
}

func (c chain) known(x [][]float64, steps []float64) sdk.Known {
	return sdk.Known{Steps: steps, Exogenous: num.Pick(x, c.exogenous)}
}

// generate is the inverse of predict: it turns residuals into values, in place,
// with spare as room.
func (c chain) generate(states, x, spare [][]float64, steps []float64) error {
	for k, f := range slices.Backward(c.filters) {
		r := &sdk.Run{States: c.own(k, states), X: x, Residual: spare, Known: c.known(x, steps)}
		r.Supports = num.Pick(c.supports, f.Variables)
		for i, j := range f.Variables {
			copy(spare[j], x[j])
			if (chain{filters: c.filters[:k]}).takes(j) {
				r.Supports[i] = sdk.Support{} // it draws an earlier filter's residual
			}
		}
		if err := f.advance(r); err != nil {
			return err
		}
	}
	rotate(states, len(steps))
	return nil
}

// takes reports whether any filter applies to variable j.
func (c chain) takes(j int) bool {
	return slices.ContainsFunc(c.filters, func(f *Filter) bool {
		_, found := slices.BinarySearch(f.Variables, j)
		return found
	})
}

// sweep runs the chain over each sequence of x from its start.
func (c chain) sweep(x [][]float64, steps []float64, sequences []dataset.Sequence, horizon int) (prediction, error) {
	p := unfiltered(x)
	for _, f := range c.filters {
		if err := c.sweepFilter(f, p, steps, sequences, horizon); err != nil {
			return p, err
		}
	}
	return p, nil
}

// sweepFilter adds one filter to p.
func (c chain) sweepFilter(f *Filter, p prediction, steps []float64, sequences []dataset.Sequence, horizon int) error {
	all := &sdk.Run{Mean: num.Columns(len(f.Variables), len(steps)), Scale: num.Columns(len(f.Variables), len(steps))}
	err := parallel.For(len(sequences), func(k int) error {
		start, end := sequences[k].Start, sequences[k].End
		x := num.Rows(p.residual, start, end)
		return f.wrap(f.family.Advance(f.Params, &sdk.Run{
			States: repeat(f.start, horizon), X: num.Pick(x, f.Variables), Known: c.known(x, steps[start:end]),
			Mean: num.Rows(all.Mean, start, end), Scale: num.Rows(all.Scale, start, end),
		}))
	})
	p.then(f.Variables, all)
	return err
}

// repeat returns n copies of a state.
func repeat(state []float64, n int) [][]float64 {
	return num.Clone(slices.Repeat([][]float64{state}, n))
}

// rotate brings the state of the next row to the front, after some rows.
func rotate(states [][]float64, rows int) {
	if k := rows % max(len(states), 1); k > 0 {
		copy(states, slices.Concat(states[k:], states[:k]))
	}
}
