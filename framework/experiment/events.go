package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// read returns the spec's data, prepared, with the events of a column or a file.
func read(s *spec.Spec) (*dataset.Set, error) {
	o, e := s.Data, cmp.Or(s.Events, &spec.Events{})
	if e.Column != "" && len(o.Columns) > 0 {
		o.Columns = append(slices.Clone(o.Columns), e.Column)
	}
	set, err := dataset.ReadRaw(s.Files, o)
	switch {
	case err != nil:
	case e.Column != "":
		set, err = eventColumn(set, e.Column)
	case e.File != "":
		set.Events, err = set.ReadEvents(e.File)
	}
	if err != nil {
		return nil, err
	}
	return set.Prepared()
}

// eventColumn takes a column out of the set, with an event wherever it changes
// to something other than 0.
func eventColumn(set *dataset.Set, name string) (*dataset.Set, error) {
	column, err := set.Select([]string{name})
	if err != nil {
		return nil, fmt.Errorf("events: %w", err)
	}
	set.Events = nil
	for row, x := range column.Columns[0] {
		if x != 0 && !math.IsNaN(x) && (row == 0 || x != column.Columns[0][row-1]) {
			set.Events = append(set.Events, dataset.Event{Row: row, Label: name})
		}
	}
	return set.Select(slices.DeleteFunc(slices.Clone(set.Names), func(other string) bool { return other == name }))
}

// distances returns each row's distance from the spec's events, or nil if it has
// none. Detection reads the held-out rows too, but no model sees its result.
func distances(s *spec.Spec, set *dataset.Set) (*assess.Distances, error) {
	e := s.Events
	if e == nil {
		return nil, nil
	}
	window, err := spec.Steps(e.Window, func() (float64, error) { return set.Rate, nil })
	if err != nil {
		return nil, err
	}
	if e.File+e.Column == "" && (e.Detect != nil || len(set.Events) == 0) {
		patterns := e.Detect
		if patterns == nil {
			patterns = []string{"*"}
		}
		marked, err := wildcard.Mark(patterns, set.Names)
		if err != nil {
			return nil, fmt.Errorf("events: %w", err)
		}
		set.Events = assess.Transients(set, marked, s.MinLag, window, e.Threshold)
	}
	if len(set.Events) == 0 {
		return nil, errors.New("events: there are none in the data; check the file or the column, or lower the threshold")
	}
	return assess.NewDistances(set, window), nil
}
