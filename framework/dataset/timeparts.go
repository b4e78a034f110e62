package dataset

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// The names of the columns that make a date.
var (
	yearKeys    = []string{"year", "yr", "iso year", "isoyear", "epi year", "epiyear", "mmwr year"}
	weekKeys    = []string{"week", "wk", "iso week", "isoweek", "epi week", "epiweek", "mmwr week", "week of year"}
	yearDayKeys = []string{"yday", "doy", "day of year", "dayofyear", "julian day", "jday"}
	quarterKeys = []string{"quarter", "qtr"}
	weekdayKeys = []string{"weekday", "day of week", "dayofweek", "day"}
)

// calendarParts returns the year, and the columns that divide it most finely.
func (d *draft) calendarParts() (best []*frame.Column) {
	timeOfDay := [][]string{{"hour"}, {"minute"}, {"second"}}
	for _, scheme := range [][][]string{
		slices.Concat([][]string{yearKeys, {"month"}, {"day"}}, timeOfDay),
		slices.Concat([][]string{yearKeys, yearDayKeys}, timeOfDay),
		{yearKeys, weekKeys, weekdayKeys},
		{yearKeys, quarterKeys},
	} {
		var parts []*frame.Column
		for _, keys := range scheme {
			c := d.findByKey(keys...)
			if c == nil || c.Text != nil {
				break
			}
			parts = append(parts, c)
		}
		if len(parts) > 1 && (best == nil || distinctTimes(parts) > distinctTimes(best)) {
			best = parts
		}
	}
	return best
}

func distinctTimes(parts []*frame.Column) int {
	times, _ := timesFromParts(parts) // parts that make no date give none
	slices.Sort(times)
	return len(slices.Compact(times))
}

// timesFromParts joins a year and the columns that divide it.
func timesFromParts(columns []*frame.Column) ([]float64, error) {
	parts := make([][]float64, len(columns))
	for k, c := range columns {
		if parts[k] = c.Numbers; c.Text != nil {
			parts[k] = slices.Repeat([]float64{math.NaN()}, len(c.Text))
		}
	}
	part := func(k, row int, absent float64) float64 {
		if k >= len(parts) {
			return absent
		}
		return parts[k][row]
	}
	years := parts[0]
	date := func(row int) (float64, bool) { return clock.FromParts(years[row], parts[1][row], part(2, row, 1)) }
	hours := 3
	switch name := key(columns[1].Name); {
	case slices.Contains(yearDayKeys, name):
		date = func(row int) (float64, bool) { return clock.FromYearDay(years[row], parts[1][row]) }
		hours = 2
	case slices.Contains(quarterKeys, name):
		date = func(row int) (float64, bool) { return clock.FromParts(years[row], 3*parts[1][row]-2, 1) }
	case slices.Contains(weekKeys, name):
		weeks, firstDay := clock.WeeksOf(years, parts[1]), 1.0
		if len(parts) > 2 && slices.Contains(parts[2], 0) {
			firstDay = 0
		}
		date = func(row int) (float64, bool) {
			start, ok := weeks.Start(years[row], parts[1][row])
			day := part(2, row, firstDay) - firstDay
			return start + day*clock.Day, ok && day >= 0 && day < 7
		}
	}
	times := slices.Clone(years)
	for row := range times {
		if math.IsNaN(years[row]) {
			continue
		}
		day, ok := date(row)
		if !ok {
			return nil, &clock.RowError{
				Row: row, Message: "the year and the columns beside it make no date; correct them, or use --time none",
			}
		}
		seconds := 3600*part(hours, row, 0) + 60*part(hours+1, row, 0) + part(hours+2, row, 0)
		times[row] = day + math.Round(seconds*clock.Second)
	}
	return times, nil
}

// digitReader returns the way to read a column of numbers such as 20240131, 202401 or, as weeks, 202427; or nil.
func digitReader(c *frame.Column) func(float64) (float64, bool) {
	weekly := strings.Contains(key(c.Name), "week") || strings.HasSuffix(key(c.Name), "ww")
	if !weekly && convertible(c.Numbers, clock.FromDigits) {
		return clock.FromDigits
	}
	inRange := func(x float64) (float64, bool) { return x, x >= 1900_00 && x < 2100_00 && math.Mod(x, 100) <= 53 }
	if convertible(c.Numbers, inRange) {
		years, numbers := make([]float64, len(c.Numbers)), make([]float64, len(c.Numbers))
		for row, x := range c.Numbers {
			years[row], numbers[row] = math.Floor(x/100), math.Mod(x, 100)
		}
		weeks := clock.WeeksOf(years, numbers)
		read := func(x float64) (float64, bool) { return weeks.Start(math.Floor(x/100), math.Mod(x, 100)) }
		// Without the name, only the turn of a year tells weeks from a count.
		if convertible(c.Numbers, read) && (weekly || slices.Contains(numbers, 52) && slices.Contains(numbers, 1)) {
			return read
		}
	}
	if convertible(c.Numbers, clock.FromDigits) {
		return clock.FromDigits
	}
	return nil
}

// timePart returns the function that gives one of the TimeColumns of a date, or nil unless each of them has one.
func (s *Set) timePart(name string) func(time.Time) int {
	if len(s.TimeColumns) < 2 || !slices.Contains(s.TimeColumns, name) {
		return nil
	}
	weekly := len(s.TimeColumns) == 2 && slices.Contains(weekKeys, key(s.TimeColumns[1]))
	parts := map[string]func(time.Time) int{
		"month": func(t time.Time) int { return int(t.Month()) },
		"day":   time.Time.Day, "hour": time.Time.Hour, "minute": time.Time.Minute, "second": time.Time.Second,
	}
	add := func(keys []string, part func(time.Time) int) {
		for _, key := range keys {
			parts[key] = part
		}
	}
	add(yearKeys, time.Time.Year)
	add(yearDayKeys, time.Time.YearDay)
	add(quarterKeys, func(t time.Time) int { return (int(t.Month()) + 2) / 3 })
	if weekly { // a week belongs to the year of its fourth day
		add(yearKeys, func(t time.Time) int { return t.AddDate(0, 0, 3).Year() })
		add(weekKeys, func(t time.Time) int { return (t.AddDate(0, 0, 3).YearDay() + 6) / 7 })
	}
	if slices.ContainsFunc(s.TimeColumns, func(other string) bool { return parts[key(other)] == nil }) {
		return nil
	}
	return parts[key(name)]
}
