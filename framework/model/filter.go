package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// NoFilter is the name that asks for no filter.
const NoFilter = "none"

// Filter is a fitted filter. At horizon h it runs separately over every h-th
// row, so that it never sees a newer one.
type Filter struct {
	Name    string     `json:"name"`
	Version string     `json:"version"`
	Params  sdk.Params `json:"params"`
	// Variables are those that it applies to. It would destroy a point mass.
	Variables []int `json:"variables"`

	family sdk.Filter
	start  []float64
}

func fitFilter(c registry.Chosen[sdk.Filter], set *dataset.Set, variables []int, horizon int) (f *Filter, err error) {
	info := c.Family.Info()
	f = &Filter{Name: info.Name, Version: info.Version, Variables: variables, family: c.Family}
	var sequences [][][]float64
	for _, q := range set.Sequences {
		rows := num.Rows(num.Pick(set.Columns, variables), q.Start, q.End)
		for phase := range min(horizon, q.End-q.Start) {
			sequences = append(sequences, num.Thin(rows, phase, horizon))
		}
	}
	if f.Params, err = c.Family.Fit(c.Options, sequences); err != nil {
		return nil, f.wrap(err)
	}
	if !finite(f.Params) {
		return nil, f.wrap(errors.New("the fit is not finite; rescale the data or give it more rows"))
	}
	return f, f.prepare()
}

func (f *Filter) prepare() (err error) {
	f.start, err = f.family.Start(f.Params)
	return f.wrap(err)
}

func (f *Filter) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the filter %q: %w", f.Name, err)
}

// run advances the states over x, and returns the run. With a residual it
// writes x instead.
func (f *Filter) run(states, x, residual [][]float64) (*sdk.Run, error) {
	rows := len(x[0])
	r := &sdk.Run{
		States: states, X: num.Pick(x, f.Variables), Mean: num.Columns(len(f.Variables), rows),
		Scale: num.Columns(len(f.Variables), rows),
	}
	if residual != nil {
		r.Residual = num.Pick(residual, f.Variables)
	}
	err := f.family.Advance(f.Params, r)
	rotate(states, rows)
	return r, f.wrap(err)
}

// residuals returns x with its filtered columns standardised by r.
func (f *Filter) residuals(r *sdk.Run, x [][]float64) [][]float64 {
	residual := slices.Clone(x)
	for k, j := range f.Variables {
		residual[j] = floats.SubTo(make([]float64, len(x[j])), x[j], r.Mean[k])
		floats.Div(residual[j], r.Scale[k])
	}
	return residual
}

// jacobian turns the log densities of the residuals into those of x.
func (f *Filter) jacobian(r *sdk.Run, x, logDensity [][]float64) {
	for k, j := range f.Variables {
		for i, value := range x[j] {
			if !math.IsNaN(value) {
				logDensity[j][i] -= fastmath.Log(r.Scale[k][i])
			}
		}
	}
}

// sweep runs the filter over each sequence from its start.
func (f *Filter) sweep(set *dataset.Set, horizon int) (*sdk.Run, error) {
	all := &sdk.Run{Mean: make([][]float64, len(f.Variables)), Scale: make([][]float64, len(f.Variables))}
	for _, q := range set.Sequences {
		r, err := f.run(repeat(f.start, horizon), num.Rows(set.Columns, q.Start, q.End), nil)
		if err != nil || len(set.Sequences) == 1 {
			return r, err
		}
		for k := range f.Variables {
			all.Mean[k] = append(all.Mean[k], r.Mean[k]...)
			all.Scale[k] = append(all.Scale[k], r.Scale[k]...)
		}
	}
	return all, nil
}

// repeat returns n copies of a state.
func repeat(state []float64, n int) [][]float64 {
	return num.Clone(slices.Repeat([][]float64{state}, n))
}

// rotate brings the state of the next row to the front, after some rows.
func rotate(states [][]float64, rows int) {
	if k := rows % len(states); k > 0 {
		copy(states, slices.Concat(states[k:], states[:k]))
	}
}
