package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// layout is where a table starts and what its columns hold.
type layout struct {
	*sample
	kinds []kind
	// The header is the records from top up to start, where the data begin.
	top, start int
	// header is indexed [row][column].
	header [][]string
	// numericHeader says that a line with numbers was taken for the header.
	numericHeader bool
	// fault is why the header does not fit the data.
	fault error
}

// findLayout returns nil if the text starts with no table.
func findLayout(text []byte, o Options, marks cell.Marks) *layout {
	lines := firstLines(text, sampleBytes)
	if len(lines) > 0 {
		if hint := bytes.Trim(lines[0], "\"\r\n"); len(hint) == 5 && bytes.EqualFold(hint[:4], []byte("sep=")) &&
			endsField(hint[4]) {
			o.Separator = hint[4]
		}
	}
	s := chooseSample(lines, o, marks)
	if s == nil || 2*len(s.body) < len(lines) && len(lines) >= sampleLines {
		s = chooseSample(firstLines(text, 8*sampleBytes), o, marks)
	}
	if s == nil {
		return nil
	}
	l := &layout{sample: s, kinds: s.columnKinds()}
	l.findHeader()
	return l
}

// misfits counts the cells of a record that do not suit their columns.
func (l *layout) misfits(r record) int {
	n := 0
	for j, k := range r.kinds[:min(len(r.kinds), l.width)] {
		if l.kinds[j] == number && k >= date || l.kinds[j] == date && k != date && k != missing {
			n++
		}
	}
	return n
}

// isText reports whether a record has words and no values.
func isText(r record) bool {
	return r.values == 0 && filled(r.fields) > 0 && (slices.Contains(r.kinds, word) || isComment(r.line))
}

func (l *layout) findHeader() {
	first := slices.IndexFunc(l.records, func(r record) bool {
		return r.values > 0 && len(r.fields) == l.width && l.misfits(r) == 0
	})
	if first < 0 {
		first = slices.IndexFunc(l.records, func(r record) bool { return r.values > 0 && len(r.fields) == l.width })
	}
	// Faulty and empty rows before the first sound one are data too.
	above := first - 1
	for ; above >= 0 && !isText(l.records[above]); above-- {
		r := l.records[above]
		if r.values > 0 && len(r.fields) != l.width && l.namesColumns(first) {
			break
		}
		if r.values > 0 || len(r.fields) == l.width && filled(r.fields) > 0 {
			first = above
		}
	}
	// Comments may stand between the header and the data.
	for i := above; i >= 0 && isText(l.records[i]); i-- {
		if !isComment(l.records[i].line) {
			if filled(l.records[i].fields) >= max(2, l.width-1) {
				above = i
			}
			break
		}
	}
	l.top, l.start = first, first
	switch {
	case above >= 0 && isText(l.records[above]) && (l.spans(above) || !l.namesColumns(first)) && l.takeHeader(above):
	case l.namesColumns(first):
		l.start, l.numericHeader = first+1, true
		l.header = [][]string{l.cells(first)}
	}
}

// spans reports whether a record reaches over the columns, or is a part of a
// header that does.
func (l *layout) spans(i int) bool {
	return filled(l.records[i].fields) >= max(min(2, l.width), filled(l.body[len(l.body)-1].fields)-1)
}

// namesColumns reports whether a record with numbers is a header all the same:
// a word over the dates, words over most columns, a word and then a scale such
// as maturities, or the 0, 1, 2 of pandas.
func (l *layout) namesColumns(i int) bool {
	r := l.records[i]
	if len(r.fields) != l.width || i+1 == len(l.records) || len(l.body) < 2 {
		return false
	}
	if l.kinds[0] == date && r.kinds[0] != date || 2*l.misfits(r) > l.width {
		return true
	}
	if l.kinds[0] == number && r.kinds[0] == word {
		return ascending(r.fields[1:])
	}
	names := r.fields
	indexed := len(names[0]) == 0 || l.kinds[0] == word
	if indexed {
		names = names[1:]
	}
	fractions := slices.ContainsFunc(l.body[1].fields, hasPoint)
	return len(names) >= 2 &&
		(counts(names, 0) && (fractions || len(names) > 3) || counts(names, 1) && fractions && len(names) > 2) ||
		len(r.fields[0]) == 0 && counts(names, 0)
}

// ascending reports whether each field that is a number exceeds the one before.
func ascending(fields [][]byte) bool {
	last := math.Inf(-1)
	for _, field := range fields {
		if x, ok := cell.Parse(field).Value(cell.Either); ok && x <= last {
			return false
		} else if ok {
			last = x
		}
	}
	return true
}

func counts(fields [][]byte, from int) bool {
	for j, field := range fields {
		if string(field) != strconv.Itoa(from+j) {
			return false
		}
	}
	return true
}

// cells returns the fields of a line of the header.
func (l *layout) cells(i int) []string {
	fields := l.records[i].fields
	if line := l.records[i].line; bytes.HasPrefix(line, []byte("# ")) || isComment(line) && len(fields[0]) > 1 {
		fields = split(nil, line[1:len(line)-1], l.separator, frame.MaxColumns)
	}
	cells := make([]string, max(filled(fields), min(len(fields), l.width)))
	for j := range cells {
		cells[j] = frame.CleanName(string(fields[j]))
	}
	return cells
}

// takeHeader reads the header that ends at a record. It reports false if that
// is only a title.
func (l *layout) takeHeader(last int) bool {
	row := l.cells(last)
	used := 0
	for _, r := range l.body {
		used = max(used, filled(r.fields))
	}
	switch {
	case len(row) >= used && len(row) <= l.width:
	case isComment(l.records[last].line):
		return false
	case len(row) == l.width-1 && l.hasRowNames():
		row = slices.Insert(row, 0, "")
	case len(row) == 1 && l.width == 2 && l.separator == ',' && l.kinds[0] == number:
		l.fault = errors.New(
			"the header has one name and the rows two fields; if the commas are decimal marks, use --decimal comma")
	case len(row) == 1:
		return false
	default:
		l.fault = fmt.Errorf(
			"the header has %d names and the rows %d fields; give each column one name, and quote any that holds a separator",
			len(row), l.width)
	}
	header, top := [][]string{l.pad(row)}, last
	for ; top > 0 && l.fault == nil; top-- {
		r := l.records[top-1]
		if len(r.fields) != len(l.records[last].fields) || filled(r.fields) == 0 || isComment(r.line) || l.width == 1 {
			break
		}
		upper := l.pad(l.cells(top - 1))
		complete := used > 2 && !slices.Contains(upper[1:used], "") && r.values == 0
		if !complete && (distinct(joinHeader(header)[1:max(used, 1)]) || filled(r.fields) < 2) {
			break
		}
		header = slices.Insert(header, 0, upper)
	}
	if len(header) == 1 && l.width > 2 && filled(l.records[last].fields) == 1 {
		return false
	}
	l.header = header
	l.top = top
	l.start = last + 1
	return true
}

func (l *layout) pad(row []string) []string {
	return append(row, make([]string, max(0, l.width-len(row)))...)[:l.width]
}

// hasRowNames reports whether the first column is as R writes row names.
func (l *layout) hasRowNames() bool {
	var first [][]byte
	for _, r := range l.body {
		first = append(first, r.fields[0])
	}
	return l.kinds[0] != number || l.body[0].line[0] == '"' || counts(first, 1)
}

func distinct(names []string) bool {
	sorted := slices.Sorted(slices.Values(names))
	return !slices.Contains(names, "") && len(slices.Compact(sorted)) == len(names)
}

// joinHeader makes names such as Close/AAPL of several rows.
func joinHeader(header [][]string) []string {
	names := make([]string, len(header[0]))
	last := header[len(header)-1]
	if len(header) > 1 && isUnits(last) && distinct(slices.DeleteFunc(joinHeader(header[:len(header)-1]), isEmpty)) {
		return joinHeader(header[:len(header)-1])
	}
	for i, row := range header {
		group := ""
		for j, part := range row {
			// A merged cell names the columns up to the next one.
			if part == "" && i+1 < len(header) && header[i+1][j] != "" && j > 1 {
				part = group
			}
			group = part
			if part != "" && names[j] != "" {
				names[j] += "/"
			}
			names[j] += part
		}
	}
	// pandas puts the name of the index on a row of its own.
	if last[0] != "" && strings.Join(last[1:], "") == "" {
		names[0] = last[0]
	}
	return names
}

func isEmpty(text string) bool { return text == "" }

var units = strings.Fields(
	"- % s ms sec min h hz m cm mm km m/s km/h g kg v mv uv µv °c °f k pa hpa kpa ppm ppb $ usd eur gbp")

// isUnits reports whether a row of the header holds only units.
func isUnits(row []string) bool {
	return !slices.ContainsFunc(row[1:], func(text string) bool {
		return text != "" && text[0] != '(' && text[0] != '[' && !slices.Contains(units, strings.ToLower(text))
	}) && strings.Join(row[1:], "") != ""
}

// offset returns the position in the text of a record.
func (l *layout) offset(i int) int {
	offset := 0
	for _, r := range l.records[:i] {
		offset += len(r.line)
	}
	return offset
}
