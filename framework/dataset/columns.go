package dataset

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// Column is a column of a table in memory. It holds one of Numbers, Text and Times,
// in which NaN, "" and the zero time mark a missing cell.
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
	// Times are read in the location of the first.
	Times []time.Time
}

// FromColumns is ReadRaw for a table in memory: it finds the time and the sequence
// as in a file, or where the options say. It copies the columns.
func FromColumns(columns []Column, o Options) (*Set, error) {
	const name = "data"
	if err := o.Check(); err != nil {
		return nil, err
	}
	f := &frame.Frame{File: name, Details: []string{"columns in memory"}}
	for j, c := range columns {
		rows := len(c.Numbers) + len(c.Text) + len(c.Times)
		if j == 0 {
			f.Rows = rows
		}
		if rows != f.Rows || rows != max(len(c.Numbers), len(c.Text), len(c.Times)) {
			return nil, fmt.Errorf("column %q must hold %d numbers, texts or times, as the first does", c.Name, f.Rows)
		}
		f.Columns = append(f.Columns, c.typed(j))
	}
	// Interpreting changes the frame, and the times in it.
	given := *f
	given.Columns = nil
	for _, c := range f.Columns {
		c = new(*c)
		if c.Axis != nil {
			c.Numbers = slices.Clone(c.Numbers)
		}
		given.Columns = append(given.Columns, c)
	}
	f.Again = func() (*frame.Frame, error) { return &given, nil }
	s, err := interpret(f, input{name: name, tags: map[string]string{}}, true, o)
	if err != nil {
		return nil, err
	}
	return assemble([]*Set{s})
}

// typed returns a copy of column j as a reader would hand it over.
func (c Column) typed(j int) *frame.Column {
	out := &frame.Column{Name: frame.CleanName(c.Name), Numbers: slices.Clone(c.Numbers)}
	if out.Name == "" {
		out.Name = frame.DefaultName(j)
	}
	if len(c.Text) > 0 {
		out.Text = slices.Clone(c.Text)
	}
	if len(c.Times) > 0 {
		out.Axis = new(clock.Dates)
	}
	for _, t := range c.Times {
		date := math.NaN()
		if !t.IsZero() {
			date = clock.FromTime(t)
			if out.Axis.Zone == nil {
				out.Axis.Zone = t.Location()
			}
		}
		out.Numbers = append(out.Numbers, date)
	}
	return out
}
