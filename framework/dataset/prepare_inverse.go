package dataset

import (
	"math"
	"slices"
)

// origin is what a prepared set remembers in order to undo its steps. It counts
// in places: the rows after the last step, before the blank ones were dropped.
type origin struct {
	read *Set
	// source holds the last row as read of each place, and lead counts the rows as
	// read before that one which the place's value needs.
	source []float64
	lead   int
	// sequences cover the places.
	sequences []Sequence
	// rows counts those of the whole prepared set.
	rows      int
	variables map[string]*lineage
}

// lineage is the making of one column since its last change or downsampling.
type lineage struct {
	// levels are the input of the change, by place.
	change Change
	levels []float64
	// lines are those of each later step, by recording.
	lines [][]line
}

func newOrigin(read *Set) *origin {
	o := &origin{read: read, variables: make(map[string]*lineage, len(read.Names))}
	for _, name := range read.Names {
		o.variables[name] = &lineage{}
	}
	return o
}

// AsRead returns the rows, as they were read, from which the set was prepared. A
// set that is not prepared is returned as it is.
func (s *Set) AsRead() *Set {
	if s.origin == nil {
		return s
	}
	read, err := s.origin.read.Select(s.Names)
	if err != nil { // the caller has renamed the columns
		return s
	}
	if s.Rows() == s.origin.rows && slices.IsSorted(s.places) {
		return read
	}
	spans := make([]Span, len(s.Sequences))
	for k, q := range s.Sequences {
		spans[k] = Span{s.RowAsRead(q.Start) - s.origin.lead, s.RowAsRead(q.End-1) + 1}
	}
	return read.Take(spans...)
}

// RowAsRead returns the row that a prepared row ends on, in the set that was
// prepared.
func (s *Set) RowAsRead(row int) int {
	if s.origin == nil {
		return row
	}
	return int(s.origin.source[int(s.places[row])])
}

// Unscale undoes the steps standardize_each and detrend_each that ended the making
// of a cell: before them it held offset + scale·(its value).
func (s *Set) Unscale(j, row int) (offset, scale float64) {
	offset, scale = 0, 1
	if s.origin == nil {
		return offset, scale
	}
	place := int(s.places[row])
	for _, lines := range slices.Backward(s.origin.variables[s.Names[j]].lines) {
		r, _ := slices.BinarySearchFunc(lines, place+1, func(l line, end int) int { return l.end - end })
		offset, scale = lines[r].at(place)+lines[r].scale*offset, lines[r].scale*scale
	}
	return offset, scale
}

// Levels returns what a column of changes was made from, row for row, with NaN for
// a price that was filled forward. lead holds the row before each sequence. Both
// are nil for any other column.
func (s *Set) Levels(j int) (levels, lead []float64) {
	all := s.levels(j)
	if all == nil {
		return nil, nil
	}
	for _, q := range s.Sequences {
		lead = append(lead, all[int(s.places[q.Start])-1])
	}
	levels = make([]float64, s.Rows())
	for row, place := range s.places {
		levels[row] = all[int(place)]
	}
	return levels, lead
}

// levels returns those of a column whose last step took changes, by place, or nil.
func (s *Set) levels(j int) []float64 {
	if s.origin == nil {
		return nil
	}
	if v := s.origin.variables[s.Names[j]]; v != nil && v.lines == nil {
		return v.levels
	}
	return nil
}

// LastLevels returns the last level seen, in the last recording, of each column
// that holds changes, and 0 for any other. It returns nil if none does.
func (s *Set) LastLevels() []float64 {
	levels, _ := s.lastLevels()
	return levels
}

// Ages returns the number of rows after each of the LastLevels.
func (s *Set) Ages() []int {
	_, ages := s.lastLevels()
	return ages
}

func (s *Set) lastLevels() (levels []float64, ages []int) {
	for j := 0; j < len(s.Names) && s.Rows() > 0; j++ {
		all := s.levels(j)
		if all == nil {
			continue
		}
		if levels == nil {
			levels, ages = make([]float64, len(s.Names)), make([]int, len(s.Names))
		}
		last := int(s.places[s.Rows()-1])
		start := s.origin.recordingStart(last)
		for last-ages[j] > start && math.IsNaN(all[last-ages[j]]) {
			ages[j]++
		}
		levels[j] = all[last-ages[j]]
	}
	return levels, ages
}

// recordingStart returns the first place of the recording that holds a place.
func (o *origin) recordingStart(place int) int {
	all := &Set{Sequences: o.sequences}
	k := all.sequenceAt(place)
	for k > 0 && o.sequences[k-1].Name == o.sequences[k].Name {
		k--
	}
	return o.sequences[k].Start
}
