package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// Set is a multivariate series in columns: one or more sequences, end to end.
// Its methods share storage where they can, so treat it as read-only.
type Set struct {
	Names []string
	// Columns is indexed [variable][row]. NaN marks a missing cell.
	Columns [][]float64
	// Sequences cover the rows in order. No transition crosses from one to
	// the next.
	Sequences []Sequence
	// Rate is in rows per second, or 0 if unknown.
	Rate float64
	// Options are those that the set was read with.
	Options Options
}

// Sequence is an unbroken stretch of rows. The pieces of a recording that
// holes or folds have split share its Name and Tags.
type Sequence struct {
	Name string
	// File is the path that it was read from.
	File string
	Tags map[string]string
	// Start is its first row, and End the row after its last.
	Start, End int
}

// Span is the rows from Start up to End.
type Span struct{ Start, End int }

// New returns a set of one sequence.
func New(names []string, columns [][]float64) *Set {
	s := &Set{Names: names, Columns: columns}
	s.Sequences = []Sequence{{Name: "1", End: s.Rows()}}
	return s
}

// Rows returns the number of rows in all sequences.
func (s *Set) Rows() int {
	if len(s.Columns) == 0 {
		return 0
	}
	return len(s.Columns[0])
}

// Select returns the named variables, in that order.
func (s *Set) Select(names []string) (*Set, error) {
	index := make(map[string]int, len(s.Names))
	for j, name := range s.Names {
		index[name] = j
	}
	out := *s
	out.Names, out.Columns = names, make([][]float64, len(names))
	var absent []string
	for k, name := range names {
		if j, ok := index[name]; ok {
			out.Columns[k] = s.Columns[j]
		} else {
			absent = append(absent, fmt.Sprintf("%q", name))
		}
	}
	if len(absent) > 0 {
		return nil, fmt.Errorf("the data have no column named %s", strings.Join(absent[:min(len(absent), 8)], ", "))
	}
	return &out, nil
}

// Take returns the rows of the spans. Each span starts a new sequence.
func (s *Set) Take(spans ...Span) *Set {
	out := *s
	out.Sequences = nil
	rows := 0
	for _, span := range spans {
		first, _ := slices.BinarySearchFunc(s.Sequences, span.Start+1, func(q Sequence, row int) int { return q.End - row })
		for _, q := range s.Sequences[first:] {
			n := min(q.End, span.End) - max(q.Start, span.Start)
			if n <= 0 {
				break
			}
			q.Start, q.End = rows, rows+n
			out.Sequences = append(out.Sequences, q)
			rows += n
		}
	}
	out.Columns = make([][]float64, len(s.Columns))
	for j, column := range s.Columns {
		out.Columns[j] = Gather(column, spans)
	}
	return &out
}

// Gather joins the spans of a column. A single span is not copied.
func Gather[T any](column []T, spans []Span) []T {
	pieces := make([][]T, len(spans))
	for k, span := range spans {
		pieces[k] = column[span.Start:span.End:span.End]
	}
	if len(pieces) == 1 {
		return pieces[0]
	}
	return slices.Concat(pieces...)
}
