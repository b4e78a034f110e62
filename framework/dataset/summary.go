package dataset

import (
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Summary says what was read, and how.
type Summary struct {
	Rows      int             `json:"rows"`
	Sequences int             `json:"sequences"`
	Columns   []ColumnSummary `json:"columns"`
	LeftOut   []LeftOut       `json:"left_out"`
	Time      *TimeSummary    `json:"time,omitempty"`
	Rate      float64         `json:"rate,omitempty"`
	Events    []Event         `json:"events,omitempty"`
	Files     []Source        `json:"files"`
	Notes     []string        `json:"notes"`
}

// ColumnSummary describes the values of a variable that are present. The
// statistics are nil if there are none.
type ColumnSummary struct {
	Name    string   `json:"name"`
	Missing int      `json:"missing"`
	Min     *float64 `json:"min"`
	Mean    *float64 `json:"mean"`
	Max     *float64 `json:"max"`
	First   *float64 `json:"first"`
	Last    *float64 `json:"last"`
}

// TimeSummary describes the time column.
type TimeSummary struct {
	Name  string `json:"name"`
	First string `json:"first"`
	Last  string `json:"last"`
	Clock string `json:"clock"`
	// Holidays counts the rows without values that were taken for no step.
	Holidays int `json:"holidays,omitempty"`
}

// Summary describes the set.
func (s *Set) Summary() Summary {
	summary := Summary{
		Rows: s.Rows(), Sequences: len(s.Sequences), Rate: s.Rate, Events: s.Events, Files: s.Sources,
		LeftOut: append([]LeftOut{}, s.LeftOut...), Notes: append([]string{}, s.Notes...),
	}
	for j, column := range s.Columns {
		present := num.Observed(column)
		c := ColumnSummary{Name: s.Names[j], Missing: len(column) - len(present)}
		if len(present) > 0 {
			c.Min = new(slices.Min(present))
			c.Mean = new(mean(present))
			c.Max = new(slices.Max(present))
			c.First, c.Last = new(present[0]), new(present[len(present)-1])
		}
		summary.Columns = append(summary.Columns, c)
	}
	if len(s.times) > 0 {
		summary.Time = &TimeSummary{s.TimeName, s.TimeLabel(0), s.TimeLabel(s.Rows() - 1), s.Clock(), s.holidays}
	}
	return summary
}
