package season

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/sdk"
)

// The values of the option "periods" that are not lists.
const (
	findPeriods = "auto"
	noPeriods   = "none"
)

// noCountry is the value of the option "country" that asks for no holidays.
const noCountry = "none"

var errNoDates = errors.New("holidays need data with dates, a week or less apart; leave out the country")

// days holds the length of each calendar cycle and each unit of a duration.
var days = map[string]float64{
	"s": 1.0 / 86400, "min": 1.0 / 1440, "h": 1.0 / 24, "d": 1, "w": 7, "mo": 365.25 / 12, "y": 365.25,
	"hourly": 1.0 / 24, "daily": 1, "weekly": 7, "monthly": 365.25 / 12, "quarterly": 365.25 / 4, "yearly": 365.25,
}

// parsePeriods reads a list of periods, and returns them shortest first.
func parsePeriods(text string, calendar []sdk.Cycle) ([]sdk.Cycle, error) {
	var cycles []sdk.Cycle
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == ',' }) {
		steps, err := parsePeriod(word, calendar)
		if err != nil {
			return nil, err
		}
		if !(steps >= 2 && steps <= 1e9) {
			return nil, fmt.Errorf("the period %q is %.3g steps of the data; a season needs from 2 to 1e9", word, steps)
		}
		c := sdk.Cycle{Steps: steps}
		for _, known := range calendar {
			if math.Abs(known.Steps/steps-1) < 1e-3 {
				c = known
			}
		}
		cycles = append(cycles, c)
	}
	slices.SortFunc(cycles, func(a, b sdk.Cycle) int { return cmp.Compare(a.Steps, b.Steps) })
	return slices.Compact(cycles), nil
}

// parsePeriod returns the steps in a number of steps, a duration or a cycle's name.
// A duration is measured against the nearest cycle of the calendar, so that a week
// of business days has five steps.
func parsePeriod(word string, calendar []sdk.Cycle) (float64, error) {
	number := strings.TrimRight(word, "abcdefghijklmnopqrstuvwxyz")
	unit := word[len(number):]
	count, err := strconv.ParseFloat(cmp.Or(number, "1"), 64)
	switch {
	case err != nil || unit != "" && days[unit] == 0:
		return 0, fmt.Errorf("%q is not a period; give steps (24), a duration in s, min, h, d, w, mo or y (7d), "+
			"or a name (yearly)", word)
	case unit == "":
		return count, nil
	}
	length, steps, nearest := count*days[unit], 0.0, math.Inf(1)
	for _, c := range calendar {
		if distance := math.Abs(math.Log(math.Abs(length) / days[c.Name])); distance < nearest {
			steps, nearest = length/days[c.Name]*c.Steps, distance
		}
	}
	if len(calendar) == 0 {
		return 0, fmt.Errorf("the period %q needs data with dates; give it as a number of steps", word)
	}
	return math.Round(steps*1e6) / 1e6, nil
}
