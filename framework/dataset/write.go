package dataset

import (
	"cmp"
	"io"

	"github.com/dcbn/dcbn/internal/table"
)

// Table returns the sequence and the time, if there are any, and then the
// variables. Several files get a sequence column too, which keeps them apart.
func (s *Set) Table() *table.Table {
	t := table.New()
	if s.SequenceName != "" || len(s.recordings()) > 1 {
		names := make([]string, s.Rows())
		for _, q := range s.Sequences {
			for row := q.Start; row < q.End; row++ {
				names[row] = q.Name
			}
		}
		t.Add(table.Of(cmp.Or(s.SequenceName, sequenceTag), names))
	}
	if s.times != nil {
		t.Add(table.By(s.TimeName, s.Rows(), s.TimeLabel).AsTime())
	}
	return t.AddFloats(s.Names, s.Columns)
}

// WriteCSV writes the set's Table.
func (s *Set) WriteCSV(w io.Writer) error { return s.Table().WriteCSV(w) }
