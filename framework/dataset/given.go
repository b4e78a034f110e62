package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/table"
)

// Origins ties the table that AsGiven returns to the files.
type Origins struct {
	// Rows gives the position of each row among those of all the files, or -1 for one that was added.
	Rows []int `json:"rows"`
	// Written gives the position of each column that is not just a copy, by its name.
	Written map[string]int `json:"written"`
}

// AsGiven returns the table of the files with the set's values in place of theirs. All else is as they have it: the
// order of the rows, and the type and spelling of each cell. A row for an absent time follows the one before it.
// A set that was not read, or is prepared, gives its Table and no Origins.
func (s *Set) AsGiven() (*table.Table, *Origins, error) {
	if s.origin != nil || s.sheets == nil {
		return s.Table(), nil, nil
	}
	frames := make([]*frame.Frame, len(s.sheets))
	err := parallel.For(len(frames), func(k int) (err error) {
		frames[k], err = s.sheets[k].again()
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	r := restorer{Set: s, entries: s.entries(), variables: map[string][]float64{}}
	r.added = slices.ContainsFunc(r.entries, func(e entry) bool { return e.shift != 0 })
	for j, name := range s.Names {
		r.variables[name] = s.Columns[j]
	}
	t := table.New()
	if s.SequenceName == "" && len(s.recordings()) > 1 {
		t.Add(table.From(sequenceTag, r.entries, func(e entry) string { return s.Sequences[s.sequenceAt(e.near)].Name }))
	}
	fields := fieldsOf(s.sheets, frames)
	columns := make([][]table.Column, len(fields))
	parallel.Each(len(fields), func(j int) { columns[j] = r.restore(fields[j]) })
	origins, width := &Origins{Written: map[string]int{}}, len(t.Names())
	for j, f := range fields {
		width += len(columns[j])
		t.Add(columns[j]...)
		if f.written {
			origins.Written[f.name] = width - 1
		}
	}
	for _, e := range r.entries {
		row := s.sheets[e.Part].before + e.Row
		if e.shift != 0 {
			row = -1
		}
		origins.Rows = append(origins.Rows, row)
	}
	return t.Described(frames[0].Metadata, len(frames[0].Fields)), origins, nil
}

// field is the columns of the files that have one name.
type field struct {
	name string
	// first is the column in the first file that has it, and parts has one or nil for each file.
	first *frame.Column
	parts []*table.Given
	// repeated marks a later column of a name that a file has twice, and written one that got cells from the set.
	isTime, repeated, written bool
}

func fieldsOf(sheets []sheet, frames []*frame.Frame) (fields []*field) {
	byName := map[string]*field{}
	for k, f := range frames {
		// The first reading may have adopted another spelling of a name.
		names := map[*frame.Column]string{}
		for j, c := range f.Columns {
			names[c] = sheets[k].names[j]
		}
		count := map[string]int{}
		for _, c := range f.All() {
			name := cmp.Or(names[c], c.Name)
			count[name]++
			key := fmt.Sprint(count[name], " ", name)
			if byName[key] == nil {
				byName[key] = &field{name: name, first: c, parts: make([]*table.Given, len(frames))}
				fields = append(fields, byName[key])
			}
			same := byName[key]
			same.parts[k], same.repeated = c.AsGiven(), count[name] > 1
			same.isTime = same.isTime || sheets[k].time >= 0 && c == f.Columns[sheets[k].time]
		}
	}
	return fields
}

// restorer writes a set's values into the columns of its files.
type restorer struct {
	*Set
	entries   []entry
	variables map[string][]float64
	// added says that some rows are not the files'.
	added bool
}

// restore returns the column of a field, and before it that of the time if the field cannot tell an added row's.
func (r restorer) restore(f *field) []table.Column {
	isKey := slices.Contains(r.SequenceColumns, f.name) || f.name == r.LongName
	places := make([]table.Place, len(r.entries))
	for k, e := range r.entries {
		places[k] = e.Place
		if e.shift != 0 && !isKey {
			places[k].Part = -1
		}
	}
	g := table.Gather(f.parts, places)
	if value := r.valueOf(f); value != nil {
		f.written = true
		r.fill(g, value)
		return []table.Column{table.Of(f.name, g.Numbers).As(g)}
	}
	column := table.Of(f.name, g.Text).As(g)
	if f.first.RowNames && g.Stored == nil {
		column = table.Of("", g.Text).As(g)
	}
	f.written = r.added && (isKey || f.isTime)
	if part := r.timePart(f.name); part != nil && r.added {
		f.written = true
		r.fill(g, func(e entry) float64 { return float64(part(clock.ToTime(r.axis.Wall(e.time)))) })
	} else if f.isTime {
		return r.restoreTime(f, g, column)
	}
	return []table.Column{column}
}

// valueOf returns the function that gives a field's value in a row of the set, or nil if it holds no variable.
func (r restorer) valueOf(f *field) func(entry) float64 {
	long := r.sheets[0].long
	switch {
	case f.repeated || f.isTime:
	case long == nil && r.variables[f.name] != nil:
		column := r.variables[f.name]
		return func(e entry) float64 { return column[e.row] }
	case long != nil && slices.Contains(long.values, f.name):
		return func(e entry) float64 {
			if column := r.variables[long.variable(f.name, e.series)]; column != nil {
				return column[e.row]
			}
			return math.NaN()
		}
	}
	return nil
}

func (r restorer) fill(g *table.Given, value func(entry) float64) {
	x := slices.Repeat([]float64{math.NaN()}, len(r.entries))
	for k, e := range r.entries {
		if e.row >= 0 {
			x[k] = value(e)
		}
	}
	g.Fill(x)
}

// restoreTime keeps the column of the time as it is given, unless it has no way to spell that of an added row.
func (r restorer) restoreTime(f *field, g *table.Given, given table.Column) []table.Column {
	labels := make([]string, len(r.entries))
	for k, e := range r.entries {
		labels[k] = r.axis.Label(e.time)
	}
	times, alone := table.Of(r.TimeName, labels).AsTime(), len(r.TimeColumns) == 1
	switch {
	case !r.added && alone && r.axis.Dated && g.Stored == nil:
		return []table.Column{times.As(g)}
	case !r.added:
		return []table.Column{given}
	case !alone && f.name != r.TimeName:
		return []table.Column{times, given}
	case alone && g.Stored != nil && f.first.Dated() == r.axis.Dated:
		r.fill(g, func(e entry) float64 { return r.addedTime(e, f.first) })
		if g.Stored != nil {
			g.Text = labels
			return []table.Column{table.Of(f.name, labels).As(g)}
		}
	}
	return []table.Column{times}
}

// addedTime returns the time of an added row as a column counts it, and NaN for any other row.
func (r restorer) addedTime(e entry, c *frame.Column) float64 {
	switch {
	case e.shift == 0:
		return math.NaN()
	case c.Dated() && (r.axis.Zone == nil || r.axis.Naive):
		return c.Axis.Instant(r.axis.Wall(e.time))
	}
	return e.time
}
