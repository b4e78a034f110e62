package confound

import (
	"slices"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Adjusted is a design without its confounds.
type Adjusted struct {
	// Design has the shared confounds partialled out of every column. After the
	// usual columns come those of Past. It is Raw if nothing was found.
	*sdk.Design
	Raw *sdk.Design
	// Past holds, by child, the columns that every set of its parents is given: the
	// best predictor from its longer past, if that pays.
	Past [][]int
	// Found names what was taken out.
	Found []string
	// Params counts the parameters that the shared confounds took from each column.
	Params int

	timeline
	removers  []func(x []float64)
	residuals []residual
}

type residual struct {
	values     []float64
	regressors []int
}

// None returns the design as it is.
func None(d *sdk.Design) *Adjusted {
	variables := len(d.Names)
	return &Adjusted{
		Design: d, Raw: d, Past: make([][]int, variables), timeline: newTimeline(d), residuals: make([]residual, variables),
	}
}

// Given returns the child's parents followed by its Past.
func (a *Adjusted) Given(child int, parents []int) []int {
	return slices.Concat(parents, a.Past[child])
}

// Residual returns what the parents and its Past leave of the child, with mean 0.
// It holds until the next call for that child. Calls for different children may be
// concurrent.
func (a *Adjusted) Residual(child int, parents []int) []float64 {
	r, regressors := &a.residuals[child], a.Given(child, parents)
	if r.values != nil && slices.Equal(r.regressors, regressors) {
		return r.values
	}
	if r.values == nil {
		r.values = make([]float64, a.Rows())
	}
	r.regressors = regressors
	linear.Subtract(r.values, a.Columns, linear.Regress(a.Covariances(), child, regressors))
	return r.values
}

// Head returns the first rows of a series of Whole at a lag, without the shared confounds.
func (a *Adjusted) Head(series func(rows int) []float64, lag, rows int) []float64 {
	needed := rows
	if a.rows != nil || a.removers != nil {
		needed = a.Whole.Rows()
	}
	x := a.Earlier(series(needed), lag)
	if a.removers != nil {
		x = slices.Clone(x)
		a.Remove(x)
	}
	return x[:rows]
}

// Remove takes the shared confounds out of a column, in place.
func (a *Adjusted) Remove(x []float64) {
	for _, remove := range a.removers {
		remove(x)
	}
}

// replace makes the columns those of the adjusted design.
func (a *Adjusted) replace(columns [][]float64) {
	a.Design = a.Raw.With(columns, a.Raw.Starts)
	a.Validation = a.Raw.Validation
	clear(a.residuals)
}

// FindShared partials out the confounds that are the same series for all variables, as far as the residuals of a graph
// show them. The graph holds each child's parents.
func (a *Adjusted) FindShared(graph [][]int) {
	t := &trial{Adjusted: a, probes: make([][]float64, len(graph)), lasting: make([][]float64, len(graph))}
	parallel.Each(len(graph), func(child int) {
		if a.Exogenous[child] {
			return
		}
		t.probes[child] = a.Residual(child, graph[child])
		if lasts(a.Columns[child], len(graph)) {
			t.lasting[child] = a.Columns[child]
		}
	})
	absent := func(x []float64) bool { return x == nil }
	t.probes = slices.DeleteFunc(t.probes, absent)
	t.lasting = slices.DeleteFunc(t.lasting, absent)
	t.offerAll()
	if len(a.removers) > 0 {
		a.applyRemovers()
	}
}

// Shrink takes from every column a share of each of some orthonormal series. It forgets the Past.
func (a *Adjusted) Shrink(series [][]float64, shares []float64) {
	a.removers = append(a.removers, func(x []float64) {
		for k, along := range num.Cross(nil, series, [][]float64{x}) {
			num.AddScaled(x, -shares[k]*along, series[k])
		}
	})
	a.Params += len(series)
	a.Found = slices.DeleteFunc(a.Found, func(name string) bool { return name == ownPast })
	clear(a.Past)
	a.applyRemovers()
}

func (a *Adjusted) applyRemovers() {
	columns := num.Clone(a.Raw.Columns)
	parallel.Each(len(columns), func(c int) {
		a.Remove(columns[c])
		// What the confounds determine, such as a stimulus at the same time in every
		// trial, must not come back as rounding error.
		if num.Dot(columns[c], columns[c]) < 1e-9*num.Dot(a.Raw.Columns[c], a.Raw.Columns[c]) {
			clear(columns[c])
		}
	})
	a.replace(columns)
}
