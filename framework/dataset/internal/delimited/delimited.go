// Package delimited reads tables of text. A sample from the start shows the
// separator, the header and what each column holds; the rows then stream
// through all cores, straight into columns.
package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
)

// The sample is at least this many bytes and this many lines.
const (
	sampleBytes = 16 << 10
	sampleLines = 24
)

// Options say what the text itself may not show. The zero value finds out.
type Options struct {
	Separator byte
	Decimal   cell.Decimal
	// Missing lists further marks of a missing cell.
	Missing []string
	// IsLabel tells the columns to keep as text, even if they hold numbers, and IsValue those whose text makes a row.
	IsLabel, IsValue func(name string) bool
	// Given keeps the spelling of each cell too.
	Given bool
	// Table counts from 1, in a text with several.
	Table     int
	Transpose bool
	// Verbatim reads each line, the header too, into columns of text without names.
	Verbatim bool
	// Size is the length of the text in bytes, if known.
	Size int64
}

// reader reads the tables of one text in turn.
type reader struct {
	Options
	file   string
	source *source
	marks  cell.Marks
	// text is what was fetched but not used, and starts at this record.
	text   []byte
	record int
	// place gives the position of a record in the file.
	place func(record int) string
}

// Read returns a table of a text, which a byte order mark may declare UTF-16.
func Read(file string, text io.Reader, o Options) (*frame.Frame, error) {
	r := &reader{Options: o, file: file, source: newSource(text), marks: cell.NewMarks(o.Missing)}
	lines := r.source
	lines.marksBreaks = o.Given
	r.place = func(record int) string { return fmt.Sprintf(":%d", lines.line(record)) }
	if o.Verbatim {
		return r.verbatim()
	}
	if o.Transpose {
		if err := r.transpose(); err != nil {
			return nil, err
		}
	}
	l, err := r.nextLayout()
	if err != nil {
		return nil, err
	}
	if l == nil {
		return nil, fmt.Errorf("%s: %w", file, whyNoTable(r.text))
	}
	for table := 1; ; table++ {
		var f *frame.Frame
		if f, l, err = r.readTable(l); err != nil {
			return nil, err
		}
		if l != nil && o.Table == 0 {
			f.Notef("only the first table was read, and another starts at line %d; choose one with --table",
				r.source.line(r.record+l.top))
		}
		if table >= o.Table {
			return f, nil
		}
		if l == nil {
			return nil, fmt.Errorf("%s: --table is %d, but the last table is number %d", file, o.Table, table)
		}
	}
}

var errBinary = errors.New(
	"this is not text in UTF-8, or UTF-16 with a byte order mark, nor a known binary format; save it as CSV in UTF-8")

// isBinary reports whether over 2% of the bytes are codes that text lacks.
func isBinary(start []byte) bool {
	codes := 0
	for _, b := range start {
		if b < '\t' || b > '\r' && b < 0x1a {
			codes++
		}
	}
	return 50*codes > max(len(start), 100)
}

func whyNoTable(text []byte) error {
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return errors.New("the file is empty")
	case bytes.IndexByte(text, 0) >= 0:
		return errBinary
	}
	line, _, _ := bytes.Cut(bytes.TrimSpace(text), newline)
	return fmt.Errorf("no rows of numbers were found; the file starts with %.60q", bytes.TrimSpace(line))
}

// nextLayout fetches enough text for a sample, and finds the table in it.
func (r *reader) nextLayout() (*layout, error) {
	for !r.source.done &&
		(len(r.text) < 8*sampleBytes || bytes.Count(r.text, newline) < sampleLines && len(r.text) < 4<<20) {
		var err error
		if r.text, err = r.source.next(r.text, max(8*sampleBytes+4096, len(r.text))); err != nil {
			return nil, fmt.Errorf("%s: %w", r.file, err)
		}
	}
	if r.record == 0 && isBinary(r.text[:min(len(r.text), 1024)]) {
		return nil, fmt.Errorf("%s: %w", r.file, errBinary)
	}
	return findLayout(r.text, r.Options, r.marks), nil
}

// readTable returns a table, and the layout of the next if there is one.
func (r *reader) readTable(l *layout) (*frame.Frame, *layout, error) {
	if err := frame.CheckSize(0, l.width); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", r.file, err)
	}
	if l.fault != nil {
		return nil, nil, fmt.Errorf("%s%s: %w", r.file, r.place(r.record+l.top), l.fault)
	}
	f, b := r.begin(l)
	first, offset := r.record+l.start, l.offset(l.start)
	rest, err := b.read(r.source, r.text[offset:], r.Size-int64(offset))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", r.file, err)
	}
	r.text, r.record = rest, first+b.slots
	f.Rows = b.slots - len(b.skipped)
	for j, c := range b.columns {
		if c.kind == number {
			f.Columns[j].Numbers = compact(c.numbers[:b.slots], b.skipped)
		} else {
			f.Columns[j].Text = compact(c.text[:b.slots], b.skipped)
		}
	}
	skipped, place := b.skipped, r.place
	f.Place = func(row int) string {
		return place(first + row + sort.Search(len(skipped), func(k int) bool { return skipped[k]-k > row }))
	}
	next, err := r.readFooter(f, b)
	if err != nil {
		return nil, nil, err
	}
	b.trim(f)
	for j, bad := range b.bad {
		if b.row(bad.slot) < f.Rows {
			c := f.Columns[j]
			c.Bad = f.CellError(b.row(bad.slot), c, "%s", whyNoNumber(bad.text))
			c.Remarks = cell.Parse([]byte(bad.text)).Valid == 0 && num.AllMissing(c.Numbers)
		}
	}
	if r.Given {
		b.give(f)
	}
	return f, next, nil
}

// row returns the row that a slot became.
func (b *body) row(slot int) int { return slot - sort.SearchInts(b.skipped, slot) }

func whyNoNumber(text string) string {
	switch n := cell.Parse([]byte(text)); {
	case n.Ambiguous():
		return fmt.Sprintf(
			"in %q, the decimal mark cannot be told from a thousands separator; use --decimal point or --decimal comma", text)
	case n.Valid != 0:
		return fmt.Sprintf("%q has another decimal mark than the rest of the column; correct it, or use --decimal", text)
	}
	return fmt.Sprintf("%.60q is not a number; list it under --missing if it marks a gap", text)
}

// begin names the columns, and says how each is to be parsed.
func (r *reader) begin(l *layout) (*frame.Frame, *body) {
	f := &frame.Frame{File: r.file, Finite: true}
	b := &body{rowParser: rowParser{separator: l.separator, marks: r.marks, required: 1}, bad: map[int]badCell{}}
	b.keepsGiven = r.Given
	names := make([]string, l.width)
	if l.header != nil {
		names = joinHeader(l.header)
	}
	decimals := l.decimals(r.Decimal)
	for j, name := range names {
		if name != "" || l.kinds[j] != number || l.anyCell(j, func([]byte) bool { return true }) {
			b.required = j + 1
		}
		c := column{kind: l.kinds[j], decimal: decimals[j], point: '.'}
		switch {
		case r.IsLabel(name):
			c.kind = word
		case c.decimal == cell.Comma && l.separator != ',':
			c.point = ','
		case c.decimal == cell.Comma || c.decimal == cell.Either && (l.separator == ';' || l.anyCell(j, hasPoint)):
			c.point = noPoint
		}
		c.isValue = r.IsValue(name)
		b.columns = append(b.columns, c)
		f.Columns = append(f.Columns, &frame.Column{Name: name, RowNames: j == 0 && name == "" && l.header != nil})
		if name == "" {
			f.Columns[j].Name = frame.DefaultName(j)
		}
	}
	r.describe(f, l, slices.Contains(decimals, cell.Comma))
	return f, b
}

// noPoint is a byte that UTF-8 lacks: with it, the fast path takes whole
// numbers only.
const noPoint = 0xff

func (r *reader) describe(f *frame.Frame, l *layout, decimalCommas bool) {
	f.Detailf("text separated by %s", separatorNames[l.separator])
	if decimalCommas {
		f.Detailf("decimal commas")
	}
	if !utf8.Valid(r.text[l.offset(l.top):l.offset(l.start)]) {
		f.Notef("the header is not in UTF-8, and was read as Windows-1252; if its letters are wrong, save it as CSV UTF-8")
	}
	top := r.source.line(r.record + l.top)
	start := r.source.line(r.record + l.start)
	switch {
	case r.Transpose:
		f.Detailf("variables in rows")
		return
	case l.header == nil:
		f.Detailf("no header, data from line %d", start)
	case len(l.header) == 1:
		f.Detailf("header on line %d", top)
	default:
		f.Detailf("header on lines %d to %d", top, start-1)
	}
	if l.numericHeader {
		f.Notef("line %d was taken for the header, though it has numbers: %s; if it is data, put a line of names above it",
			top, frame.List(l.header[0]))
	}
	numeric := 0
	for _, above := range l.records[:l.top] {
		if above.values > 1 && 2*above.values >= len(above.fields) {
			numeric++
		}
	}
	if numeric > 0 {
		f.Notef("the lines above line %d were passed over, though %d of them hold numbers; "+
			"if they are data, give them the columns of the rest", top, numeric)
	}
}
