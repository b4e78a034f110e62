package dataset

import (
	"cmp"
	"io"

	"github.com/dcbn/dcbn/internal/table"
)

// WriteCSV writes the sequence and the time, if there are any, and then the
// variables. Several files get a sequence column too, which keeps them apart.
func (s *Set) WriteCSV(w io.Writer) error {
	var header []string
	labelled := s.SequenceName != "" || len(s.recordings()) > 1
	if labelled {
		header = append(header, cmp.Or(s.SequenceName, sequenceTag))
	}
	if s.times != nil {
		header = append(header, s.TimeName)
	}
	out := table.NewWriter(w, append(header, s.Names...)...)
	for _, q := range s.Sequences {
		for row := q.Start; row < q.End; row++ {
			if labelled {
				out.Text(q.Name)
			}
			if s.times != nil {
				out.Text(s.TimeLabel(row))
			}
			for _, column := range s.Columns {
				out.Float(column[row])
			}
			out.End()
		}
	}
	return out.Flush()
}
