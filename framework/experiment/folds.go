package experiment

import (
	"fmt"
	"strconv"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/spec"
)

// fold is one split of a group's rows.
type fold struct {
	Name        string
	Train, Held []dataset.Span
	// Context counts the first rows of Held that are not scored. They carry the
	// lags and the filter's state on from the training rows.
	Context int
}

func folds(e spec.Evaluate, set *dataset.Set) (all []fold, err error) {
	rows := set.Rows()
	if e.Method == spec.LeaveOut {
		groups, err := set.Groups(*e.Tag)
		if err == nil && len(groups) < 2 {
			err = fmt.Errorf("leave_out needs two values of the tag %q, and there is only %q", *e.Tag, groups[0].Value)
		}
		for _, g := range groups {
			all = append(all, fold{Name: g.Value, Train: set.Outside(g.Spans...), Held: g.Spans})
		}
		return all, err
	}
	first, count := 0, 1
	if e.Fraction != nil {
		first = rows - int(*e.Fraction*float64(rows)+0.5)
	}
	if e.Count != nil {
		count = *e.Count
	}
	if rows-first < count || first == 0 && e.Fraction != nil {
		return nil, fmt.Errorf("%d rows are too few for this evaluation", rows)
	}
	for k, start := 0, first; k < count; k++ {
		held := dataset.Span{Start: start, End: start + (rows-first+count-1-k)/count}
		f := fold{Name: strconv.Itoa(k + 1), Train: set.Outside(held), Held: []dataset.Span{held}}
		if e.Method == spec.WalkForward {
			from := 0
			if *e.Window > 0 {
				from = max(start-*e.Window, 0)
			}
			f.Train = []dataset.Span{{Start: from, End: start}}
			f.Held = []dataset.Span{{Start: from, End: held.End}}
			f.Context = start - from
		}
		all, start = append(all, f), held.End
	}
	return all, nil
}
