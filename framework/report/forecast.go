package report

import (
	"io"
	"slices"
	"strconv"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
)

// spread is some distributions. Its Quantiles are by level, and then by distribution.
type spread struct {
	Mean      numbers   `json:"mean"`
	Levels    numbers   `json:"levels"`
	Quantiles []numbers `json:"quantiles"`
}

func newSpread(levels []float64, summaries ...query.Summary) spread {
	s := spread{Levels: levels, Quantiles: make([]numbers, len(levels))}
	for _, summary := range summaries {
		s.Mean = append(s.Mean, summary.Mean)
		for k, quantile := range summary.Quantiles {
			s.Quantiles[k] = append(s.Quantiles[k], quantile)
		}
	}
	return s
}

// fan is the forecast of one variable, after some of its past.
type fan struct {
	Name string `json:"name"`
	// Clock is "time", or "step" if the Times count from the last row.
	Clock string   `json:"clock"`
	Times []string `json:"times"`
	// Observed covers the first of the Times, and the spread the rest.
	Observed numbers `json:"observed"`
	spread
	// Whole is the spread of its peak, its low and its total.
	Whole spread `json:"whole"`
}

func wholeSpread(levels []float64, w query.Whole) spread {
	return newSpread(levels, w.Peak, w.Low, w.Total)
}

// Forecast writes the report of each recording's forecast, which has Wholes and the quantiles at the levels. past is
// the data that they continue, in the same units and with the same columns.
func Forecast(
	w io.Writer, each []*query.Prediction, levels []float64, past *dataset.Set, source Source, about About,
) error {
	const mostFans = 5000 // more would not fit
	latest := map[string]dataset.Sequence{}
	for _, q := range past.Sequences {
		latest[q.Name], latest[""] = q, q
	}
	p := newPage("forecast", source)
	p.About = about
	p.Series = len(each) * len(past.Names)
	for _, one := range each[:min(len(each), mostFans)] {
		for j, name := range past.Names {
			f := fan{Name: name, spread: newSpread(levels, one.Summaries[j]...), Whole: wholeSpread(levels, one.Wholes[j])}
			f.follow(past, j, latest[one.Recording], one.Times)
			if len(each) > 1 {
				f.Name += " of " + one.Recording
			}
			p.Forecast = append(p.Forecast, f)
		}
	}
	if len(each) == 1 && len(past.Names) > 1 {
		p.Sum = new(wholeSpread(levels, each[0].Wholes[len(past.Names)]))
	}
	return p.write(w)
}

// follow sets the past that leads up to the forecast's times, from a column of a sequence.
func (f *fan) follow(past *dataset.Set, column int, q dataset.Sequence, times []string) {
	const leastPast, mostPast = 60, 2000
	// Rows that hold only known futures are no part of the past.
	steps, end := len(f.Mean), q.End
	for row := max(q.End-steps, q.Start); times != nil && row < q.End; row++ {
		if past.TimeLabel(row) == times[0] {
			end = row
		}
	}
	start := max(end-min(max(3*steps, leastPast), mostPast), q.Start)
	f.Observed = past.Columns[column][start:end]
	if times == nil {
		f.Clock = "step"
		for step := start - end + 1; step <= steps; step++ {
			f.Times = append(f.Times, strconv.Itoa(step))
		}
		return
	}
	f.Clock = "time"
	for row := start; row < end; row++ {
		f.Times = append(f.Times, past.TimeLabel(row))
	}
	f.Times = slices.Concat(f.Times, times)
}
