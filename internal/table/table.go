package table

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"
)

// Cell is what a column can hold. NaN marks a missing number.
type Cell interface {
	float64 | int | string | bool
}

// Column is a named slice of cells.
type Column struct {
	name   string
	values any
	// timed says that the values are labels of time, as a dataset.Set writes them.
	timed bool
	// given, if set, is what is written in their place.
	given *Given
}

// Of returns a column that shares the values.
func Of[T Cell](name string, values []T) Column { return Column{name: name, values: values} }

// By returns a column whose cells are computed from their row.
func By[T Cell](name string, rows int, cell func(row int) T) Column {
	values := make([]T, rows)
	for row := range values {
		values[row] = cell(row)
	}
	return Of(name, values)
}

// From returns a column with a cell for each item.
func From[Item any, T Cell](name string, items []Item, cell func(Item) T) Column {
	return By(name, len(items), func(row int) T { return cell(items[row]) })
}

// Repeat returns a column of one value.
func Repeat[T Cell](name string, rows int, value T) Column {
	return Of(name, slices.Repeat([]T{value}, rows))
}

// AsTime marks a column of text as times: all in ISO 8601, or all plain numbers.
func (c Column) AsTime() Column {
	c.timed = true
	return c
}

func (c Column) len() int { return reflect.ValueOf(c.values).Len() }

// Table is named columns of equal length. Those that its methods return share
// its storage, and are nil if it has no column of that name and type.
type Table struct {
	columns []Column
	// metadata is that of the Parquet file whose columns these are.
	metadata map[string]string
}

// New returns a table of the columns.
func New(columns ...Column) *Table { return new(Table).Add(columns...) }

// Add appends columns, and returns the table.
func (t *Table) Add(columns ...Column) *Table {
	for _, c := range columns {
		if len(t.columns) > 0 && c.len() != t.Len() {
			panic(fmt.Sprintf("table: column %q has %d rows, not %d", c.name, c.len(), t.Len()))
		}
		t.columns = append(t.columns, c)
	}
	return t
}

// AddFloats appends a column of numbers for each name, and returns the table.
func (t *Table) AddFloats(names []string, columns [][]float64) *Table {
	t.columns = slices.Grow(t.columns, len(names))
	for j, name := range names {
		t.Add(Of(name, columns[j]))
	}
	return t
}

// Join appends the columns of another table, and returns the table.
func (t *Table) Join(other *Table) *Table { return t.Add(other.columns...) }

// Described gives the table the metadata of a Parquet file with so many fields, if it has just those, in their types.
func (t *Table) Described(metadata map[string]string, fields int) *Table {
	untyped := func(c Column) bool { return c.given == nil || c.given.Stored == nil }
	if len(t.columns) == fields && !slices.ContainsFunc(t.columns, untyped) {
		t.metadata = metadata
	}
	return t
}

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.columns) == 0 {
		return 0
	}
	return t.columns[0].len()
}

// Names returns the names of the columns, in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.columns))
	for j, c := range t.columns {
		names[j] = c.name
	}
	return names
}

func find[T Cell](t *Table, name string) []T {
	for _, c := range t.columns {
		if values, ok := c.values.([]T); ok && c.name == name {
			return values
		}
	}
	return nil
}

// Floats returns a column of numbers, in which NaN marks a missing one.
func (t *Table) Floats(name string) []float64 { return find[float64](t, name) }

// Ints returns a column of whole numbers, such as steps or lags.
func (t *Table) Ints(name string) []int { return find[int](t, name) }

// Texts returns a column of text, or one of times as CSV shows them.
func (t *Table) Texts(name string) []string { return find[string](t, name) }

// Bools returns a column of truth values.
func (t *Table) Bools(name string) []bool { return find[bool](t, name) }

// Times returns a column of dates. Those without a zone are given in UTC.
func (t *Table) Times(name string) []time.Time {
	var times []time.Time
	for _, label := range t.Texts(name) {
		instant, err := time.Parse(layoutOf(label), label)
		if err != nil {
			return nil
		}
		times = append(times, instant)
	}
	return times
}

const wallClock = "2006-01-02T15:04:05"

// layoutOf returns the layout of a date, or "" if the label is none.
func layoutOf(label string) string {
	for _, layout := range []string{time.DateOnly, wallClock, time.RFC3339} {
		if _, err := time.Parse(layout, label); err == nil {
			return layout
		}
	}
	return ""
}

// Stream returns the table as a stream of one block.
func (t *Table) Stream() Stream {
	return func(emit func(*Table) error) error { return emit(t) }
}

// WriteCSV writes the rows under a header, with every digit of each number.
func (t *Table) WriteCSV(w io.Writer) error { return t.Stream().WriteCSV(w) }

// WriteParquet writes the columns with their types.
func (t *Table) WriteParquet(w io.Writer) error { return t.Stream().WriteParquet(w) }

// Save writes a file, whole or not at all: Parquet if the path ends in .parquet, and otherwise CSV.
func (t *Table) Save(path string) error { return t.Stream().Save(path) }
