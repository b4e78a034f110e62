// Package inspection says what was read into a set, and how.
package inspection

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/table"
)

// Inspection describes a set.
type Inspection struct {
	Rows      int               `json:"rows"`
	Sequences int               `json:"sequences"`
	Columns   []Column          `json:"columns"`
	LeftOut   []dataset.LeftOut `json:"left_out"`
	Time      *Time             `json:"time,omitempty"`
	Rate      float64           `json:"rate,omitempty"`
	Tags      []string          `json:"tags,omitempty"`
	Events    []dataset.Event   `json:"events,omitempty"`
	Files     []dataset.Source  `json:"files"`
	Notes     []string          `json:"notes"`
}

// Column describes the values of a variable that are present. The statistics are nil
// if there are none.
type Column struct {
	Name    string   `json:"name"`
	Kind    string   `json:"kind"`
	Missing int      `json:"missing"`
	Min     *float64 `json:"min"`
	Mean    *float64 `json:"mean"`
	Max     *float64 `json:"max"`
	First   *float64 `json:"first"`
	Last    *float64 `json:"last"`
}

// Time describes the time column.
type Time struct {
	Name  string `json:"name"`
	First string `json:"first"`
	Last  string `json:"last"`
	Clock string `json:"clock"`
	// Holidays counts the rows without values that were taken for no step.
	Holidays int `json:"holidays,omitempty"`
}

// Of describes a set.
func Of(s *dataset.Set) Inspection {
	in := Inspection{
		Rows: s.Rows(), Sequences: len(s.Sequences), Rate: s.Rate, Events: s.Events, Files: s.Sources,
		LeftOut: append([]dataset.LeftOut{}, s.LeftOut...), Notes: append([]string{}, s.Notes...),
		Columns: make([]Column, len(s.Columns)),
	}
	parallel.Each(len(s.Columns), func(j int) { in.Columns[j] = describe(s.Names[j], s.Columns[j]) })
	if s.Clock() != "" && s.Rows() > 0 {
		in.Time = &Time{s.TimeName, s.TimeLabel(0), s.TimeLabel(s.Rows() - 1), s.Clock(), s.Holidays}
	}
	tags := map[string]string{}
	for _, q := range s.Sequences {
		maps.Copy(tags, q.Tags)
	}
	in.Tags = slices.Sorted(maps.Keys(tags))
	return in
}

func describe(name string, column []float64) Column {
	present := num.Observed(column)
	c := Column{Name: name, Kind: "empty", Missing: len(column) - len(present)}
	if len(present) > 0 {
		c.Kind = kind.Of(present)
		c.Min, c.Max = new(slices.Min(present)), new(slices.Max(present))
		c.Mean = new(min(max(stat.Mean(present, nil), *c.Min), *c.Max))
		c.First, c.Last = new(present[0]), new(present[len(present)-1])
	}
	return c
}

// Statistics names the values that Column.Statistics returns.
var Statistics = []string{"min", "mean", "max", "first", "last"}

// Statistics returns nil for each, if the column is empty.
func (c Column) Statistics() []*float64 { return []*float64{c.Min, c.Mean, c.Max, c.First, c.Last} }

// Table has a row for each variable.
func (in Inspection) Table() *table.Table {
	t := table.New(
		table.From("variable", in.Columns, func(c Column) string { return c.Name }),
		table.From("kind", in.Columns, func(c Column) string { return c.Kind }),
		table.From("missing", in.Columns, func(c Column) int { return c.Missing }),
	)
	for k, name := range Statistics {
		t.Add(table.From(name, in.Columns, func(c Column) float64 { return *cmp.Or(c.Statistics()[k], new(math.NaN())) }))
	}
	return t
}
