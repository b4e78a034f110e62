package clock

import (
	"math"
	"regexp"
	"strconv"
	"sync"
	"time"
)

// Weeks is a way to number weeks: the weekday that they start on. A year's first is the one that holds 4 January.
type Weeks time.Weekday

// The weeks of ISO 8601, and those of American epidemiology (MMWR).
const (
	isoWeeks  = Weeks(time.Monday)
	mmwrWeeks = Weeks(time.Sunday)
)

// WeeksOf returns the weeks of ISO 8601, unless a year has a 53rd that only MMWR gives it.
func WeeksOf(years, numbers []float64) Weeks {
	for row, number := range numbers {
		if number != 53 {
			continue
		}
		if _, ok := isoWeeks.Start(years[row], number); !ok {
			return mmwrWeeks
		}
	}
	return isoWeeks
}

// Start returns the first day of a week, if the year has it.
func (w Weeks) Start(year, number float64) (float64, bool) {
	fourth, ok := FromParts(year, 1, 4)
	start := fourth - float64((7+int(ToTime(fourth).Weekday())-int(w))%7)*Day + 7*(number-1)*Day
	return start, ok && number == math.Trunc(number) && float64(ToTime(start+3*Day).Year()) == year
}

// FromYearDay returns the date of a day of the year, from 1, if the year has it.
func FromYearDay(year, day float64) (float64, bool) {
	first, ok := FromParts(year, 1, 1)
	date := first + math.Round((day-1)*Day)
	return date, ok && float64(ToTime(date).Year()) == year
}

// weekDate matches 2024-W05, 2024W05, 2024 W5 and 2024-W05-3.
var weekDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})-?[Ww](\d\d?)(?:-?([1-7]))?$`)
})

func parseWeek(text string) (float64, bool) {
	parts := weekDate().FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	year, _ := strconv.ParseFloat(parts[1], 64)
	number, _ := strconv.ParseFloat(parts[2], 64)
	day, _ := strconv.ParseFloat(parts[3], 64) // an absent one is 0
	start, ok := isoWeeks.Start(year, number)
	return start + max(day-1, 0)*Day, ok
}
