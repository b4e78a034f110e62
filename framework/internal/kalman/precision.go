package kalman

import (
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// term is an entry of a sparse vector.
type term struct {
	at    int
	value float64
}

// precision is AᵀA, where A takes the columns of one row of a design to the law's
// innovations. Its rows are computed when first needed.
type precision struct {
	// equations are the rows of A, and uses its columns.
	equations, uses, rows [][]term
	sums                  []float64
}

func newPrecision(law sdk.Linear, columns int) *precision {
	p := &precision{uses: make([][]term, columns), rows: make([][]term, columns), sums: make([]float64, columns)}
	for k, n := range law {
		equation := append(make([]term, 0, 1+len(n.Parents)), term{n.Child, 1 / n.Deviation})
		for i, column := range n.Parents {
			equation = append(equation, term{column, -n.Weights[i] / n.Deviation})
		}
		for _, t := range equation {
			p.uses[t.at] = append(p.uses[t.at], term{k, t.value})
		}
		p.equations = append(p.equations, equation)
	}
	return p
}

func (p *precision) row(column int) []term {
	if p.rows[column] != nil || p.uses[column] == nil {
		return p.rows[column]
	}
	for _, use := range p.uses[column] {
		for _, t := range p.equations[use.at] {
			p.sums[t.at] += use.value * t.value
		}
	}
	for at, sum := range p.sums {
		if sum != 0 {
			p.rows[column] = append(p.rows[column], term{at, sum})
		}
	}
	clear(p.sums)
	return p.rows[column]
}

// assembler adds the rows of a sequence to the precision of a Field's cells.
type assembler struct {
	*Field
	initial, transition *precision
	// own lists each variable's cells.
	own [][]int
	// For each column of the design, oldest is the first of its variable's cells
	// that may still move it, and moved says how much each does in this row.
	oldest []int
	moved  [][]term
}

func newAssembler(f *Field, d int) *assembler {
	columns := d * (1 + len(f.process.Lags))
	a := &assembler{Field: f, own: make([][]int, d), oldest: make([]int, columns), moved: make([][]term, columns)}
	if len(f.Cells) > 0 {
		a.initial, a.transition = newPrecision(f.process.Initial, columns), newPrecision(f.process.Transition, columns)
	}
	for k, c := range f.Cells {
		a.own[c.Variable] = append(a.own[c.Variable], k)
	}
	return a
}

// finished reports whether no row after this one is moved by the cell.
func (a *assembler) finished(c Cell, row int) bool {
	return row >= c.Row+a.process.depth()+len(a.responses[c.Variable].Kernel)-1
}

func (a *assembler) add(row int) {
	if !a.findMoved(row) {
		return
	}
	p := a.precision(row)
	for column, moved := range a.moved {
		if len(moved) == 0 {
			continue
		}
		for _, entry := range p.row(column) {
			others := a.moved[entry.at]
			for _, m := range moved {
				for len(others) > 0 && others[0].at < m.at {
					others = others[1:]
				}
				if len(others) == 0 {
					break
				}
				band, weight := a.band[m.at], entry.value*m.value
				for _, other := range others {
					band[other.at-m.at] += weight * other.value
				}
			}
		}
	}
}

// findMoved reports whether any cell moves the row.
func (a *assembler) findMoved(row int) (some bool) {
	for column := range a.moved {
		j, lag := sdk.Source(column, len(a.own), a.process.Lags)
		r, own, source := a.responses[j], a.own[j], row-lag
		for a.oldest[column] < len(own) && a.Cells[own[a.oldest[column]]].Row <= source-len(r.Kernel) {
			a.oldest[column]++
		}
		moved := a.moved[column][:0]
		for _, k := range own[a.oldest[column]:] {
			age := source - a.Cells[k].Row
			if age < 0 {
				break
			}
			if r.Kernel[age] != 0 {
				moved = append(moved, term{k, r.at(source, age)})
			}
		}
		a.moved[column], some = moved, some || len(moved) > 0
	}
	return some
}

// precision returns that of the row's law, less the equations of cells that were set.
func (a *assembler) precision(row int) *precision {
	law := a.process.law(row)
	isSet := func(n sdk.Regression) bool { return a.set[Cell{n.Child, row}] }
	switch {
	case len(a.set) > 0 && slices.ContainsFunc(law, isSet):
		return newPrecision(slices.DeleteFunc(slices.Clone(law), isSet), len(a.moved))
	case row < a.process.depth():
		return a.initial
	}
	return a.transition
}
