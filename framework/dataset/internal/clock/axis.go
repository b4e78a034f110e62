package clock

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Axis says what the numbers in a time column mean.
type Axis struct {
	// Dated says that they are dates, and Timed that some date is not at midnight.
	Dated, Timed bool
	// Unit is the length of a second, or 0 if unknown.
	Unit float64
	// Zone is the zone of the local clock, if the dates are instants in UTC. Without
	// it they are what the clock showed.
	Zone *time.Location
	// Naive says that the zone was inferred, and that the file writes no offsets.
	Naive bool
}

// Dates is the axis of dates without a zone, and Seconds that of durations.
var (
	Dates   = Axis{Dated: true, Unit: Second}
	Seconds = Axis{Unit: 1}
)

func (a Axis) place(s Stamp) float64 {
	switch {
	case !s.Dated:
		return s.Wall / Second
	case s.Zoned && a.Zone != nil && !a.Naive:
		return s.Wall - s.Offset
	}
	return a.Instant(s.Wall)
}

// Label writes a time, in ISO 8601 if it is a date.
func (a Axis) Label(t float64) string {
	switch {
	case !a.Dated:
		return strconv.FormatFloat(t, 'f', -1, 64)
	case a.Zone != nil && !a.Naive:
		return ToTime(t).In(a.Zone).Format(time.RFC3339Nano)
	case a.Timed:
		return ToTime(a.Wall(t)).Format("2006-01-02T15:04:05.999999")
	}
	return ToTime(t).Format(time.DateOnly)
}

// Period returns the first and the last instant that a label names: all of the
// year for 2024, and all of the day for 2024-01-31.
func (a Axis) Period(label string, order Order) (first, last float64, err error) {
	label = strings.TrimSpace(label)
	if !a.Dated {
		if s, ok := Parse(label, DayFirst); ok && !s.Dated && a.Unit == 1 {
			return a.place(s), a.place(s), nil
		}
		t, err := strconv.ParseFloat(label, 64)
		if err != nil || math.IsNaN(t) {
			return 0, 0, fmt.Errorf("%q is not a number, as the times in the data are", label)
		}
		return t, t, nil
	}
	for layout, months := range map[string]int{"2006": 12, "2006-01": 1, "200601": 1} {
		if t, err := time.Parse(layout, label); err == nil {
			return a.Instant(FromTime(t)), a.Instant(FromTime(t.AddDate(0, months, 0))) - 1, nil
		}
	}
	stamps, err := parseInAnyOrder([]string{label}, order)
	if err != nil || !stamps[0].Dated {
		return 0, 0, fmt.Errorf("%q is not a clear date; write it like 2024-01-31 or 2024-01-31T13:45:00", label)
	}
	first = a.place(stamps[0])
	if stamps[0].Timed {
		return first, first, nil
	}
	return first, a.Instant(stamps[0].Wall+Day) - 1, nil
}
