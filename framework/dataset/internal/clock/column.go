package clock

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/parallel"
)

// RowError is a fault in one row of a column.
type RowError struct {
	Row     int
	Message string
}

func (e *RowError) Error() string { return e.Message }

// ParseColumn reads dates, with NaN for the empty ones. Without an order it
// takes the only one that fits every row. An error is a *RowError.
func ParseColumn(texts []string, order Order) ([]float64, Axis, error) {
	stamps, err := parseInAnyOrder(texts, order)
	if err != nil {
		return nil, Axis{}, err
	}
	first := stamps[max(0, slices.IndexFunc(texts, func(text string) bool { return text != "" }))]
	for row, s := range stamps {
		if texts[row] == "" {
			continue
		}
		if s.Zoned != first.Zoned || s.Dated != first.Dated {
			return nil, Axis{}, &RowError{row,
				fmt.Sprintf("%q differs from the first row in having a date or a time zone; write all times one way", texts[row])}
		}
	}
	axis := Axis{Dated: first.Dated, Unit: Second}
	if first.Zoned && first.Dated {
		axis.Zone = zoneOf(stamps)
	}
	times := make([]float64, len(texts))
	for row, s := range stamps {
		times[row] = axis.place(s)
		if texts[row] == "" {
			times[row] = math.NaN()
		}
	}
	if !axis.Dated {
		axis.Unit = 1
		if !slices.ContainsFunc(stamps, func(s Stamp) bool { return s.Elapsed }) {
			passMidnights(times)
		}
	}
	return times, axis, nil
}

// passMidnights makes times of day, in seconds, run on past midnight.
func passMidnights(times []float64) {
	const day = Day / Second
	days := 0.0
	for row := 1; row < len(times); row++ {
		if times[row]+days < times[row-1]-day/2 {
			days += day
		}
		times[row] += days
	}
}

func parseInAnyOrder(texts []string, order Order) ([]Stamp, error) {
	if order != "" {
		stamps, bad := parseAll(texts, order)
		return stamps, badDate(texts, bad)
	}
	dayFirst, bad := parseAll(texts, DayFirst)
	if bad == len(texts) && !slices.ContainsFunc(dayFirst, func(s Stamp) bool { return s.Ordered }) {
		return dayFirst, nil
	}
	monthFirst, otherBad := parseAll(texts, MonthFirst)
	if otherBad > bad {
		return monthFirst, badDate(texts, otherBad)
	}
	if otherBad == len(texts) {
		if dayFirstEven := unbroken(dayFirst); dayFirstEven != unbroken(monthFirst) {
			if dayFirstEven {
				return dayFirst, nil
			}
			return monthFirst, nil
		}
		for row, text := range texts {
			// Dates with points are written day first everywhere.
			if date, _ := split(text); dayFirst[row] != monthFirst[row] && !strings.Contains(date, ".") {
				return nil, &RowError{row,
					fmt.Sprintf("in %q, day and month cannot be told apart; use --date-order dmy or --date-order mdy", text)}
			}
		}
	}
	return dayFirst, badDate(texts, bad)
}

// unbroken reports whether more than a dozen dates make a clock without holes,
// which with day and month swapped they do not.
func unbroken(stamps []Stamp) bool {
	var times []float64
	for _, s := range stamps {
		if s.Dated {
			times = append(times, s.Wall)
		}
	}
	slices.Sort(times)
	times = slices.Compact(times)
	r := Infer([][]float64{times}, Dates)
	for i := 1; i < len(times); i++ {
		if r.Absent(times[i-1], times[i], Dates) > 0 {
			return false
		}
	}
	return r.Regular && len(times) > 12
}

// parseAll also returns the first row that is no date, or the number of rows.
func parseAll(texts []string, order Order) ([]Stamp, int) {
	const batch = 2048
	stamps := make([]Stamp, len(texts))
	err := parallel.ForBlocks(len(texts), batch, func(start, end int) error {
		for row := start; row < end; row++ {
			var ok bool
			if stamps[row], ok = Parse(texts[row], order); !ok && texts[row] != "" {
				return &RowError{Row: row}
			}
		}
		return nil
	})
	if bad, ok := errors.AsType[*RowError](err); ok {
		return stamps, bad.Row
	}
	return stamps, len(texts)
}

func badDate(texts []string, row int) error {
	if row == len(texts) {
		return nil
	}
	return &RowError{row,
		fmt.Sprintf(
			"%.60q is not a date, or not in the order of the others; write it like 2024-01-31 13:45:00, or use --time none",
			texts[row])}
}
