// Package clock reads dates and times, and finds the rhythm of a series.
//
// A date is a float64 of microseconds since 1970, which is exact for 285 years
// either way, and for whole seconds far beyond.
package clock

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Lengths of time, in microseconds.
const (
	Second = 1e6
	Hour   = 3600 * Second
	Day    = 24 * Hour
)

// Order is the order of the parts in a date such as 01/02/03.
type Order string

// The orders. A year of four digits or a month's name needs none.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// Stamp is a date and time as written.
type Stamp struct {
	// Wall is what the local clock showed, and Offset its lead over UTC.
	Wall, Offset float64
	// Dated, Timed and Zoned say which parts were written.
	Dated, Timed, Zoned bool
	// Elapsed says that it is a duration, and no time of day.
	Elapsed bool
	// Ordered says that the reading depends on the Order.
	Ordered bool
}

var (
	dateLayouts = []string{
		"2006-1-2", "20060102", "2006-1", "1-2006", "2006M1",
		"2-Jan-2006", "2-January-2006", "Jan-2-2006", "January-2-2006", "2006-Jan-2", "2-Jan-06", "2Jan2006",
		"Jan-2006", "January-2006", "2006-Jan", "Jan-06",
		"Mon-2-Jan-2006", "Mon-Jan-2-2006", "Monday-January-2-2006", "Monday-2-January-2006",
	}
	orderedLayouts = map[Order][]string{
		DayFirst:   {"2-1-2006", "2-1-06"},
		MonthFirst: {"1-2-2006", "1-2-06"},
		YearFirst:  {"06-1-2"},
	}
	timeLayouts = []string{
		"15:04:05", "15:04", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00", "15:04Z0700",
		"15:04Z07", "3:04PMZ07", "3:04:05PMZ07",
		"3:04:05PM", "3:04PM", "3:04:05PMZ07:00", "15.04.05",
	}
	quarters = strings.NewReplacer("-Q1", "-1", "-Q2", "-4", "-Q3", "-7", "-Q4", "-10", "Q1",
		"-1", "Q2", "-4", "Q3", "-7", "Q4", "-10")
	zoneNames = strings.NewReplacer(" ", "", "UTC+", "+", "UTC-", "-", "GMT+", "+", "GMT-", "-", "UTC", "Z", "GMT", "Z")
)

// Parse reads a date, a time of day, or both.
func Parse(text string, order Order) (Stamp, bool) {
	if len(text) > 64 || !strings.ContainsAny(text, "0123456789") {
		return Stamp{}, false
	}
	date, timeOfDay := split(text)
	var s Stamp
	if strings.Contains(text, " day") || date != "" && !s.readDate(date, order) ||
		timeOfDay != "" && !s.readTime(timeOfDay) {
		return parseDuration(text)
	}
	return s, s.Dated || s.Timed
}

// elapsed matches durations as pandas and Python write them, and hours past 24.
var elapsed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(-?\d+) days?,? ?\+?)?(?:(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?))?$`)
})

func parseDuration(text string) (Stamp, bool) {
	parts := elapsed().FindStringSubmatch(text)
	if parts == nil {
		return Stamp{}, false
	}
	s := Stamp{Timed: true, Elapsed: true}
	for k, unit := range []float64{Day, Hour, 60 * Second, Second} {
		count, _ := strconv.ParseFloat(parts[k+1], 64) // an absent part is 0
		s.Wall += math.Round(count * unit)
	}
	return s, true
}

// Is reports whether text is a date or a time in any order.
func Is(text string) bool {
	_, ok := Parse(text, DayFirst)
	if !ok {
		_, ok = Parse(text, MonthFirst)
	}
	return ok
}

func split(text string) (date, timeOfDay string) {
	at := strings.IndexByte(text, ':')
	if at >= 0 {
		at = len(strings.TrimRight(text[:at], "0123456789"))
	} else if at = strings.LastIndexByte(text, ' ') + 1; at == 0 || strings.Count(text[at:], ".") != 2 {
		return text, ""
	}
	return strings.TrimRight(text[:at], " ,_T"), text[at:]
}

func (s *Stamp) readDate(text string, order Order) bool {
	t, err := time.Parse(time.DateOnly, text)
	s.Dated = err == nil
	if !s.Dated {
		if strings.Contains(text, " ") && strings.Trim(text, "0123456789-/., ") == "" {
			return false // several numbers, such as 1.5 10
		}
		parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-/., 年月日", r) })
		text = quarters.Replace(strings.Join(parts, "-"))
		if strings.ContainsAny(text, "Ww") {
			if s.Wall, s.Dated = parseWeek(text); s.Dated {
				return true
			}
		}
		if t, s.Ordered = firstLayout(orderedLayouts[order], text); s.Ordered {
			s.Dated = true
		} else {
			t, s.Dated = firstLayout(dateLayouts, text)
		}
	}
	s.Wall = FromTime(t)
	return s.Dated
}

func (s *Stamp) readTime(text string) bool {
	if at := strings.LastIndexByte(text, ' '); at >= 0 {
		if offset, ok := abbreviations[text[at+1:]]; ok {
			text = text[:at+1] + offset
		}
	}
	if len(text) > len(time.TimeOnly) || strings.Contains(text, " ") || strings.ContainsAny(text, "mM") {
		text = zoneNames.Replace(strings.ToUpper(text))
	}
	if text == "24:00" || text == "24:00:00" {
		text, s.Wall = "00:00", s.Wall+Day
	}
	var t time.Time
	t, s.Timed = firstLayout(timeLayouts, text)
	_, offset := t.Zone()
	s.Offset = float64(offset) * Second
	s.Zoned = strings.ContainsAny(text, "Z+-")
	s.Wall += float64(t.Hour()*3600+t.Minute()*60+t.Second())*Second + math.Round(float64(t.Nanosecond())/1e3)
	return s.Timed
}

func firstLayout(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			// A year of two digits lies between 1950 and 2049.
			if t.Year() >= 2050 && !strings.Contains(layout, "2006") {
				t = t.AddDate(-100, 0, 0)
			}
			return t, true
		}
	}
	return time.Time{}, false
}

// FromTime returns t as a date.
func FromTime(t time.Time) float64 { return float64(t.UnixMicro()) }

// ToTime returns a date as a time in UTC.
func ToTime(date float64) time.Time { return time.UnixMicro(int64(date)).UTC() }

// FromSerial reads a spreadsheet's count of days, to the millisecond.
func FromSerial(days float64) float64 {
	const daysTo1970 = 25569
	return math.Round((days-daysTo1970)*Day/1e3) * 1e3
}

// FromParts returns the date with these parts, if the calendar has it.
func FromParts(year, month, day float64) (float64, bool) {
	t := time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
	return FromTime(t), float64(t.Year()) == year && float64(t.Month()) == month && float64(t.Day()) == day
}

// FromDigits reads a number such as 20240131 or 202401.
func FromDigits(x float64) (float64, bool) {
	if x < 1e6 && x == math.Trunc(x) {
		x = x*100 + 1
	}
	if !(x >= 1600_00_00 && x < 2200_00_00) {
		return 0, false
	}
	return FromParts(math.Floor(x/1e4), math.Mod(math.Floor(x/100), 100), math.Mod(x, 100))
}

// FromUnix reads seconds, milliseconds, microseconds or nanoseconds since 1970,
// which between 1973 and 2286 their size tells apart.
func FromUnix(x float64) (float64, bool) {
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if x >= 1e8*perSecond && x < 1e10*perSecond {
			return math.Round(x * (Second / perSecond)), true
		}
	}
	return 0, false
}
