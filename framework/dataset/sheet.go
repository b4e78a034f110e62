package dataset

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/table"
)

// sheet is what a set remembers of one of its files. The file's rows, put in order, have the ids from start on.
type sheet struct {
	start int
	// order gives the file's own row for each, unless that is the same.
	order []int
	// rows counts those of the file, and before those of the files before it.
	rows, before int
	// names are those of the file's columns, and time is the position of the time's, or -1.
	names []string
	time  int
	// header names the columns that the set's Header has, and rest holds those of them that are not variables.
	header []string
	rest   map[string]*frame.Column
	// long is set if the file is in long form. Then an id is a time, and order gives its first row.
	long *spreading
	// again reads the file with its cells as they are given.
	again func() (*frame.Frame, error)
}

// place returns the file of an id, and its row there.
func (s *Set) place(id float64) table.Place {
	k := sort.Search(len(s.sheets), func(k int) bool { return float64(s.sheets[k].start) > id }) - 1
	at := table.Place{Part: k, Row: int(id) - s.sheets[k].start}
	if order := s.sheets[k].order; order != nil {
		at.Row = order[at.Row]
	}
	return at
}

// FileRow returns the position of a row among those of all the files, from 0, however the set was sorted, cut or
// prepared. It is -1 for a row that stands for an absent time. In long form it is the first row with that time.
func (s *Set) FileRow(row int) int {
	switch {
	case s.ids == nil:
		return s.RowAsRead(row)
	case math.IsNaN(s.ids[row]):
		return -1
	}
	at := s.place(s.ids[row])
	return s.sheets[at.Part].before + at.Row
}

// restCell returns a cell of a column that was never a variable, or "".
func (s *Set) restCell(name string, id float64) string {
	at := s.place(id)
	h := &s.sheets[at.Part]
	if h.long != nil {
		at.Row = int(id) - h.start
	}
	if h.rest[name] == nil {
		return ""
	}
	return h.rest[name].Cell(at.Row)
}

// omission is a row of the files that reading left out, as a holiday or a flat stretch.
type omission struct{ id, time float64 }

// omit notes the rows of all that the set has lost, so that AsGiven returns them.
func (s *Set) omit(all *Set) {
	s.omitted = slices.Clip(all.omitted)
	kept := 0
	for row, id := range all.ids {
		if kept < len(s.ids) && cmp.Compare(s.ids[kept], id) == 0 {
			kept++
		} else if !math.IsNaN(id) {
			s.omitted = append(s.omitted, omission{id, all.timeOf(row)})
		}
	}
}

// timeOf returns the time of a row, or 0 without a clock.
func (s *Set) timeOf(row int) float64 {
	if s.times == nil {
		return 0
	}
	return s.times[row]
}
