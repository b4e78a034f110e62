package sdk

import "math"

// Known is what is known of some rows, past or future, without seeing the
// modelled variables.
type Known struct {
	// Steps holds each row's place on the data's clock, in steps from a fixed
	// origin, so a season keeps its phase across folds, gaps and files. Without
	// a clock it is the row's position in its recording.
	Steps []float64
	// Exogenous holds the series that are conditioned on, as [series][row]. NaN
	// marks a missing cell.
	Exogenous [][]float64
	// Next holds their values in the row after each, with NaN where those are not yet known. It may be nil, and is
	// for a plugin.
	Next [][]float64
	// Recording names the one that the rows belong to, or is "" in a simulation that continues none.
	Recording string
	// Training says that the later stages will be fitted to the residuals of these rows. A filter may then keep a
	// cell from them, as one in a break, by a mean of NaN.
	Training bool
}

// Cycle is a period that the calendar suggests, such as a day in hourly data.
type Cycle struct {
	// Name is an adjective: "daily", "weekly" or "yearly".
	Name string `json:"name"`
	// Steps is its length, which need not be whole.
	Steps float64 `json:"steps"`
}

// Support is the set of values that a variable can hold. The zero value is the
// real line.
type Support struct {
	// Low and High are its bounds, if it has any.
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
	// Whole allows whole numbers alone.
	Whole bool `json:"whole,omitempty"`
}

// Nearest returns the value of the support that is nearest to x.
func (s Support) Nearest(x float64) float64 {
	if s.Whole {
		x = math.Round(x) + 0 // adding 0 makes −0 positive
	}
	if s.Low != nil {
		x = max(x, *s.Low)
	}
	if s.High != nil {
		x = min(x, *s.High)
	}
	return x
}
