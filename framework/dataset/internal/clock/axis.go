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
	// Dated says that they are dates, and UTC that they had time zones.
	Dated, UTC bool
	// Timed says that some date is not at midnight.
	Timed bool
	// Unit is the length of a second, or 0 if unknown.
	Unit float64
}

func (a Axis) place(s Stamp) float64 {
	switch {
	case !s.Dated:
		return s.Wall / Second
	case a.UTC:
		return s.Wall - s.Offset
	}
	return s.Wall
}

// Label writes a time, in ISO 8601 if it is a date.
func (a Axis) Label(t float64) string {
	switch {
	case !a.Dated:
		return strconv.FormatFloat(t, 'f', -1, 64)
	case a.UTC:
		return ToTime(t).Format(time.RFC3339Nano)
	case a.Timed:
		return ToTime(t).Format("2006-01-02T15:04:05.999999")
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
			return FromTime(t), FromTime(t.AddDate(0, months, 0)) - 1, nil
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
	return first, first + Day - 1, nil
}
