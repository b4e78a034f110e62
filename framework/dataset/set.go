package dataset

import (
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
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

	// TimeName and SequenceName are the columns that held the time and the
	// sequence, or "" if there were none.
	TimeName, SequenceName string
	// TimeColumns and SequenceColumns are those of the files that they were made of. LongName is that of the names, if
	// the files are in long form.
	TimeColumns, SequenceColumns []string
	LongName                     string
	// Events are the files' own annotations, in the order of their rows.
	Events []Event

	// Sources say how each file was read.
	Sources []Source
	// LeftOut lists the columns that are not variables.
	LeftOut []LeftOut
	// Holidays counts the business days without values, which were dropped.
	Holidays int
	// Notes warn of what may have been misread, and name the flag to use.
	Notes []string

	// times has an element for each row, or is nil.
	times  []float64
	axis   clock.Axis
	rhythm clock.Rhythm
	// units are those of one file's Columns, until the files are joined.
	units []string
	// byPosition says that Steps are positions, whatever the rhythm.
	byPosition bool
	// sheets has an element for each file, and ids gives each row's number in them: NaN for a row that stands for an
	// absent time. screened holds the columns of numbers that proved to be no variables, by id.
	sheets   []sheet
	ids      []float64
	screened map[string][]float64
	omitted  []omission
	// origin is set once the set is prepared, and places then ties each row to it.
	origin *origin
	places []float64
}

// Event is an annotation: a Label at a Row.
type Event = frame.Event

// Source is a file and the facts of how it was read.
type Source struct {
	File    string   `json:"file"`
	Details []string `json:"details"`
}

// LeftOut is a column that is not a variable.
type LeftOut struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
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
	// Offset counts the rows of its recording that come before it.
	Offset int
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
	var positions []int
	var absent []string
	for _, name := range names {
		j, ok := index[name]
		positions = append(positions, j)
		if !ok {
			absent = append(absent, name)
		}
	}
	if len(absent) > 0 {
		return nil, fmt.Errorf("the data have no column named %s", frame.List(absent))
	}
	out := *s
	out.Names, out.Columns = names, elements(s.Columns, positions)
	return &out, nil
}

// Take returns the rows of the spans. Each span starts a new sequence.
func (s *Set) Take(spans ...Span) *Set {
	out := *s
	out.Sequences = nil
	out.Events = nil
	out.omitted = nil
	rows := 0
	for _, span := range spans {
		for _, event := range s.Events {
			if event.Row >= span.Start && event.Row < span.End {
				out.Events = append(out.Events, Event{Row: rows + event.Row - span.Start, Label: event.Label})
			}
		}
		for k := s.sequenceAt(span.Start); k < len(s.Sequences); k++ {
			q := s.Sequences[k]
			start := max(q.Start, span.Start)
			n := min(q.End, span.End) - start
			if n <= 0 {
				break
			}
			q.Offset += start - q.Start
			q.Start, q.End = rows, rows+n
			out.Sequences = append(out.Sequences, q)
			rows += n
		}
	}
	out.mapRows(func(column []float64) []float64 { return Gather(column, spans) })
	return &out
}

// sequenceAt returns the position of the sequence that holds a row.
func (s *Set) sequenceAt(row int) int {
	k, _ := slices.BinarySearchFunc(s.Sequences, row+1, func(q Sequence, row int) int { return q.End - row })
	return k
}

// mapRows replaces all that has an element for each row.
func (s *Set) mapRows(f func([]float64) []float64) {
	s.Columns = slices.Clone(s.Columns)
	for j, column := range s.Columns {
		s.Columns[j] = f(column)
	}
	for _, column := range []*[]float64{&s.places, &s.times, &s.ids} {
		if *column != nil {
			*column = f(*column)
		}
	}
}

// where returns the rows that keep accepts, without splitting any sequence. An
// event moves to the next row that is kept.
func (s *Set) where(keep func(q Sequence, row int) bool) *Set {
	out := *s
	out.Sequences, out.Events = nil, nil
	var rows []int
	events := s.Events
	for _, q := range s.Sequences {
		start := len(rows)
		for len(events) > 0 && events[0].Row < q.Start {
			events = events[1:]
		}
		for row := q.Start; row < q.End; row++ {
			if !keep(q, row) {
				continue
			}
			for ; len(events) > 0 && events[0].Row <= row; events = events[1:] {
				out.Events = append(out.Events, Event{Row: len(rows), Label: events[0].Label})
			}
			rows = append(rows, row)
		}
		if len(rows) > start {
			q.Offset += rows[start] - q.Start
			q.Start, q.End = start, len(rows)
			out.Sequences = append(out.Sequences, q)
		}
	}
	if len(rows) == s.Rows() {
		return s
	}
	out.mapRows(func(column []float64) []float64 { return elements(column, rows) })
	return &out
}

// every returns the last row of each whole block of n rows, on a clock that is n
// times slower. The set must have no Levels.
func (s *Set) every(n int) *Set {
	out := *s.where(func(q Sequence, row int) bool { return (row-q.Start+1)%n == 0 })
	out.Sequences = slices.Clone(out.Sequences)
	for k := range out.Sequences {
		out.Sequences[k].Offset /= n
	}
	out.Rate = clock.Round(s.Rate / float64(n))
	out.rhythm = s.rhythm.Every(n)
	return &out
}

// recordings returns the rows of each run of sequences that share a name.
func (s *Set) recordings() []Span {
	var spans []Span
	for k, q := range s.Sequences {
		if k == 0 || q.Name != s.Sequences[k-1].Name {
			spans = append(spans, Span{Start: q.Start})
		}
		spans[len(spans)-1].End = q.End
	}
	return spans
}

func (s *Set) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// elements returns all[i] for each position i, or nil for nil.
func elements[T any](all []T, positions []int) []T {
	if all == nil {
		return nil
	}
	return num.Pick(all, positions)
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
