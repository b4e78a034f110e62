package sdk

import (
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Regression says that the child's score is Intercept + Σ Weights·Parents +
// Deviation·w, with w standard normal. Parents are columns of a Design.
type Regression struct {
	Child     int       `json:"child"`
	Parents   []int     `json:"parents,omitempty"`
	Weights   []float64 `json:"weights,omitempty"`
	Intercept float64   `json:"intercept"`
	Deviation float64   `json:"deviation"`
}

// Mean returns the child's, given row i of the columns.
func (r *Regression) Mean(columns [][]float64, i int) float64 {
	mean := r.Intercept
	for k, parent := range r.Parents {
		mean += r.Weights[k] * columns[parent][i]
	}
	return mean
}

// Linear is a Gaussian Law: a Regression for every variable, each after those
// of its parents in the current slice.
type Linear []Regression

// Traits implements Law.
func (l Linear) Traits() Traits { return Traits{Linear: l} }

// Advance implements Law. If anything is drawn it finishes each row before it reads
// the next, so the lagged columns may be views of the current ones.
func (l Linear) Advance(r *Rows) error {
	logs, rows := make([]float64, len(l)), len(r.Z[0])
	for k := range l {
		logs[k] = math.Log(l[k].Deviation)
	}
	if !slices.ContainsFunc(l, func(n Regression) bool { return num.HasNaN(r.Z[n.Child]) }) {
		const block = 1024
		parallel.EachBlock(rows, block, func(start, end int) { l.score(r, logs, start, end) })
		return nil
	}
	if paths := len(r.States); paths >= 8 { // the rows of different paths do not wait for each other
		for start := 0; start < rows; start += paths {
			l.score(r, logs, start, min(start+paths, rows))
		}
		return nil
	}
	for i := range rows {
		for k := range l {
			r.Normal(l[k].Child, i, l[k].Mean(r.Z, i), l[k].Deviation, logs[k])
		}
	}
	return nil
}

// score is Advance column by column, for rows of which none reads a draw in another.
func (l Linear) score(r *Rows, logs []float64, start, end int) {
	means := make([]float64, end-start)
	for k, n := range l {
		num.Fill(means, n.Intercept)
		for m, parent := range n.Parents {
			num.AddScaled(means, n.Weights[m], r.Z[parent][start:end])
		}
		for i, mean := range means {
			r.Normal(n.Child, start+i, mean, n.Deviation, logs[k])
		}
	}
}

// Check reports whether l is a law for a design of the given size.
func (l Linear) Check(variables, columns int) error {
	if len(l) != variables {
		return errors.New("the process does not cover every variable")
	}
	done := make([]bool, variables)
	for _, n := range l {
		if n.Child < 0 || n.Child >= variables || done[n.Child] || len(n.Weights) != len(n.Parents) || !(n.Deviation > 0) {
			return errors.New("a node of the process is malformed")
		}
		for _, parent := range n.Parents {
			if parent < 0 || parent >= columns || (parent < variables && !done[parent]) {
				return errors.New("a node of the process has a parent that does not precede it")
			}
		}
		done[n.Child] = true
	}
	return nil
}
