package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
)

// Table is the cells of a small file, such as one of weights or events, as text. Its
// rows are equally long, and there is at least one.
type Table [][]string

// ReadTable reads a Table from a file in any format of data, without a last row of
// totals. If a cell is one of the headings, its row is the header, and what stands
// above is dropped.
func ReadTable(path string, headings ...string) (Table, error) {
	f, err := load(path, reading{verbatim: true}, 0)
	if err != nil {
		return nil, err
	}
	var t Table
	if slices.ContainsFunc(f.Columns, func(c *frame.Column) bool { return c.Name != "" }) {
		t = append(t, f.Names())
	}
	for _, c := range f.Columns {
		if c.Axis != nil && c.Axis.Zone == nil {
			*c.Axis = clock.Settle(c.Numbers, *c.Axis, nil)
		}
	}
	for row := range f.Rows {
		cells := make([]string, len(f.Columns))
		for j, c := range f.Columns {
			cells[j] = frame.CleanName(c.Cell(row))
		}
		t = append(t, cells)
	}
	if len(t) == 0 {
		return nil, fmt.Errorf("%s: the table is empty", path)
	}
	t = t[max(0, slices.IndexFunc(t, func(row []string) bool { return Table{row}.Column(headings...) >= 0 })):]
	if t.endsInTotal() {
		t = t[:len(t)-1]
	}
	return t, nil
}

// endsInTotal reports whether the last row is named as a total is, and holds the sum
// of a column. A share may be named Total too.
func (t Table) endsInTotal() bool {
	if len(t) < 3 || !slices.ContainsFunc(t[len(t)-1], cell.IsSummary) {
		return false
	}
	for j := range t[0] {
		x, err := t.Numbers(j)
		if err != nil {
			x, err = t[1:].Numbers(j)
		}
		if err == nil {
			parts := num.Observed(x[:len(x)-1])
			if math.Abs(floats.Sum(parts)-x[len(x)-1]) <= 0.02*floats.Norm(parts, 1) {
				return true
			}
		}
	}
	return false
}

// Column returns the position of the first column with one of the headings, which
// are in lower case, or -1.
func (t Table) Column(headings ...string) int {
	return slices.IndexFunc(t[0], func(name string) bool { return slices.Contains(headings, strings.ToLower(name)) })
}

// Numbers reads column j as a data file's numbers are read, with NaN for a missing
// cell. To pass over a header, call it on t[1:].
func (t Table) Numbers(j int) ([]float64, error) {
	marks, decimal := cell.NewMarks(nil), cell.Point
	parsed := make([]cell.Number, len(t))
	for row := range t {
		parsed[row] = cell.Parse([]byte(t[row][j]))
		if parsed[row].Valid == cell.Comma {
			decimal = cell.Comma
		}
	}
	numbers := make([]float64, len(t))
	for row, n := range parsed {
		x, ok := n.Value(decimal)
		if !ok && !marks.Has([]byte(t[row][j])) {
			return nil, fmt.Errorf("%.60q is not a number, or has another decimal mark than the others", t[row][j])
		}
		if !ok {
			x = math.NaN()
		}
		numbers[row] = x
	}
	return numbers, nil
}

// Dates reads column j as a data file's dates are read, and writes them in ISO 8601,
// as Set.Locate takes them. An empty cell stays empty. To pass over a header, call it
// on t[1:].
func (t Table) Dates(j int, o Options) ([]string, error) {
	labels := make([]string, len(t))
	for row := range t {
		labels[row] = t[row][j]
	}
	if len(t) == 0 {
		return labels, nil
	}
	times, axis, err := clock.ParseColumn(labels, o.order())
	if err != nil {
		return nil, err
	}
	if axis.Zone == nil {
		axis = clock.Settle(times, axis, nil)
	}
	return texts(&frame.Column{Numbers: times, Axis: &axis}), nil
}

// AsDate returns the date that a cell stands for if it is a spreadsheet's count of days, and the data's times, such as
// the label like, are dates. Otherwise it returns the cell.
func AsDate(text, like string) string {
	days, err := strconv.ParseFloat(text, 64)
	date, isCount := fromSerial(days)
	if err != nil || !isCount || !isDate(like) || !strings.Contains(like[1:], "-") {
		return text
	}
	return clock.Axis{Dated: true, Timed: days != math.Trunc(days)}.Label(date)
}

// PlainSpaces returns a name with spaces for its no-break spaces, which nobody can tell from them.
func PlainSpaces(name string) string { return noBreaks.Replace(name) }

var noBreaks = strings.NewReplacer("\u00a0", " ", "\u202f", " ")
