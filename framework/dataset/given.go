package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/table"
)

// sheet ties the rows of a set to those of one of its files.
type sheet struct {
	// Its rows have the ids from start on. If order is not nil, it gives the file's own row for each.
	start int
	order []int
	// rows counts those of the file, and before those of the files before it.
	rows, before int
	// names are those of the file's columns, and time is the position of the time's, or -1.
	names []string
	time  int
	// again reads the file with its cells as they are given. It is nil for columns in memory, and for long form.
	again func() (*frame.Frame, error)
}

// place returns the file of an id, and its row there.
func (r *rest) place(id float64) table.Place {
	k := sort.Search(len(r.sheets), func(k int) bool { return float64(r.sheets[k].start) > id }) - 1
	at := table.Place{Part: k, Row: int(id) - r.sheets[k].start}
	if order := r.sheets[k].order; order != nil {
		at.Row = order[at.Row]
	}
	return at
}

// FileRow returns the position of a row among those of all the files, from 0, however the set was sorted, cut or
// prepared. It is -1 for a row that stands for an absent time. In long form it is the first row with that time.
func (s *Set) FileRow(row int) int {
	switch {
	case s.ids == nil:
		return s.RowAsRead(row)
	case math.IsNaN(s.ids[row]):
		return -1
	}
	at := s.rest.place(s.ids[row])
	return s.rest.sheets[at.Part].before + at.Row
}

// AsGiven returns the table of the files with the set's values in place of theirs. All else is as they have it: the
// order of the rows, and the type and spelling of each cell. A row for an absent time follows the one before it.
// Long form stays spread out.
func (s *Set) AsGiven() (*table.Table, error) {
	sheets := s.rest.sheets
	if s.origin != nil || len(sheets) == 0 || slices.ContainsFunc(sheets, func(h sheet) bool { return h.again == nil }) {
		return s.wholeTable(), nil
	}
	frames := make([]*frame.Frame, len(sheets))
	err := parallel.For(len(sheets), func(k int) (err error) {
		frames[k], err = sheets[k].again()
		return err
	})
	if err != nil {
		return nil, err
	}
	lines := s.lines()
	t := table.New()
	if s.SequenceName == "" && len(s.recordings()) > 1 {
		t.Add(table.From(sequenceTag, lines, func(l entry) string { return s.Sequences[s.sequenceAt(l.near)].Name }))
	}
	fields := fieldsOf(sheets, frames)
	columns := make([][]table.Column, len(fields))
	parallel.Each(len(fields), func(j int) { columns[j] = s.restore(fields[j], lines) })
	t.Add(slices.Concat(columns...)...)
	return t.Described(frames[0].Metadata, len(frames[0].Fields)), nil
}

// wholeTable has the columns of the Header, as text unless they are variables.
func (s *Set) wholeTable() *table.Table {
	t := table.New()
	if s.SequenceName == "" && len(s.recordings()) > 1 {
		t.Add(table.By(sequenceTag, s.Rows(), func(row int) string { return s.Sequences[s.sequenceAt(row)].Name }))
	}
	for _, name := range s.Header() {
		switch j := slices.Index(s.Names, name); {
		case j >= 0:
			t.Add(table.Of(name, s.Columns[j]))
		case name == s.TimeName:
			t.Add(table.Of(name, s.Text(name)).AsTime())
		default:
			t.Add(table.Of(name, s.Text(name)))
		}
	}
	return t
}

// entry is a row of the table that AsGiven returns.
type entry struct {
	// Place is the row of a file that it is, or else that it lies shift rows after.
	table.Place
	shift int
	// row is the set's, or -1 if reading left it out. near is one of the same recording.
	row, near int
	time      float64
}

// omission is a row of the files that reading left out, as a holiday or a flat stretch.
type omission struct{ id, time float64 }

// timeOf returns the time of a row, or 0 without a clock.
func (s *Set) timeOf(row int) float64 {
	if s.times == nil {
		return 0
	}
	return s.times[row]
}

func (s *Set) lines() []entry {
	lines := make([]entry, 0, s.Rows()+len(s.rest.omitted))
	for row, last := 0, 0; row < s.Rows(); row++ {
		if !math.IsNaN(s.ids[row]) {
			last = row
			lines = append(lines, entry{Place: s.rest.place(s.ids[row]), row: row, near: row, time: s.timeOf(row)})
			continue
		}
		added := entry{shift: row - last, row: row, near: row, time: s.timeOf(row)}
		if id := s.ids[last]; !math.IsNaN(id) {
			added.Place = s.rest.place(id)
		}
		if order := s.rest.sheets[added.Part].order; len(order) > 1 && order[0] > order[1] { // newest first
			added.shift = -added.shift
		}
		added.shift = cmp.Or(added.shift, -1)
		lines = append(lines, added)
	}
	for _, o := range s.rest.omitted {
		lines = append(lines, entry{Place: s.rest.place(o.id), row: -1, near: -1, time: o.time})
	}
	slices.SortStableFunc(lines, func(a, b entry) int { return cmp.Or(a.Part-b.Part, a.Row-b.Row, a.shift-b.shift) })
	// A row that was left out goes with the one before it, or at the start of a file with the next.
	for k := range lines {
		if lines[k].near < 0 && k > 0 && lines[k-1].Part == lines[k].Part {
			lines[k].near = lines[k-1].near
		}
	}
	for k, next := len(lines)-1, 0; k >= 0; k-- {
		if lines[k].near < 0 {
			lines[k].near = next
		}
		next = lines[k].near
	}
	return lines
}

// omit notes the rows of all that the set has lost, so that AsGiven returns them.
func (s *Set) omit(all *Set) {
	if s.Rows() == all.Rows() {
		return
	}
	kept := make(map[float64]bool, len(s.ids))
	for _, id := range s.ids {
		kept[id] = true
	}
	s.rest.omitted = slices.Clone(all.rest.omitted)
	for row, id := range all.ids {
		if !kept[id] && !math.IsNaN(id) {
			s.rest.omitted = append(s.rest.omitted, omission{id, all.timeOf(row)})
		}
	}
}

// field is the columns of the files that have one name.
type field struct {
	name string
	// first is the column in the first file that has it, and parts has one or nil for each file.
	first  *frame.Column
	parts  []*table.Given
	isTime bool
	// repeated marks a later column of a name that a file has twice.
	repeated bool
}

func fieldsOf(sheets []sheet, frames []*frame.Frame) (fields []*field) {
	byName := map[string]*field{}
	for k, f := range frames {
		count := map[string]int{}
		for _, c := range f.All() {
			name, j := c.Name, slices.Index(f.Columns, c)
			if j >= 0 {
				name = sheets[k].names[j]
			}
			count[name]++
			key := fmt.Sprint(count[name], " ", name)
			if byName[key] == nil {
				byName[key] = &field{name: name, first: c, parts: make([]*table.Given, len(frames)), repeated: count[name] > 1}
				fields = append(fields, byName[key])
			}
			byName[key].parts[k] = c.AsGiven()
			byName[key].isTime = byName[key].isTime || j >= 0 && j == sheets[k].time
		}
	}
	return fields
}

// restore returns the column of a field, and before it that of the time if the field cannot tell an added row's.
func (s *Set) restore(f *field, lines []entry) []table.Column {
	places, added := make([]table.Place, len(lines)), false
	for k, l := range lines {
		places[k] = l.Place
		if l.shift != 0 && !slices.Contains(s.SequenceColumns, f.name) {
			places[k].Part, added = -1, true
		}
	}
	g := table.Gather(f.parts, places)
	values := func(of func(row int) float64) []float64 {
		x := slices.Repeat([]float64{math.NaN()}, len(lines))
		for k, l := range lines {
			if l.row >= 0 {
				x[k] = of(l.row)
			}
		}
		return x
	}
	if j := slices.Index(s.Names, f.name); j >= 0 && !f.repeated && !f.isTime {
		g.Fill(values(func(row int) float64 { return s.Columns[j][row] }))
		return []table.Column{table.Of(f.name, g.Numbers).As(g)}
	}
	name := f.name
	if f.first.RowNames && g.Stored == nil {
		name = ""
	}
	column := table.Of(name, g.Text).As(g)
	if part := s.timePart(f.name); part != nil && added {
		g.Fill(values(func(row int) float64 { return float64(part(clock.ToTime(s.axis.Wall(s.times[row])))) }))
		return []table.Column{column}
	}
	if !f.isTime || !added && (len(s.TimeColumns) > 1 || !s.axis.Dated) {
		return []table.Column{column}
	}
	times := table.From(s.TimeName, lines, func(l entry) string { return s.axis.Label(l.time) }).AsTime()
	switch {
	case !added && g.Stored == nil:
		return []table.Column{times.As(g)}
	case !added:
		return []table.Column{column}
	case len(s.TimeColumns) > 1 && f.name != s.TimeName:
		return []table.Column{times, column}
	case len(s.TimeColumns) == 1 && g.Stored != nil && f.first.Dated() == s.axis.Dated:
		g.Fill(values(func(row int) float64 { return s.addedTime(row, f.first) }))
		if g.Stored != nil {
			g.Text = table.New(times).Texts(s.TimeName)
			return []table.Column{table.Of(f.name, g.Text).As(g)}
		}
	}
	return []table.Column{times}
}

// addedTime returns the time of an added row as a column counts it, and NaN for any other row.
func (s *Set) addedTime(row int, c *frame.Column) float64 {
	switch {
	case !math.IsNaN(s.ids[row]):
		return math.NaN()
	case c.Dated() && (s.axis.Zone == nil || s.axis.Naive):
		return c.Axis.Instant(s.axis.Wall(s.times[row]))
	}
	return s.times[row]
}
