// Package frame holds a table as a file format gives it, before any column has
// a role, and the limits that every format keeps to.
package frame

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/internal/table"
)

// Frame is the table in one file.
type Frame struct {
	File    string
	Columns []*Column
	Rows    int
	// Starts lists the first row of each sequence, where the format has them.
	Starts []int
	// Rate is in rows per second, or 0 if the file does not state it.
	Rate   float64
	Events []Event
	// Finite says that the format has let no infinite number through.
	Finite bool
	// Details say how the file was read, and Notes what may have gone wrong.
	Details, Notes []string
	// Place gives the position of a row in the file, such as ":14".
	Place func(row int) string
	// Again reads the file once more, and keeps its cells as they are given.
	Again func() (*Frame, error)
	// Fields then lists the columns of a Parquet file, the nested ones too, and Metadata is what its writer says of them.
	Fields   []*Column
	Metadata map[string]string
}

// All returns the Fields, and then the other Columns.
func (f *Frame) All() []*Column {
	isField := map[*Column]bool{}
	for _, c := range f.Fields {
		isField[c] = true
	}
	return slices.Concat(f.Fields, slices.DeleteFunc(slices.Clone(f.Columns), func(c *Column) bool { return isField[c] }))
}

// Column holds either Numbers, with NaN for missing, or Text, with "".
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
	// Unit is that of the numbers, if the format states one.
	Unit string
	// Axis is set if the numbers are dates or durations, and says how.
	Axis *clock.Axis
	// RowNames marks a first column that has no name in the header, and Index one that
	// the format says labels the rows.
	RowNames, Index bool
	// Bad reports the first cell that is no number. It matters only if the
	// column is used.
	Bad error
	// Remarks marks a column that is not meant as numbers: one with only an odd word, or
	// the name of a folder.
	Remarks bool
	// Given is set if the cells as they are given were asked for, and the format has more to say of them.
	Given *table.Given
}

// AsGiven returns the column as its file holds it.
func (c *Column) AsGiven() *table.Given {
	switch {
	case c.Given != nil:
		return c.Given
	case c.Text == nil && c.Axis == nil:
		return table.GivenFloats(c.Name, c.Numbers)
	}
	if c.Axis != nil {
		c = &Column{Numbers: slices.Clone(c.Numbers), Axis: new(*c.Axis)}
		*c.Axis = clock.Settle(c.Numbers, *c.Axis, nil)
	}
	g := &table.Given{Text: make([]string, len(c.Text)+len(c.Numbers))}
	for row := range g.Text {
		g.Text[row] = c.Cell(row)
	}
	return g
}

// Event is an annotation at a row.
type Event struct {
	Row   int    `json:"row"`
	Label string `json:"label"`
}

// Cell returns a cell as text, which is "" if it is missing.
func (c *Column) Cell(row int) string {
	switch {
	case c.Text != nil:
		return Decode(c.Text[row])
	case math.IsNaN(c.Numbers[row]):
		return ""
	case c.Axis != nil:
		return c.Axis.Label(c.Numbers[row])
	}
	return strconv.FormatFloat(c.Numbers[row], 'f', -1, 64)
}

// Dated reports whether the format says that the column holds dates.
func (c *Column) Dated() bool { return c.Axis != nil && c.Axis.Dated }

// Empty reports whether a cell is missing.
func (c *Column) Empty(row int) bool {
	if c.Text != nil {
		return c.Text[row] == ""
	}
	return math.IsNaN(c.Numbers[row])
}

// Where returns the file and line of a row.
func (f *Frame) Where(row int) string {
	if f.Place == nil {
		return fmt.Sprintf("%s: row %d", f.File, row+1)
	}
	return f.File + f.Place(row)
}

// CellError returns an error that names the file, line and column.
func (f *Frame) CellError(row int, c *Column, format string, args ...any) error {
	return fmt.Errorf("%s: column %q: %w", f.Where(row), c.Name, fmt.Errorf(format, args...))
}

// Notef adds a warning about the file.
func (f *Frame) Notef(format string, args ...any) {
	f.Notes = append(f.Notes, f.File+": "+fmt.Sprintf(format, args...))
}

// Detailf adds a fact about how the file was read.
func (f *Frame) Detailf(format string, args ...any) {
	f.Details = append(f.Details, fmt.Sprintf(format, args...))
}

// Names returns the names of the columns.
func (f *Frame) Names() []string {
	names := make([]string, len(f.Columns))
	for j, c := range f.Columns {
		names[j] = c.Name
	}
	return names
}

// CleanName gives one spelling to names that look the same.
func CleanName(name string) string {
	return table.Unescape(norm.NFC.String(strings.TrimSpace(Decode(name))))
}

// Decode takes text that is not UTF-8 for Windows-1252, which gives every byte a letter
// of its own.
func Decode(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // it cannot fail
	}
	return text
}

// DefaultName returns the name of column j when the file gives it none.
func DefaultName(j int) string { return fmt.Sprintf("x%d", j+1) }

// List quotes the first few names for a message.
func List(names []string) string {
	const most = 8
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}
