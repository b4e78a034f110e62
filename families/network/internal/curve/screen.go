package curve

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

const (
	// material is the least gain, in nats a row, for which a model gives up being
	// linear. Normal scores bend any skewed system by less.
	material = 0.015
	// enough rows tell a material gain from chance.
	enough = 4096
)

// Screen looks for what a linear graph misses.
type Screen struct {
	*confound.Adjusted
	// Graph holds each child's parents, and Allowed says which it may have.
	Graph   [][]int
	Allowed func(child, column int) bool
	// Inflation holds, by child, the number of rows that are worth an independent one.
	Inflation []float64

	residuals [][]float64
	// crowd is the sum of the modelled variables' residual sizes.
	crowd    func() []float64
	modelled int
}

// Run returns, by child, nil unless some column acts on it more by a bend or a spread
// than linearly. It correlates every residual and its size with a few shapes of every
// column, on a sample of rows, and looks closer at the suspects.
func (s *Screen) Run() []*Child {
	s.residuals = make([][]float64, len(s.Graph))
	parallel.Each(len(s.Graph), func(child int) { s.residuals[child] = s.Residual(child, s.Graph[child]) })
	s.crowd = sync.OnceValue(s.sumSizes)
	children := make([]*Child, len(s.Graph))
	suspects := s.suspects()
	some, all := sample(s.Rows(), enough), sample(s.Rows(), s.Rows())
	parallel.Each(len(children), func(child int) {
		if len(suspects[child]) == 0 {
			return
		}
		c := s.child(child, suspects[child], some)
		curved := func(column int) bool { return s.Curved(c, child, s.Graph[child], column) }
		if !slices.ContainsFunc(suspects[child], curved) {
			return
		}
		if s.Rows() > enough {
			c = s.child(child, suspects[child], all)
		}
		children[child] = c
	})
	return children
}

// Curved reports whether a column's bends and spreads gain materially, more than chance,
// and more than the linear terms of its variable do.
func (s *Screen) Curved(c *Child, child int, parents []int, column int) bool {
	variables := len(s.Names)
	// A curve in its own past feeds back, and moves a residual's mean from 0. A filter's level would add that up.
	if column%variables == child && s.Raw.Filtered != nil && s.Raw.Filtered[child] {
		return false
	}
	share := c.Share(parents, column)
	// One curve by chance, in any child, would cost the whole model its linear form.
	luck := 1.5 * s.Inflation[child] * math.Log(float64(variables*len(s.Raw.Columns)))
	if share.Gain < max(material*float64(c.mean.Rows), share.Terms*c.price+luck) {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(parents), func(parent int) bool {
		return parent%variables == column%variables
	})
	with, _ := c.fit(append(slices.Clip(parents), column), others)
	without, _ := c.fit(others, others)
	return share.Gain > with-without
}

// sample returns a function that picks up to count of n rows, in short runs from all over.
func sample(n, count int) func(x []float64) []float64 {
	const run = 16
	if n <= count {
		return func(x []float64) []float64 { return x }
	}
	starts, step := make([]int, count/run), float64(n)/float64(count/run)
	for k := range starts {
		starts[k] = int(float64(k)*step + num.Golden(k)*(step-run))
	}
	return func(x []float64) []float64 {
		picked := make([]float64, 0, count)
		for _, start := range starts {
			picked = append(picked, x[start:start+run]...)
		}
		return picked
	}
}

// child gathers the terms of the child's parents and suspects, in the picked rows.
func (s *Screen) child(child int, suspects []int, pick func([]float64) []float64) *Child {
	target := pick(s.Columns[child])
	c := &Child{Shortlist: slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Graph[child], suspects))))}
	c.price = s.Inflation[child] * math.Log(float64(len(target))) / 2
	var means, sizes Table
	for _, control := range s.controls(child) {
		control = pick(control)
		c.meanControls = append(c.meanControls, means.Add(control)...)
		c.sizeControls = append(c.sizeControls, sizes.Add(Terms(Spread, Spreads, control)...)...)
	}
	for _, control := range s.sizeControls(child) {
		c.sizeControls = append(c.sizeControls, sizes.Add(pick(control))...)
	}
	for _, column := range c.Shortlist {
		parent := pick(s.Raw.Columns[column])
		c.linear = append(c.linear, means.Add(pick(s.Columns[column])))
		c.bends = append(c.bends, means.Add(Terms(Bend, Bends, parent)...))
		spreads := sizes.Add(Terms(Spread, Spreads, parent)...)
		switch {
		case column%len(s.Names) == child: // volatility that clusters is no edge
			c.sizeControls = append(c.sizeControls, spreads...)
			spreads = nil
		case !s.Whole.Ties[child].None(): // the mean of a count sets its scale
			spreads = nil
		}
		c.spreads = append(c.spreads, spreads)
	}
	c.mean = means.Moments(target)
	full := NewStepwise(c.mean, slices.Concat(c.meanControls, slices.Concat(c.linear...)))
	full.Select(c.bends, c.price)
	c.size = sizes.Moments(means.Sizes(full, target))
	return c
}

// controls returns the child's longer past, and the part of it that the shared
// confounds make.
func (s *Screen) controls(child int) [][]float64 {
	controls := s.Pick(s.Past[child], 0, s.Rows())
	if s.Params > 0 {
		controls = append(controls, floats.SubTo(make([]float64, s.Rows()), s.Raw.Columns[child], s.Columns[child]))
	}
	return controls
}

// sizeControls returns the recent size of the child's residual and, among enough
// variables, the size of theirs: a scale that all share is no edge either.
func (s *Screen) sizeControls(child int) (controls [][]float64) {
	const crowded = 4
	series := [][]float64{relativeSizes(s.residuals[child])}
	if crowd := s.crowd(); s.modelled >= crowded {
		others := floats.SubTo(make([]float64, len(crowd)), crowd, series[0])
		floats.Scale(1/float64(s.modelled-1), others)
		controls = append(controls, others)
		series = append(series, others)
	}
	for _, x := range series {
		x = s.Restored(x)
		controls = append(controls, s.Recent(x, 1, 4), s.Recent(x, 5, 32))
	}
	return controls
}

func (s *Screen) sumSizes() []float64 {
	sum := make([]float64, s.Rows())
	for child, residual := range s.residuals {
		if !s.Exogenous[child] {
			floats.Add(sum, relativeSizes(residual))
			s.modelled++
		}
	}
	return sum
}

// relativeSizes returns |x| over its mean.
func relativeSizes(x []float64) []float64 {
	sizes := make([]float64, len(x))
	for i, v := range x {
		sizes[i] = math.Abs(v)
	}
	floats.Scale(float64(len(x))/max(num.Sum(sizes), 1e-300), sizes)
	return sizes
}
