package orient

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Verdict says by how many nats the data prefer From → To to its reverse.
type Verdict struct {
	From, To int
	Nats     float64
}

// Witness reads a design, on the data's own scale and in normal scores.
type Witness struct {
	*confound.Adjusted
	columns sync.Map // by series, a func() []float64
}

// series is the first rows of a variable at a lag, in its own values or in normal scores.
type series struct {
	variable, lag, rows int
	values              bool
}

// New returns the witness of a design.
func New(a *confound.Adjusted) *Witness { return &Witness{Adjusted: a} }

// Hear returns the verdicts on the graph's edges within a slice. It first tries a few
// edges on a few rows, and stops there if they are all Gaussian. inflation gives the
// number of a child's rows that are worth an independent one.
func (w *Witness) Hear(graph [][]int, inflation func(child int) float64) []Verdict {
	const fewEdges, fewRows, manyRows, manyCells, depth = 8, 512, 1 << 15, 1 << 22, 3
	var edges []edge
	for v, parents := range graph {
		for _, u := range parents {
			if u < len(graph) && !w.Exogenous[u] {
				edges = append(edges, edge{u: u, v: v, inflation: (inflation(u) + inflation(v)) / 2})
			}
		}
	}
	if len(edges) == 0 || w.Whole.Values == nil {
		return nil
	}
	// Data with confounds have already been found to need care.
	if cells := len(edges) * w.Rows(); cells > fewEdges*fewRows && (len(w.Found) == 0 || cells > manyCells) {
		few := make([]edge, min(len(edges), max(fewEdges, len(edges)/12)))
		for k := range few {
			few[k] = edges[k*len(edges)/len(few)]
		}
		// A long series affords a longer look.
		w.measure(graph, few, min(max(fewRows, w.Rows()/16), 4*fewRows)*max(fewEdges/len(few), 1), 1)
		if !promising(few) {
			return nil
		}
	}
	w.measure(graph, edges, manyRows, depth)
	return judge(edges, w.Rows())
}

// measure fills in the edges' contrasts from the first rows, given so many steps of their past.
func (w *Witness) measure(graph [][]int, edges []edge, rows, depth int) {
	rows = min(rows, w.Rows())
	parallel.Each(len(edges), func(k int) {
		e := &edges[k]
		given := w.given(graph, e.u, e.v, depth)
		if 4*len(given) < rows {
			e.measure(w.residuals(e.u, e.v, given, true, rows), w.residuals(e.u, e.v, given, false, rows))
		}
	})
}

// given returns what to condition the edge u → v on: the recent past of both ends, and
// their other parents but for u's children.
func (w *Witness) given(graph [][]int, u, v, depth int) (given []series) {
	for lag := 0; len(w.Lags) > 0 && lag < depth; lag++ {
		given = append(given, series{variable: u, lag: w.Lags[0] + lag}, series{variable: v, lag: w.Lags[0] + lag})
	}
	for _, column := range slices.Concat(graph[u], graph[v]) {
		variable, lag := w.Source(column)
		s := series{variable: variable, lag: lag}
		below := lag == 0 && slices.Contains(graph[column], u)
		if column != u && !below && !slices.Contains(given, s) {
			given = append(given, s)
		}
	}
	return given
}

// residuals returns those of u and v, with unit variance.
func (w *Witness) residuals(u, v int, given []series, values bool, rows int) (both [2][]float64) {
	var columns [][]float64
	for _, s := range append(slices.Clip(given), series{variable: u}, series{variable: v}) {
		s.values, s.rows = values, rows
		columns = append(columns, w.column(s))
	}
	m := num.NewMoments(columns)
	for end := range both {
		fit := linear.Regress(m, len(given)+end, num.Indices(len(given)))
		both[end] = make([]float64, rows)
		linear.Subtract(both[end], columns, fit)
		floats.Scale(1/fit.Deviation, both[end])
	}
	return both
}

// column returns a series without the shared confounds.
func (w *Witness) column(s series) []float64 {
	if slice := slices.Index(w.Lags, s.lag); !s.values && (s.lag == 0 || slice >= 0) {
		return w.Columns[(slice+1)*len(w.Names)+s.variable][:s.rows]
	}
	once, _ := w.columns.LoadOrStore(s, sync.OnceValue(func() []float64 {
		return w.Head(func(rows int) []float64 {
			scores := w.Whole.Columns[s.variable][:rows]
			if s.values {
				return standardized(w.Whole.Values[s.variable][:rows], scores)
			}
			return scores
		}, s.lag, s.rows)
	}))
	return once.(func() []float64)()
}

// standardized returns the values with mean 0 and deviation 1. A gap takes its score.
func standardized(values, scores []float64) []float64 {
	x := slices.Clone(values)
	if seen := num.Observed(values); len(seen) > 0 {
		mean, deviation := num.MeanDeviation(seen)
		floats.AddConst(-mean, x)
		floats.Scale(1/deviation, x)
	}
	if num.HasNaN(x) {
		for i, value := range x {
			if math.IsNaN(value) {
				x[i] = scores[i]
			}
		}
	}
	return x
}
