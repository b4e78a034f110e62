package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// Header returns the names of the columns that were read, in the order of the files:
// the variables, the time, the sequence, and those that were left out.
func (s *Set) Header() []string {
	var header []string
	seen := map[string]bool{"": true}
	var read []string
	for _, h := range s.sheets {
		read = append(read, h.header...)
	}
	for _, name := range slices.Concat(read, []string{s.SequenceName, s.TimeName}, s.Names) {
		if !seen[name] {
			seen[name], header = true, append(header, name)
		}
	}
	return header
}

// Text returns the cells of any column of the Header, with "" for a missing one, or
// nil if there is no such column.
func (s *Set) Text(name string) []string {
	cell := s.cellsOf(name)
	if cell == nil {
		return nil
	}
	cells := make([]string, s.Rows())
	for row := range cells {
		cells[row] = cell(row)
	}
	return cells
}

// cellsOf returns the function that writes a column's cell in a row, or nil.
func (s *Set) cellsOf(name string) func(row int) string {
	screened := &frame.Column{Numbers: s.screened[name]}
	switch j := slices.Index(s.Names, name); {
	case j >= 0:
		return (&frame.Column{Numbers: s.Columns[j]}).Cell
	case name == s.TimeName && s.times != nil:
		return s.TimeLabel
	case name == s.SequenceName && name != "":
		return func(row int) string { return s.Sequences[s.sequenceAt(row)].Tags[sequenceTag] }
	case screened.Numbers == nil && !slices.ContainsFunc(s.sheets, func(h sheet) bool { return h.rest[name] != nil }):
		return nil
	}
	return func(row int) string {
		switch id := s.ids[row]; {
		case math.IsNaN(id):
			return ""
		case screened.Numbers != nil:
			return screened.Cell(int(id))
		}
		return s.restCell(name, s.ids[row])
	}
}

// tagByColumns makes a tag of each column that holds one value in each of several
// recordings.
func (s *Set) tagByColumns() (*Set, error) {
	if len(s.Sequences) < 2 {
		return s, nil
	}
	for _, name := range s.Header() {
		cell := s.cellsOf(name)
		if name == s.TimeName || cell == nil {
			continue
		}
		var values []string
		for _, q := range s.Sequences {
			value, constant := onlyValue(cell, q)
			if !constant {
				break
			}
			values = append(values, value)
		}
		if len(values) < len(s.Sequences) || len(s.Sequences) == s.Rows() || name == s.SequenceName {
			continue
		}
		for k, q := range s.Sequences {
			if _, taken := q.Tag(name); !taken && values[k] != "" {
				q.Tags[name] = values[k]
			}
		}
	}
	return s, nil
}

// onlyValue returns the text of a sequence's cells, if those that have one agree.
func onlyValue(cell func(row int) string, q Sequence) (value string, constant bool) {
	for row := q.Start; row < q.End; row++ {
		text := cell(row)
		value = cmp.Or(value, text)
		if text != value && text != "" {
			return "", false
		}
	}
	return value, true
}
