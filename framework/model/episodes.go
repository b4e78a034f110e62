package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/sdk"
)

// Episode is a finding with dates, such as a break or a holiday.
type Episode struct {
	// What names it, as "a shift in level". Recording is set in data that hold several.
	What      string `json:"what"`
	Variable  string `json:"variable"`
	Recording string `json:"recording,omitempty"`
	// From and To are the times of its first and last row, or their numbers in the recording. FromStep and ToStep
	// are their places on the clock.
	From     string  `json:"from"`
	To       string  `json:"to"`
	FromStep float64 `json:"from_step"`
	ToStep   float64 `json:"to_step"`
}

// episodes returns those of a filter's findings, the latest so many of each. spans holds the rows of the filter's
// training sequences, of which it saw every stride-th.
func (t *Trainer) episodes(findings []sdk.Finding, spans []dataset.Sequence, stride int) (all []Episode) {
	const most = 1000
	several := t.set.Sequences[0].Name != t.set.Sequences[len(t.set.Sequences)-1].Name
	for _, f := range findings {
		var own []Episode
		for _, s := range f.Stretches {
			q := spans[s.Sequence]
			label := func(row int) string { return cmp.Or(t.set.TimeLabel(row), "row "+strconv.Itoa(q.Offset+row-q.Start+1)) }
			first, last := q.Start+stride*s.Start, q.Start+stride*(s.End-1)
			e := Episode{
				What: f.What, Variable: t.set.Names[s.Variable], From: label(first), To: label(last),
				FromStep: t.steps()[first], ToStep: t.steps()[last],
			}
			if several {
				e.Recording = q.Name
			}
			own = append(own, e)
		}
		slices.SortStableFunc(own, func(a, b Episode) int { return cmp.Compare(a.FromStep, b.FromStep) })
		all = append(all, own[max(len(own)-most, 0):]...)
	}
	return all
}

// listDates returns the last few dates of what was found, to follow the names of its variables.
func listDates(episodes []Episode, what string) string {
	episodes = slices.DeleteFunc(slices.Clone(episodes), func(e Episode) bool { return e.What != what })
	if len(episodes) == 0 {
		return ""
	}
	several := slices.ContainsFunc(episodes, func(e Episode) bool { return e.Variable != episodes[0].Variable })
	var dates []string
	for _, e := range episodes[max(len(episodes)-mostNamed, 0):] {
		date := e.From
		if e.To != e.From {
			date += " to " + e.To
		}
		if several {
			date += " in " + e.Variable
		}
		if e.Recording != "" {
			date += " of " + e.Recording
		}
		dates = append(dates, date)
	}
	if earlier := len(episodes) - len(dates); earlier > 0 {
		dates = append(dates, fmt.Sprintf("and %d earlier", earlier))
	}
	return " (" + strings.Join(dates, ", ") + ")"
}
