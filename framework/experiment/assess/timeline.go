package assess

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Timeline shows where in some data a model found something: breaks, holidays, or spells of anomalies.
type Timeline struct {
	Marks []Mark `json:"marks"`
	// Traces are the first of the series that have marks.
	Traces []Trace `json:"traces"`
}

// Mark is a stretch of one series.
type Mark struct {
	What   string `json:"what"`
	Series string `json:"series"`
	From   string `json:"from"`
	To     string `json:"to"`
	// P is that of a spell of anomalies, and nil for what the fit found.
	P *float64 `json:"p,omitempty"`
	// Start and End count the rows of its Trace.
	Start int `json:"start"`
	End   int `json:"end"`
}

// Trace is a series in bins of Stride rows, with the first time and the least and the greatest value of each.
type Trace struct {
	Series string     `json:"series"`
	Stride int        `json:"stride"`
	Times  []string   `json:"times"`
	Low    []*float32 `json:"low"`
	High   []*float32 `json:"high"`
}

// NewTimeline marks some spells of the set, and those of the model's episodes that lie in it. It is nil without any.
func NewTimeline(m *model.Model, set *dataset.Set, spells []model.Spell) *Timeline {
	t := &Timeline{}
	recordings, _ := set.Groups(dataset.Recording) // every sequence has this tag
	steps := set.Steps()
	// Without dates, an episode's place means nothing in other data.
	placed := len(m.Episodes) > 0 && (set.Calendar().Dated || m.Fitted(set))
	for _, g := range recordings {
		rows := dataset.Span{Start: g.Spans[0].Start, End: g.Spans[len(g.Spans)-1].End}
		add := func(mark Mark, variable string) {
			mark.Series = variable
			if len(recordings) > 1 {
				mark.Series += " of " + g.Value
			}
			t.add(mark, set, variable, rows)
		}
		for _, spell := range spells {
			for k := 0; k < len(spell.Columns) && spell.Start >= rows.Start && spell.Start < rows.End; k++ {
				add(Mark{What: spell.Causes[k], P: &spell.P, Start: spell.Start - rows.Start, End: spell.End - rows.Start},
					spell.Columns[k])
			}
		}
		for _, e := range m.Episodes {
			if !placed || e.Recording != "" && e.Recording != g.Value {
				continue
			}
			start, _ := slices.BinarySearch(steps[rows.Start:rows.End], e.FromStep)
			end, _ := slices.BinarySearch(steps[rows.Start:rows.End], math.Nextafter(e.ToStep, math.Inf(1)))
			if end > start {
				add(Mark{What: e.What, Start: start, End: end}, e.Variable)
			}
		}
	}
	if t.Marks == nil {
		return nil
	}
	return t
}

// add labels a mark within the rows of a recording, and traces its series if there is room.
func (t *Timeline) add(mark Mark, set *dataset.Set, variable string, rows dataset.Span) {
	const mostTraces, mostBins = 24, 1500
	mark.From, mark.To = set.TimeLabel(rows.Start+mark.Start), set.TimeLabel(rows.Start+mark.End-1)
	t.Marks = append(t.Marks, mark)
	traced := func(trace Trace) bool { return trace.Series == mark.Series }
	if len(t.Traces) == mostTraces || slices.ContainsFunc(t.Traces, traced) {
		return
	}
	x := set.Columns[slices.Index(set.Names, variable)]
	trace := Trace{Series: mark.Series, Stride: (rows.End - rows.Start + mostBins - 1) / mostBins}
	for row := rows.Start; row < rows.End; row += trace.Stride {
		var low, high *float32
		if seen := num.Observed(x[row:min(row+trace.Stride, rows.End)]); len(seen) > 0 {
			low, high = new(num.Short(slices.Min(seen))), new(num.Short(slices.Max(seen)))
		}
		trace.Times = append(trace.Times, set.TimeLabel(row))
		trace.Low, trace.High = append(trace.Low, low), append(trace.High, high)
	}
	t.Traces = append(t.Traces, trace)
}
