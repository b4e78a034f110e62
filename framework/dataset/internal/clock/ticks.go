package clock

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// nanoseconds gives the length of the units that NumPy and pandas count in.
var nanoseconds = map[string]int64{
	"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "m": 60e9, "min": 60e9, "h": 3600e9, "D": 86400e9, "W": 7 * 86400e9,
	"N": 1, "U": 1e3, "L": 1e6, "S": 1e9, "T": 60e9, "H": 3600e9,
}

// SecondsFromTicks returns the way to read a duration in a unit such as ns.
func SecondsFromTicks(unit string) (seconds func(ticks int64) float64, ok bool) {
	length, ok := nanoseconds[unit]
	return func(ticks int64) float64 { return float64(ticks) * float64(length) / 1e9 }, ok
}

// FromTicks returns the way to read a count of units since 1970. A pandas period, such as
// Q-MAR or 2W-FRI, is read as its first moment.
func FromTicks(unit string) (date func(ticks int64) float64, ok bool) {
	unit, end, _ := strings.Cut(strings.TrimLeft(unit, "0123456789"), "-")
	if months := map[string]int64{"M": 1, "Q": 3, "Y": 12, "A": 12}[unit]; months > 0 {
		last, err := time.Parse("Jan", cmp.Or(end, "Dec"))
		return func(ticks int64) float64 {
			return FromTime(time.Date(1969, last.Month()+1+time.Month(ticks*months), 1, 0, 0, 0, 0, time.UTC))
		}, err == nil
	}
	// 1970 began on a Thursday, three days into a week.
	switch length, known := nanoseconds[unit]; {
	case unit == "B":
		return func(ticks int64) float64 { return (float64(ticks) + 2*math.Floor(float64(ticks+3)/5)) * Day }, true
	case unit == "W" && end != "":
		last := slices.Index(strings.Fields("SUN MON TUE WED THU FRI SAT"), end)
		return func(ticks int64) float64 { return float64(7*(ticks-1)-3+int64(last)) * Day }, last >= 0
	case length == 1:
		return func(ticks int64) float64 { return float64(ticks/1e3) + math.Round(float64(ticks%1e3)/1e3) }, true
	default:
		return func(ticks int64) float64 { return float64(ticks) * float64(length/1e3) }, known
	}
}
