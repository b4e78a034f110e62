package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// readFooter decides whether the line that stopped the rows begins notes,
// begins another table, or is a faulty row.
func (r *reader) readFooter(f *frame.Frame, b *body) (*layout, error) {
	if len(r.text) == 0 {
		return nil, nil
	}
	line, after, _ := bytes.Cut(r.text, newline)
	fields := split(nil, line, b.separator, frame.MaxColumns)
	apart := len(b.skipped) > 0 && b.skipped[len(b.skipped)-1] == b.slots-1 || f.Rows > 0 && emptyRow(f, f.Rows-1)
	fault := b.fault(f, fields)
	// A note starts with words; a row that was cut short, with a value.
	first := bytes.TrimPrefix(fields[0], []byte(`"`))
	prose := len(first) > 0 && !strings.ContainsRune("0123456789-+.\x00", rune(first[0]))
	if !apart && (!prose || b.fits(fields) && (filled(fields) > 1 || len(b.columns) == 1) ||
		b.columns[0].kind == word && b.hasValue(fields)) {
		return nil, fault
	}
	next, err := r.nextLayout()
	if err != nil {
		return nil, err
	}
	if next != nil && apart && next.header != nil && (next.fault == nil || len(next.body) > 2) &&
		next.separator == b.separator {
		return next, nil
	}
	if !prose && b.hasValue(fields) || b.hasRows(after) {
		return nil, fault
	}
	if len(fields) > 1 && b.hasValue(fields[1:]) && b.columns[0].kind == word {
		f.Notes = append(f.Notes, fmt.Sprintf("%v; it was taken for a note", fault))
	}
	f.Detailf("notes from line %d", r.source.line(r.record))
	return nil, nil
}

// hasRows reports whether any line of a text could be a row of the table.
func (b *body) hasRows(text []byte) bool {
	for line := range bytes.Lines(text) {
		if fields := split(nil, line, b.separator, frame.MaxColumns); b.fits(fields) && b.hasValue(fields) {
			if b.columns[0].kind == word || classify(fields[0], b.marks) != word {
				return true
			}
		}
	}
	return false
}

// fault says why the line after the last row is no row.
func (b *body) fault(f *frame.Frame, fields [][]byte) error {
	if len(fields) < b.required {
		return f.CellError(f.Rows, f.Columns[len(fields)], "the line ends after %d of %d fields; complete or remove it",
			len(fields), b.required)
	}
	if !b.fits(fields) {
		return fmt.Errorf("%s: the line has %d fields and the table %d; quote any cell that holds a separator",
			f.Where(f.Rows), filled(fields), len(b.columns))
	}
	if string(fields[0]) == f.Columns[0].Name {
		return fmt.Errorf("%s: the header comes again; give each recording a file of its own, or remove the line",
			f.Where(f.Rows))
	}
	for j, field := range fields[:filled(fields)] {
		if b.columns[j].kind == number && !b.marks.Has(field) {
			return f.CellError(f.Rows, f.Columns[j], "%s", whyNoNumber(string(field)))
		}
	}
	return fmt.Errorf("%s: %.60q is text among the rows; remove the line", f.Where(f.Rows), fields[0])
}

func emptyRow(f *frame.Frame, row int) bool {
	return !slices.ContainsFunc(f.Columns, func(c *frame.Column) bool { return !c.Empty(row) })
}

// trim drops the totals and the rows without values at the end of a table.
func (b *body) trim(f *frame.Frame) {
	const mostSummaries = 5
	b.trimEmpty(f)
	end := f.Rows
	for j, c := range f.Columns {
		row := slices.IndexFunc(c.Text[max(0, len(c.Text)-mostSummaries-(b.slots-f.Rows)):], cell.IsSummary)
		if row >= 0 {
			row = slices.IndexFunc(c.Text, cell.IsSummary)
		} else if bad := b.bad[j]; cell.IsSummary(bad.text) {
			row = b.row(bad.slot)
		}
		// A label that recurs is a variable's name, in long form.
		if row > 0 && row >= f.Rows-mostSummaries && (c.Text == nil || !slices.Contains(c.Text[row+1:], c.Text[row])) {
			end = min(end, row)
		}
	}
	if end < f.Rows {
		f.Notes = append(f.Notes, f.Where(end)+": the totals from here on were left out")
		f.Rows = end
		b.trimEmpty(f)
	}
	for _, c := range f.Columns {
		c.Numbers = c.Numbers[:min(len(c.Numbers), f.Rows)]
		c.Text = c.Text[:min(len(c.Text), f.Rows)]
	}
}

// trimEmpty leaves the empty rows of a table that also starts with one: there
// they are steps.
func (b *body) trimEmpty(f *frame.Frame) {
	for ; f.Rows > 0; f.Rows-- {
		row := f.Rows - 1
		if emptyRow(f, 0) && emptyRow(f, row) {
			return
		}
		for j, c := range f.Columns {
			bad, ok := b.bad[j]
			// A note stands in the first column, or in one that the rows leave empty.
			data := c.Text == nil || b.columns[j].isValue || j > 0 && !c.Empty(0) || clock.Is(c.Text[row])
			if ok && b.row(bad.slot) == row || data && !c.Empty(row) {
				return
			}
		}
	}
}
