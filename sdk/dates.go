package sdk

import "math"

// Dates say on which day each step of a clock falls. They repeat their pattern every Span days, as a week
// of business days does. Data without dates, or with steps of over a week, have the zero value.
type Dates struct {
	// Days holds the local time of the steps 0, 1, … of one pattern, in days since 1970-01-01.
	Days []float64 `json:"days,omitempty"`
	Span float64   `json:"span,omitempty"`
}

// Day returns that of a step, counted from 1970-01-01. The Dates must not be zero.
func (d Dates) Day(step float64) float64 {
	const rounding = 1e-6
	n := float64(len(d.Days))
	patterns := math.Floor(step / n)
	place := min(max(int(step-patterns*n), 0), len(d.Days)-1)
	return math.Floor(d.Days[place] + patterns*d.Span + rounding)
}

// Stride returns the mean number of days from one step to the next, or 0 without dates.
func (d Dates) Stride() float64 { return d.Span / float64(max(len(d.Days), 1)) }
