package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// join puts the files end to end, matching their columns by name.
func join(parts []*Set) (*Set, error) {
	first := parts[0]
	if len(parts) == 1 {
		return first, nil
	}
	s := &Set{Options: first.Options, TimeName: first.TimeName, axis: first.axis}
	s.TimeColumns, s.LongName = first.TimeColumns, first.LongName
	// Files that hold no change of the clocks take the zone of one that does.
	for _, part := range parts {
		if zone := part.axis.Zone; zone != nil && (s.axis.Zone == nil || s.axis.Zone.String() == "") {
			s.axis.Zone, s.axis.Naive = zone, part.axis.Naive
		}
	}
	position := map[string]int{}
	// owners[j] is the first file in which variable j has values.
	var owners []*Set
	rows := 0
	for _, part := range parts {
		if err := s.add(part, first, rows); err != nil {
			return nil, err
		}
		rows += part.Rows()
		for k, name := range part.Names {
			if _, known := position[name]; !known {
				position[name] = len(s.Names)
				s.Names = append(s.Names, name)
				owners = append(owners, nil)
			}
			if j := position[name]; owners[j] == nil && !num.AllMissing(part.Columns[k]) {
				owners[j] = part
			}
		}
	}
	if err := frame.CheckSize(rows, len(s.Names)); err != nil {
		return nil, fmt.Errorf("the files together: %w", err)
	}
	// pieces is indexed [variable][file].
	pieces := make([][][]float64, len(s.Names))
	for i, part := range parts {
		for k, name := range part.Names {
			pieces[position[name]] = append(pieces[position[name]], part.Columns[k])
		}
		for j, name := range s.Names {
			if len(pieces[j]) > i {
				continue
			}
			if owners[j] != nil {
				return nil,
					fmt.Errorf("%s has no numeric column %q, which %s has; choose the columns that all files share with --columns",
						part.file(), name, owners[j].file())
			}
			pieces[j] = append(pieces[j], slices.Repeat([]float64{math.NaN()}, part.Rows()))
		}
		part.Columns = nil
	}
	s.Columns = make([][]float64, len(pieces))
	parallel.Each(len(pieces), func(j int) { s.Columns[j], pieces[j] = slices.Concat(pieces[j]...), nil })
	return s, nil
}

func (s *Set) file() string { return s.Sources[0].File }

// add takes over all but the columns of a file that starts at a row.
func (s *Set) add(part, first *Set, row int) error {
	if (part.times == nil) != (first.times == nil) || part.axis.Dated != s.axis.Dated || part.axis.Unit != s.axis.Unit {
		return fmt.Errorf("%s and %s do not keep time in the same way; give both the same time column, or use --time none",
			first.file(), part.file())
	}
	if s.Rate > 0 && part.Rate > 0 && math.Abs(part.Rate/s.Rate-1) > 0.01 {
		return fmt.Errorf("%s has %g rows a second, and the files before it %g; model them apart, or resample them",
			part.file(), part.Rate, s.Rate)
	}
	s.Rate = cmp.Or(s.Rate, part.Rate)
	if s.SequenceName == "" {
		s.SequenceName, s.SequenceColumns = part.SequenceName, part.SequenceColumns
	}
	s.axis.Timed = s.axis.Timed || part.axis.Timed
	for _, t := range part.times {
		if part.axis.Zone == nil || part.axis.Naive && part.axis.Zone.String() != s.axis.Zone.String() {
			t = s.axis.Instant(part.axis.Wall(t))
		}
		s.times = append(s.times, t)
	}
	s.Sources = append(s.Sources, part.Sources...)
	s.Notes = append(s.Notes, part.Notes...)
	for _, q := range part.Sequences {
		q.Start, q.End = q.Start+row, q.End+row
		s.Sequences = append(s.Sequences, q)
	}
	h := part.sheets[0]
	if n := len(s.sheets); n > 0 {
		h.start, h.before = row, s.sheets[n-1].before+s.sheets[n-1].rows
	}
	s.sheets = append(s.sheets, h)
	for _, event := range part.Events {
		s.Events = append(s.Events, Event{Row: event.Row + row, Label: event.Label})
	}
	for _, left := range part.LeftOut {
		if !slices.Contains(s.LeftOut, left) {
			s.LeftOut = append(s.LeftOut, left)
		}
	}
	return nil
}
