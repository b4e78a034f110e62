package delimited

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
)

// transpose replaces the text by one whose lines are its columns.
func (r *reader) transpose() error {
	text, err := r.source.all()
	if err != nil {
		return fmt.Errorf("%s: %w", r.file, err)
	}
	s := chooseSample(firstLines(text, sampleBytes), r.Options, r.marks)
	if s == nil {
		return fmt.Errorf("%s: %w", r.file, whyNoTable(text))
	}
	lines, err := r.variableLines(text, s)
	if err != nil {
		return err
	}
	// Cells keep their meaning only beside the same kind of separator.
	r.Separator = s.separator
	if s.separator == spaces || s.separator == whole {
		r.Separator = '\t'
	}
	turned := make([]byte, 0, len(text)+len(lines))
	for len(lines) > 0 && lines[0] != nil {
		for i := range lines {
			var field []byte
			field, lines[i] = cutField(lines[i], s.separator)
			if bytes.IndexByte(field, r.Separator) >= 0 || bytes.IndexByte(field, '"') >= 0 {
				field = slices.Concat([]byte(`"`), bytes.ReplaceAll(field, []byte(`"`), []byte(`""`)), []byte(`"`))
			}
			turned = append(append(turned, field...), r.Separator)
		}
		turned[len(turned)-1] = '\n'
	}
	r.source = newSource(bytes.NewReader(turned))
	r.Size = int64(len(turned))
	r.place = func(record int) string { return fmt.Sprintf(": field %d", record+1) }
	return nil
}

// variableLines returns the lines of the table, which are all of one width.
func (r *reader) variableLines(text []byte, s *sample) ([][]byte, error) {
	var lines, fields [][]byte
	record, width := -1, 0
	for line := range bytes.Lines(text) {
		record++
		line = line[:len(line)-1]
		fields = split(fields[:0], line, s.separator, len(line))
		numeric := slices.ContainsFunc(fields, func(field []byte) bool { return cell.Parse(field).Valid != 0 })
		if isComment(line) || filled(fields) == 0 || !numeric && 2*filled(fields) <= s.width {
			continue
		}
		if lines == nil {
			width = len(fields)
		}
		if len(fields) != width {
			return nil, fmt.Errorf("%s%s: the line has %d fields and the first %d; give every variable the same number of steps",
				r.file, r.place(record), len(fields), width)
		}
		lines = append(lines, line)
	}
	return lines, nil
}
