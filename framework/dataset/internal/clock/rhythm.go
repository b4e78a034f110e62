package clock

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

// longestClosure is the longest that a market's holiday lasts.
const longestClosure = 14 * Day

// Rhythm is how time moves from one row to the next.
type Rhythm struct {
	// Step is the usual difference, or 0 if there is no pair of rows.
	Step float64
	// Regular says that most rows are one step apart.
	Regular bool
	// Months is the step of a monthly, quarterly or yearly series, else 0.
	Months int
	// Closed marks the weekdays that a daily series leaves out.
	Closed [7]bool
	// monthEnd and weekdays say where in the month the rows fall.
	monthEnd, weekdays bool
	// rounded says that uneven steps come from rounding the times.
	rounded bool
}

// Infer finds the rhythm of recordings, each with its times in rising order.
func Infer(recordings [][]float64, axis Axis) Rhythm {
	steps := differences(recordings, func(t float64) float64 { return t })
	if len(steps) == 0 {
		return Rhythm{}
	}
	r := Rhythm{Step: steps[(len(steps)-1)/2]}
	if axis.Dated && r.Step >= 28*Day && r.inferMonths(recordings) {
		return r
	}
	if axis.Dated && near(steps[0], Day) && r.Step < 3.5*Day && r.inferWeek(recordings) {
		return r
	}
	count, sum := 0.0, 0.0
	for _, step := range steps {
		if near(step, r.Step) {
			count, sum = count+1, sum+step
		}
	}
	r.Regular = count >= 0.5*float64(len(steps)) && steps[len(steps)/10] > r.Step/2
	if len(recordings) == 1 && len(steps) >= 20 && count < 0.9*float64(len(steps)) {
		if step, even := evenButRounded(recordings[0], steps[0]); even {
			return Rhythm{Step: step, Regular: true, rounded: true}
		}
	}
	if r.Regular && !(axis.Dated && r.Step >= Day) {
		r.Step = Round(sum / count)
	}
	return r
}

// Round removes the noise that sums and differences leave in the last digits.
func Round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return rounded
}

func near(step, usual float64) bool { return math.Abs(step-usual) < usual/2 }

// differences returns the sorted steps of a function of time.
func differences(recordings [][]float64, f func(float64) float64) []float64 {
	var steps []float64
	for _, times := range recordings {
		steps = slices.Grow(steps, len(times))
		for i := 1; i < len(times); i++ {
			steps = append(steps, f(times[i])-f(times[i-1]))
		}
	}
	slices.Sort(steps)
	return steps
}

// evenButRounded reports whether times lie on a line, to their resolution.
func evenButRounded(times []float64, resolution float64) (step float64, even bool) {
	step = (times[len(times)-1] - times[0]) / float64(len(times)-1)
	for i, t := range times {
		if math.Abs(t-times[0]-float64(i)*step) > resolution {
			return 0, false
		}
	}
	return step, true
}

func monthNumber(t float64) float64 {
	year, month, _ := ToTime(t).Date()
	return float64(year*12 + int(month))
}

func weekend(t time.Time) bool { return t.Weekday() == time.Saturday || t.Weekday() == time.Sunday }

func (r *Rhythm) inferMonths(recordings [][]float64) bool {
	steps := differences(recordings, monthNumber)
	if steps[0] == 0 {
		return false
	}
	r.Months = int(steps[(len(steps)-1)/2])
	r.Regular = true
	r.monthEnd = true
	for _, t := range slices.Concat(recordings...) {
		date := ToTime(t)
		r.monthEnd = r.monthEnd && date.AddDate(0, 0, 5).Month() != date.Month()
		r.weekdays = r.weekdays || date.AddDate(0, 0, 1).Day() != 1
	}
	return true
}

// inferWeek finds the weekdays that the last year of rows passes over.
func (r *Rhythm) inferWeek(recordings [][]float64) bool {
	var seen, passed [7]int
	for _, times := range recordings {
		for i := max(1, len(times)-260); i < len(times); i++ {
			seen[ToTime(times[i]).Weekday()]++
			for t := times[i-1] + Day; t < times[i]-Day/2 && times[i]-times[i-1] <= longestClosure; t += Day {
				passed[ToTime(t).Weekday()]++
			}
		}
	}
	var closed [7]bool
	count := 0
	for day := range closed {
		// One absence makes a closed day of Saturday and Sunday only.
		usual := min(passed[time.Saturday], passed[time.Sunday]) > 0 && (day == int(time.Saturday) || day == int(time.Sunday))
		closed[day] = passed[day] > 10*seen[day] && (usual || passed[day] >= 3)
		if closed[day] {
			count++
		}
	}
	if count == 0 || count > 3 {
		return false
	}
	r.Step = Day
	r.Regular = true
	r.Closed = closed
	return true
}

// Every returns the rhythm of every nth row.
func (r Rhythm) Every(n int) Rhythm {
	r.Step, r.Months = r.Step*float64(n), r.Months*n
	return r
}

// Business reports whether the series skips weekends, and so holidays too.
func (r Rhythm) Business() bool { return r.Closed != [7]bool{} }

// Hole reports whether a row is absent between two times.
func (r Rhythm) Hole(before, after float64) bool {
	switch {
	case !r.Regular || r.rounded:
		return false
	case r.Months > 0:
		return monthNumber(after)-monthNumber(before) > float64(r.Months)
	case r.Business():
		return after-before > longestClosure
	}
	return after-before >= 1.5*r.Step
}

// Rate returns the rows per second, or 0 if that is not constant and known.
func (r Rhythm) Rate(axis Axis) float64 {
	if !r.Regular || r.Months > 0 || r.Business() {
		return 0
	}
	return Round(axis.Unit / r.Step)
}

// After returns the time some steps after t. Holidays are not foreseen.
func (r Rhythm) After(t float64, steps int, axis Axis) float64 {
	switch {
	case r.Months > 0:
		from := ToTime(t)
		date := from.AddDate(0, 0, 1-from.Day()).AddDate(0, steps*r.Months+1, -1)
		if !r.monthEnd {
			return FromTime(date.AddDate(0, 0, min(0, from.Day()-date.Day())))
		}
		for r.weekdays && weekend(date) {
			date = date.AddDate(0, 0, -1)
		}
		return FromTime(date)
	case r.Business():
		for steps *= int(r.Step / Day); steps > 0; {
			t += Day
			if !r.Closed[ToTime(t).Weekday()] {
				steps--
			}
		}
		return t
	case axis.Dated:
		return t + math.Round(float64(steps)*r.Step)
	}
	return Round(t + float64(steps)*r.Step)
}

// Describe puts the rhythm in words.
func (r Rhythm) Describe(axis Axis) string {
	switch {
	case !r.Regular:
		return "irregular"
	case r.Months == 1:
		return "monthly"
	case r.Months > 0:
		return fmt.Sprintf("every %d months", r.Months)
	case r.Business() && r.Step > Day:
		return fmt.Sprintf("every %g business days", r.Step/Day)
	case r.Business():
		return "business days"
	case axis.Dated && r.Step == Day:
		return "daily"
	case axis.Dated && r.Step > Day:
		return fmt.Sprintf("every %g days", r.Step/Day)
	case axis.Unit > 0:
		return "every " + time.Duration(math.Round(r.Step/axis.Unit*1e9)).String()
	}
	return fmt.Sprintf("every %g", r.Step)
}
