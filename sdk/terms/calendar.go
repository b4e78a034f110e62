package terms

import (
	"fmt"
	"math"
	"time"
)

// Recurring returns the days of the month, and the dates, on which x is off zero time after time. x holds
// standardised errors, with NaN for a gap. A day qualifies if the mean of its errors is beyond so many standard
// errors even without the largest, so no single accident makes one.
func Recurring(x []float64, r *Rows, errors float64) (found []Term) {
	const dates = 1300
	if stride := r.Dates.Stride(); stride == 0 || stride >= 2 {
		return nil
	}
	var ofMonth [LastDay + 1]tally
	var ofYear [dates]tally
	days := r.calendar()
	for start, end := 0, 0; start < len(x); start = end {
		var sum, count float64
		for ; end < len(x) && days[end].number == days[start].number; end++ {
			if !math.IsNaN(x[end]) {
				sum += x[end]
				count++
			}
		}
		if count == 0 {
			continue
		}
		score := sum / math.Sqrt(count)
		ofMonth[days[start].date%100].add(score)
		ofYear[days[start].date].add(score)
		if days[start].last {
			ofMonth[LastDay].add(score)
		}
	}
	for index := range ofMonth {
		if ofMonth[index].stands(errors) {
			found = append(found, Term{Kind: DayOfMonth, Index: index})
		}
	}
	for index := range ofYear {
		if ofYear[index].stands(errors) {
			found = append(found, Term{Kind: Date, Index: index})
		}
	}
	return found
}

type tally struct{ count, sum, least, greatest float64 }

func (t *tally) add(x float64) {
	t.count++
	t.sum += x
	t.least = min(t.least, x)
	t.greatest = max(t.greatest, x)
}

func (t *tally) stands(errors float64) bool {
	return t.count >= 2 && max(t.sum-t.greatest, t.least-t.sum) > errors*math.Sqrt(t.count-1)
}

// DayName names a term of the kind DayOfMonth or Date: "day 1 of the month", or "24 December".
func (t Term) DayName() string {
	switch {
	case t.Kind == Date:
		return fmt.Sprint(t.Index%100, " ", time.Month(t.Index/100))
	case t.Index == LastDay:
		return "the last day of the month"
	}
	return fmt.Sprintf("day %d of the month", t.Index)
}
