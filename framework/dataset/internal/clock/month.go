package clock

import (
	"math"
	"slices"
	"time"
)

// monthDay is a rule that picks a day of every month.
type monthDay struct {
	// Day is a day of the month, or the last in a shorter month.
	Day int `json:"day"`
	// On lists the weekdays that are allowed, as bits from Sunday's up. From any other
	// the day moves by Roll, or the other way if that would leave the month.
	On   uint8 `json:"on,omitempty"`
	Roll int   `json:"roll,omitempty"`
}

// monthDays lists the rules, the likelier first: the 30th, the last or first business
// day, the third Friday.
func monthDays() (rules []monthDay) {
	const mondayToFriday = 0b0111110
	for _, roll := range []int{0, -1, 1} {
		for day := 31; day >= 1; day-- {
			rules = append(rules, monthDay{day, mondayToFriday, roll})
		}
	}
	for weekday := range 7 {
		for _, day := range []int{7, 14, 21, 28, 31} {
			rules = append(rules, monthDay{day, 1 << weekday, -1})
		}
	}
	return rules
}

// in returns the midnight of the rule's day in a month, counted as monthOf does.
func (d monthDay) in(month int) float64 {
	last := time.Date(0, time.Month(month+2), 0, 0, 0, 0, 0, time.UTC)
	start := last.AddDate(0, 0, min(0, d.Day-last.Day()))
	for _, roll := range []int{d.Roll, -d.Roll} {
		for date := start; roll != 0 && date.Month() == last.Month(); date = date.AddDate(0, 0, roll) {
			if d.On>>date.Weekday()&1 == 1 {
				return FromTime(date)
			}
		}
	}
	return FromTime(start)
}

// monthOf counts the months since January of the year 0.
func monthOf(wall float64) int {
	year, month, _ := ToTime(wall).Date()
	return 12*year + int(month) - 1
}

func midnight(wall float64) float64 { return Day * math.Floor(wall/Day) }

// bestDay returns the rule that gives most of the dates, and how many.
func bestDay(dates []float64) (best monthDay, most int) {
	best = monthDay{Day: ToTime(dates[len(dates)-1]).Day()}
	for _, rule := range monthDays() {
		hits := 0
		for _, date := range dates {
			if rule.in(monthOf(date)) == midnight(date) {
				hits++
			}
		}
		if hits > most {
			best, most = rule, hits
		}
	}
	return best, most
}

// inferMonths finds a series with one row in every so many months, or with two or
// three in each. The sorted steps of its times are given.
func (r *Rhythm) inferMonths(recordings [][]float64, steps []float64, axis Axis) bool {
	const month, recent = 30.4 * Day, 72
	inMonth := max(1, int(math.Round(month/r.Step)))
	weeks := len(steps) >= 4 && math.Mod(r.Step, 7*Day) == 0 && steps[0] == steps[len(steps)*9/10]
	if inMonth > 3 || weeks {
		return false
	}
	months := differences(recordings, func(t float64) float64 { return float64(monthOf(axis.Wall(t))) })
	if inMonth == 1 && (months[0] == 0 || r.Step < 28*Day) {
		return false
	}
	times := slices.MaxFunc(recordings, func(a, b []float64) int { return len(a) - len(b) })
	times = times[max(0, len(times)-recent):]
	byMonth := map[int][]float64{}
	for _, t := range times {
		byMonth[monthOf(axis.Wall(t))] = append(byMonth[monthOf(axis.Wall(t))], axis.Wall(t))
	}
	days, hits := make([]monthDay, inMonth), 0
	for k := range days {
		var dates []float64
		for _, rows := range byMonth {
			if len(rows) == inMonth {
				dates = append(dates, rows[k])
			}
		}
		if len(dates) < inMonth {
			return false
		}
		slices.Sort(dates)
		day, n := bestDay(dates)
		days[k], hits = day, hits+n
	}
	if inMonth > 1 && 3*hits < 2*len(times) {
		return false
	}
	r.Months, r.Days, r.Regular = 1, days, true
	if inMonth == 1 {
		r.Months = int(median(months))
	}
	return true
}

// nearestDay returns the position in Days of the day that is nearest to a time.
func (r Rhythm) nearestDay(wall float64) (nearest int) {
	distance := func(k int) float64 { return math.Abs(r.Days[k].in(monthOf(wall)) - wall) }
	for k := 1; k < len(r.Days); k++ {
		if distance(k) < distance(nearest) {
			nearest = k
		}
	}
	return nearest
}

func (r Rhythm) placeInMonths(wall float64) float64 {
	return float64(monthOf(wall)/r.Months*len(r.Days) + r.nearestDay(wall))
}

func (r Rhythm) afterMonths(wall float64, steps int) float64 {
	k := r.nearestDay(wall) + steps
	return r.Days[k%len(r.Days)].in(monthOf(wall)+k/len(r.Days)*r.Months) + wall - midnight(wall)
}
