package dataset

import (
	"cmp"
	"slices"
	"sort"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// rest keeps the columns of the files that are not variables, without copying them.
type rest struct {
	// header names all the columns, in the order of the files.
	header []string
	pieces map[string][]piece
	// sheets has an element for each file.
	sheets  []sheet
	omitted []omission
}

// piece is one file's part of a column.
type piece struct {
	*frame.Column
	// It covers so many rows of the joined files from start on. If order is not nil,
	// it gives the file's own row for each.
	start, rows int
	order       []int
}

func (r *rest) add(name string, p piece) {
	if r.pieces == nil {
		r.pieces = map[string][]piece{}
	}
	r.pieces[name] = append(r.pieces[name], p)
}

// Header returns the names of the columns that were read, in the order of the files:
// the variables, the time, the sequence, and those that were left out.
func (s *Set) Header() []string {
	var header []string
	seen := map[string]bool{"": true}
	for _, name := range slices.Concat(s.rest.header, []string{s.SequenceName, s.TimeName}, s.Names) {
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
	pieces := s.rest.pieces[name]
	switch j := slices.Index(s.Names, name); {
	case j >= 0:
		return (&frame.Column{Numbers: s.Columns[j]}).Cell
	case name == s.TimeName && s.times != nil:
		return s.TimeLabel
	case name == s.SequenceName && name != "":
		return func(row int) string { return s.Sequences[s.sequenceAt(row)].Tags[sequenceTag] }
	case pieces == nil:
		return nil
	}
	return func(row int) string {
		id := s.ids[row]
		k := sort.Search(len(pieces), func(k int) bool { return float64(pieces[k].start+pieces[k].rows) > id })
		if k == len(pieces) || float64(pieces[k].start) > id {
			return ""
		}
		p, at := pieces[k], int(id)-pieces[k].start
		if p.order != nil {
			at = p.order[at]
		}
		return p.Cell(at)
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
