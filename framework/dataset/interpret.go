package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// draft is a file on its way to a Set. A column that gets a role leaves the
// frame, until only candidates for variables remain.
type draft struct {
	*frame.Frame
	o     Options
	marks cell.Marks
	// all lists the columns as the file has them, and timeColumn is that of the time.
	all        []*frame.Column
	timeColumn *frame.Column
	// labels gives the recording of each row, or is nil if there is one.
	labels []string
	sheet  sheet
	set    Set
}

// recording lists the rows of a frame that make one series.
type recording struct {
	label string
	// rows is nil for all rows as they stand.
	rows []int
}

// interpret gives the columns of a file their roles, and orders its rows.
func interpret(f *frame.Frame, in input, alone bool, o Options) (*Set, error) {
	if f.Rows == 0 {
		return nil, fmt.Errorf("%s: the table has no rows", f.File)
	}
	d := &draft{Frame: f, o: o, marks: cell.NewMarks(o.Missing), set: Set{Options: o, Rate: f.Rate, Events: f.Events}}
	d.typeText()
	d.all = slices.Clone(f.Columns)
	d.sheet = sheet{rows: f.Rows, again: f.Again}
	if err := d.findSequence(); err != nil {
		return nil, err
	}
	tags := d.findTags()
	if err := d.findTime(); err != nil {
		return nil, err
	}
	if tags != nil && d.set.times == nil {
		d.numberRuns()
	}
	d.markMissing()
	recordings, err := d.arrange()
	if err != nil {
		return nil, err
	}
	candidates := slices.Clone(d.Columns)
	if err := d.chooseVariables(); err != nil {
		return nil, err
	}
	s := &d.set
	var rows []int
	if recordings[0].rows != nil {
		rows = make([]int, 0, d.Rows)
	}
	for _, r := range recordings {
		q := in.sequence(r.label, tags, alone)
		q.Start, rows = len(rows), append(rows, r.rows...)
		q.End = len(rows)
		if r.rows == nil {
			q.End = d.Rows
		}
		s.Sequences = append(s.Sequences, q)
	}
	if rows != nil && (len(rows) < d.Rows || !slices.IsSorted(rows)) {
		s.mapRows(func(column []float64) []float64 { return elements(column, rows) })
		d.sheet.order = rows
	}
	d.keepRest(candidates)
	s.sheets = []sheet{d.sheet}
	s.Sources, s.Notes = []Source{{f.File, f.Details}}, f.Notes
	return s, nil
}

// keepRest lists the header, and keeps the candidates that did not become variables.
func (d *draft) keepRest(candidates []*frame.Column) {
	h := &d.sheet
	h.names, h.time = (&frame.Frame{Columns: d.all}).Names(), slices.Index(d.all, d.timeColumn)
	h.rest = map[string]*frame.Column{}
	s, isCandidate, taken := &d.set, map[*frame.Column]bool{}, map[string]bool{}
	for _, name := range slices.Concat(s.Names, []string{s.TimeName, s.SequenceName}) {
		taken[name] = true
	}
	// Each of several columns of the sequence becomes a tag.
	for _, c := range d.all {
		if len(s.SequenceColumns) > 1 && h.long == nil && slices.Contains(s.SequenceColumns, c.Name) {
			candidates = append(candidates, c)
		}
	}
	for _, c := range candidates {
		isCandidate[c] = true
	}
	for _, c := range candidates {
		// Of two columns with one name, the first is kept. Row numbers are not.
		if !taken[c.Name] && (c.Text != nil || !c.RowNames) {
			taken[c.Name] = true
			h.rest[c.Name] = c
		}
	}
	for _, c := range d.all {
		if c == d.timeColumn {
			h.header = append(h.header, s.TimeName)
		} else if taken[c.Name] && (isCandidate[c] || c.Name == s.SequenceName) {
			h.header = append(h.header, c.Name)
		}
	}
}

// key is a name as it is compared with the usual names of roles.
func key(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return strings.ContainsRune(" _.-:()[]/", r)
	}), " ")
}

// named returns the column that an option names.
func (d *draft) named(flag, name string) (*frame.Column, error) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if j := slices.IndexFunc(d.Columns, func(c *frame.Column) bool { return same(c.Name, name) }); j >= 0 {
			return d.Columns[j], d.Columns[j].Bad
		}
	}
	return nil, fmt.Errorf("%s: %s: there is no column named %q among %s", d.File, flag, name, frame.List(d.Names()))
}

// allNamed returns the columns that an option lists with commas between, unless one has that very name.
func (d *draft) allNamed(flag, list string) (columns []*frame.Column, err error) {
	names := []string{list}
	if !slices.Contains(d.Names(), list) {
		names = strings.Split(list, ",")
	}
	for _, name := range names {
		c, err := d.named(flag, strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return columns, nil
}

// find returns the first column that passes a test and that the options leave
// free for a role, or nil.
func (d *draft) find(test func(*frame.Column) bool) *frame.Column {
	for _, c := range d.Columns {
		if test(c) && (c.Text != nil || !slices.Contains(d.o.Columns, c.Name)) &&
			c.Name != d.o.LongName && c.Name != d.o.LongValue {
			return c
		}
	}
	return nil
}

func (d *draft) findByKey(keys ...string) *frame.Column {
	return d.find(func(c *frame.Column) bool { return len(c.Name) < 16 && slices.Contains(keys, key(c.Name)) })
}

func (d *draft) leaveOut(c *frame.Column, reason string) {
	d.Columns = slices.DeleteFunc(d.Columns, func(other *frame.Column) bool { return other == c })
	d.set.LeftOut = append(d.set.LeftOut, LeftOut{c.Name, reason})
}

// texts returns the cells of any column as text.
func texts(c *frame.Column) []string {
	if c.Text != nil {
		return c.Text
	}
	cells := make([]string, len(c.Numbers))
	for row, x := range c.Numbers {
		if row > 0 && x == c.Numbers[row-1] {
			cells[row] = cells[row-1]
		} else {
			cells[row] = c.Cell(row)
		}
	}
	return cells
}

// requireFilled refuses a row that has numbers but nothing in a key column.
func (d *draft) requireFilled(c *frame.Column, empty func(row int) bool) error {
	for row := range d.Rows {
		if empty(row) && slices.ContainsFunc(d.Columns, func(c *frame.Column) bool {
			return c.Text == nil && !c.RowNames && !c.Dated() && !c.Empty(row)
		}) {
			return d.CellError(row, c, "the cell is empty, but the row has values; fill it in, or remove the row")
		}
	}
	return nil
}

// markMissing blanks the numbers that the options list as marks. A value of
// single precision matches the mark that it was rounded from.
func (d *draft) markMissing() {
	for _, mark := range d.o.Missing {
		value, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(mark), ",", ".", 1), 64)
		if err != nil {
			continue
		}
		for _, c := range d.Columns {
			for row, x := range c.Numbers {
				if x == value || x == float64(float32(value)) {
					c.Numbers[row] = math.NaN()
				}
			}
		}
	}
}
