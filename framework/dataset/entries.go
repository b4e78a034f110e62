package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/table"
)

// entry is a row of the table that AsGiven returns.
type entry struct {
	// Place is the row of a file that it is, or else that it lies shift rows after.
	table.Place
	shift int
	// row is the set's, or -1 if reading left it out. near is one of the same recording.
	row, near int
	time      float64
	// series is its name in long form.
	series string
}

// entries returns the rows of the files that the set has or has omitted, and those that it adds, in the files' order.
func (s *Set) entries() (all []entry) {
	names := map[string]bool{}
	for _, h := range s.sheets {
		for name := range h.series() {
			names[name] = true
		}
	}
	all = make([]entry, 0, len(names)*s.Rows()+len(s.omitted))
	for name := range names {
		for _, span := range s.recordings() {
			all = s.appendEntries(all, name, span)
		}
		for _, o := range s.omitted {
			if at, ok := s.placeOf(name, o.id); ok {
				all = append(all, entry{Place: at, row: -1, near: -1, time: o.time})
			}
		}
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Or(a.Part-b.Part, a.Row-b.Row, a.shift-b.shift) })
	// A row that was left out goes with the one before it, or at the start of a file with the next.
	for k := 1; k < len(all); k++ {
		if all[k].near < 0 && all[k-1].Part == all[k].Part {
			all[k].near = all[k-1].near
		}
	}
	for k, next := len(all)-1, 0; k >= 0; k-- {
		if all[k].near < 0 {
			all[k].near = next
		}
		next = all[k].near
	}
	return all
}

// appendEntries appends the rows of one series in one recording. None is added before its first nor, unless absent
// times are zeros, after its last.
func (s *Set) appendEntries(all []entry, series string, span Span) []entry {
	first, last := len(all), -1
	for row := span.Start; row < span.End; row++ {
		e := entry{row: row, near: row, time: s.timeOf(row), series: series}
		if at, ok := s.placeOf(series, s.ids[row]); ok {
			e.Place, last = at, len(all)
		} else if last >= 0 {
			e.Place, e.shift = all[last].Place, len(all)-last
		} else {
			continue
		}
		all = append(all, e)
	}
	if last < 0 {
		return all
	}
	if all[last].Part == all[first].Part && all[last].Row < all[first].Row { // newest first
		for k := first; k < len(all); k++ {
			all[k].shift = -all[k].shift
		}
	}
	if s.Options.zeroesAbsent() {
		return all
	}
	return all[:last+1]
}

// placeOf returns the row of the files that holds a series at an id, if there is one.
func (s *Set) placeOf(series string, id float64) (at table.Place, ok bool) {
	if math.IsNaN(id) {
		return at, false
	}
	at = s.place(id)
	h := &s.sheets[at.Part]
	if h.long == nil {
		return at, series == ""
	}
	if sources := h.long.sources[series]; sources != nil {
		return table.Place{Part: at.Part, Row: sources[int(id)-h.start] - 1}, sources[int(id)-h.start] > 0
	}
	return at, false
}

// series returns the names of long form, or else "" alone, as keys.
func (h *sheet) series() map[string][]int {
	if h.long == nil {
		return map[string][]int{"": nil}
	}
	return h.long.sources
}
