package network

import (
	"math"
	"math/bits"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// overlap knows in which rows two columns were both observed. Gaps were filled by
// draws from a fit to the rest, so they repeat its chance findings, and are no
// evidence for them.
type overlap struct {
	rows, variables int
	// drawn holds a bit for each row, by column; nil for a column without gaps.
	drawn [][]uint64
}

// newOverlap returns nil for a design without gaps.
func newOverlap(a *confound.Adjusted) *overlap {
	var o *overlap
	for column := range a.Columns {
		variable, lag := a.Source(column)
		if a.Whole.Missing == nil || a.Whole.Missing[variable] == nil {
			continue
		}
		if o == nil {
			o = &overlap{rows: a.Rows(), variables: len(a.Names), drawn: make([][]uint64, len(a.Columns))}
		}
		marks := make([]float64, a.Whole.Rows())
		for i, missing := range a.Whole.Missing[variable] {
			if missing {
				marks[i] = 1
			}
		}
		o.drawn[column] = make([]uint64, (o.rows+63)/64)
		for i, mark := range a.Earlier(marks, lag) {
			o.drawn[column][i/64] |= uint64(mark) << (i % 64)
		}
	}
	return o
}

// share returns that of the rows in which both columns were observed.
func (o *overlap) share(a, b int) float64 {
	if o == nil {
		return 1
	}
	x, y := o.drawn[a], o.drawn[b]
	if x == nil {
		x = y
	} else if y == nil {
		y = x
	}
	seen := o.rows
	for w := range x {
		seen -= bits.OnesCount64(x[w] | y[w])
	}
	return float64(seen) / float64(o.rows)
}

// tolls returns what raises the price of an edge, ½ log(nC), to that price over the
// share of its rows that were observed.
func (o *overlap) tolls(wide bool) search.Tolls {
	if o == nil {
		return nil
	}
	price := math.Log(float64(o.rows*len(o.drawn))) / 2
	each := func(child int, columns []int, out []float64) {
		for k, column := range columns {
			out[k] += price * (1/max(o.share(child, column), 1e-6) - 1)
		}
	}
	if wide {
		return each
	}
	table, all := num.Columns(o.variables, len(o.drawn)), num.Indices(len(o.drawn))
	parallel.Each(o.variables, func(child int) { each(child, all, table[child]) })
	return func(child int, columns []int, out []float64) {
		for k, column := range columns {
			out[k] += table[child][column]
		}
	}
}
