package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// TimeLabel returns the time of a row, in ISO 8601 if it is a date. Without
// time it returns the row's number, counted from 1.
func (s *Set) TimeLabel(row int) string {
	if s.times == nil {
		return strconv.Itoa(row + 1)
	}
	return s.axis.Label(s.times[row])
}

// FutureLabels returns the times of the n rows after the last: business days
// stay business days, and months stay months. It returns nil without time, and
// for a single row, which shows no step.
func (s *Set) FutureLabels(n int) []string {
	if len(s.times) == 0 || s.rhythm.Step == 0 {
		return nil
	}
	labels := make([]string, n)
	for k, t := range s.timesAfter(s.times[len(s.times)-1], n) {
		labels[k] = s.axis.Label(t)
	}
	return labels
}

// timesAfter returns those of the n rows after one. A business clock passes over the declared holidays.
func (s *Set) timesAfter(last float64, n int) []float64 {
	closed := s.Options.Holidays != nil && s.rhythm.Business()
	times := make([]float64, 0, n)
	for steps := 1; len(times) < n; steps++ {
		t := s.rhythm.After(last, steps, s.axis)
		if !closed || !slices.Contains(s.Options.Holidays, DayOf(s.axis.Label(t))) {
			times = append(times, t)
		}
	}
	return times
}

// DayOf returns the date in a time's label.
func DayOf(label string) string {
	day, _, _ := strings.Cut(strings.ReplaceAll(label, "T", " "), " ")
	return day
}

// Locate returns the first row at or after a time. To look in one recording of
// several, Take it first.
func (s *Set) Locate(label string) (row int, err error) {
	if len(s.times) == 0 {
		return 0, fmt.Errorf("%q cannot be placed: %w", label, errNoTime)
	}
	t, _, err := s.axis.Period(label, s.Options.order())
	if err != nil {
		return 0, err
	}
	for _, q := range s.Sequences {
		if k, _ := slices.BinarySearch(s.times[q.Start:q.End], t); q.Start+k < q.End {
			return q.Start + k, nil
		}
	}
	return 0, fmt.Errorf("%s is after the last row, at %s", label, s.TimeLabel(s.Rows()-1))
}

var errNoTime = errors.New("the data have no time; name its column with --time")

// Clock describes the step of time, such as "business days", or is "".
func (s *Set) Clock() string {
	if s.times == nil {
		return ""
	}
	return s.rhythm.String()
}
