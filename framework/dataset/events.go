package dataset

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// ReadEvents reads a table of events in the set. It has a column time (as the
// set's own time is written), seconds (from the start of the recording) or row
// (from 1) and, if the set holds several recordings, a column recording.
func (s *Set) ReadEvents(path string) ([]Event, error) {
	units := []string{"time", "date", "seconds", "row"}
	records, err := ReadTable(path, units...)
	if err != nil {
		return nil, err
	}
	when := records.Column(units...)
	which := records.Column(Recording)
	recordings, err := s.Groups(Recording)
	if when < 0 || which < 0 && len(recordings) > 1 || err != nil {
		return nil,
			fmt.Errorf("%s: the header must name a column time, seconds or row, and recording if there are several", path)
	}
	views := make([]*Set, len(recordings))
	unit := strings.ToLower(records[0][when])
	places, err := s.eventPlaces(records[1:], when, unit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var events []Event
	for i, record := range records[1:] {
		k := 0
		if which >= 0 {
			k = slices.IndexFunc(recordings, func(g Group) bool {
				return g.Value == record[which] || strings.TrimSuffix(g.Value, filepath.Ext(g.Value)) == record[which]
			})
			if k < 0 {
				return nil, fmt.Errorf("%s: there is no recording %q; the first is named %q", path,
					record[which], recordings[0].Value)
			}
		}
		spans := recordings[k].Spans
		if views[k] == nil {
			views[k] = s.Take(Span{spans[0].Start, spans[len(spans)-1].End})
		}
		row, err := views[k].eventRow(unit, places[i])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		events = append(events, Event{Row: spans[0].Start + row, Label: record[when]})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.Row - b.Row })
	return events, nil
}

// eventPlaces reads the column that says when, and writes it in the plain way.
func (s *Set) eventPlaces(records Table, when int, unit string) ([]string, error) {
	numbers, err := records.Numbers(when)
	if err != nil && (unit == "time" || unit == "date") {
		return records.Dates(when, s.Options)
	}
	return texts(&frame.Column{Numbers: numbers}), err
}

func (s *Set) eventRow(unit, text string) (int, error) {
	if unit == "time" || unit == "date" {
		return s.Locate(text)
	}
	at, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%q is not a number", text)
	case unit == "row":
		at--
	case s.Rate == 0 || len(s.Sequences) > 1:
		return 0, fmt.Errorf("seconds need the rate of the data and a recording without holes; give rate, or a column time")
	default:
		at = math.Round(at * s.Rate)
	}
	if !(at >= 0 && at < float64(s.Rows())) {
		return 0, fmt.Errorf("the event at %s %s is outside the recording's %d rows", unit, text, s.Rows())
	}
	return int(at), nil
}
