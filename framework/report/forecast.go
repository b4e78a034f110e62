package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/table"
)

// fan is the forecast of one variable, after some of its past.
type fan struct {
	Name string `json:"name"`
	// Clock is "time", or "step" if the Times count from the last row.
	Clock string   `json:"clock"`
	Times []string `json:"times"`
	// Observed covers the first of the Times, and Mean and Quantiles the rest. The Quantiles are by level.
	Observed  numbers   `json:"observed"`
	Mean      numbers   `json:"mean"`
	Levels    numbers   `json:"levels"`
	Quantiles []numbers `json:"quantiles"`
}

// Forecast writes the fan charts of a forecast's table. past is the data that it continues, in the same units.
func Forecast(w io.Writer, t *table.Table, past *dataset.Set, source Source, about About) error {
	type series struct{ sequence, variable string }
	var order []series
	rows := map[series][]int{}
	sequences := t.Texts("sequence")
	for row, variable := range t.Texts("variable") {
		s := series{variable: variable}
		if sequences != nil {
			s.sequence = sequences[row]
		}
		if rows[s] == nil {
			order = append(order, s)
		}
		rows[s] = append(rows[s], row)
	}
	latest := map[string]dataset.Sequence{}
	for _, q := range past.Sequences {
		latest[q.Name], latest[""] = q, q
	}
	p := newPage("forecast", source)
	p.About = about
	for _, s := range order {
		f := newFan(t, rows[s], past, latest[s.sequence], s.variable)
		if s.sequence != "" {
			f.Name += " of " + s.sequence
		}
		p.Forecast = append(p.Forecast, f)
	}
	return p.write(w)
}

func newFan(t *table.Table, rows []int, past *dataset.Set, q dataset.Sequence, variable string) fan {
	const leastPast, mostPast = 60, 2000
	f := fan{Name: variable, Clock: "time", Mean: num.Pick(t.Floats("mean"), rows)}
	for _, name := range t.Names() {
		if level, err := strconv.ParseFloat(strings.TrimPrefix(name, "q"), 64); err == nil {
			f.Levels = append(f.Levels, level)
			f.Quantiles = append(f.Quantiles, num.Pick(t.Floats(name), rows))
		}
	}
	// Rows that hold only known futures are no part of the past.
	column, end := past.Columns[slices.Index(past.Names, variable)], q.End
	times := t.Texts("time")
	for row := max(q.End-len(rows), q.Start); times != nil && row < q.End; row++ {
		if past.TimeLabel(row) == times[rows[0]] {
			end = row
		}
	}
	start := max(end-min(max(3*len(rows), leastPast), mostPast), q.Start)
	f.Observed = column[start:end]
	if times == nil {
		f.Clock = "step"
		for step := start - end + 1; step <= len(rows); step++ {
			f.Times = append(f.Times, strconv.Itoa(step))
		}
		return f
	}
	for row := start; row < end; row++ {
		f.Times = append(f.Times, past.TimeLabel(row))
	}
	for _, row := range rows {
		f.Times = append(f.Times, times[row])
	}
	return f
}
