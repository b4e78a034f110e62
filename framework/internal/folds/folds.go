// Package folds splits rows into those that a model is fitted to and those that
// judge it.
package folds

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dcbn/dcbn/framework/dataset"
)

// Fold is one split of a set's rows.
type Fold struct {
	Name        string
	Train, Held []dataset.Span
	// Context counts the first rows of Held that are not scored. They carry the
	// lags and the filters' state on from the training rows.
	Context int
}

// Scored returns those of the rows, counted within Held, that follow the context.
func (f Fold) Scored(rows []int) []int {
	first, _ := slices.BinarySearch(rows, f.Context)
	return rows[first:]
}

// Blocks cuts the rows from first on into count consecutive blocks, and holds each
// out from all the other rows.
func Blocks(set *dataset.Set, first, count int) []Fold {
	all := make([]Fold, count)
	start := first
	for k := range all {
		held := dataset.Span{Start: start, End: start + (set.Rows()-first+count-1-k)/count}
		all[k] = Fold{Name: strconv.Itoa(k + 1), Train: set.Outside(held), Held: []dataset.Span{held}}
		start = held.End
	}
	return all
}

// Forward is Blocks with training on earlier rows alone: at most window of them,
// unless that is 0.
func Forward(set *dataset.Set, first, count, window int) []Fold {
	all := Blocks(set, first, count)
	for k, f := range all {
		train := dataset.Span{End: f.Held[0].Start}
		if window > 0 {
			train.Start = max(train.End-window, 0)
		}
		all[k].Train = []dataset.Span{train}
		all[k].Held[0].Start = train.Start
		all[k].Context = train.End - train.Start
	}
	return all
}

// LeaveOut holds out each value of a tag in turn.
func LeaveOut(set *dataset.Set, tag string) ([]Fold, error) {
	groups, err := set.Groups(tag)
	if err != nil {
		return nil, err
	}
	if len(groups) < 2 {
		return nil, fmt.Errorf("leave_out needs two values of the tag %q, and there is only %q", tag, groups[0].Value)
	}
	all := make([]Fold, len(groups))
	for k, g := range groups {
		all[k] = Fold{Name: g.Value, Train: set.Outside(g.Spans...), Held: g.Spans}
	}
	return all, nil
}
