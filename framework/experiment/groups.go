package experiment

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/internal/folds"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/task"
)

// group is the rows of one experiment.
type group struct {
	name   string
	set    *dataset.Set
	events *assess.Distances
	folds  []folds.Fold
	// digest stands for the rows, their sequences and their events.
	digest func() string
}

func newGroup(name string, set *dataset.Set, events *assess.Distances) *group {
	return &group{name: name, set: set, events: events, digest: sync.OnceValue(func() string {
		sums := make([][sha256.Size]byte, len(set.Columns))
		ends := make([]int, len(set.Sequences))
		parallel.Each(len(sums), func(j int) { sums[j] = sha256.Sum256(num.Bytes(set.Columns[j])) })
		for k, q := range set.Sequences {
			ends[k] = q.End
		}
		// Point masses and auto's validation depend on which rows share a recording.
		recordings, _ := set.Groups(dataset.Recording)
		// Seasons depend on the clock, and forecasts on the levels that changes start from.
		clock := []any{sha256.Sum256(num.Bytes(set.Steps())), set.Cycles(), fmt.Sprint(set.LastLevels())}
		return task.Key(set.Names, sums, ends, recordings, clock, events)
	})}
}

// divide returns the groups that the evaluation asks for, with their folds.
func (whole *group) divide(e spec.Evaluate) (groups []*group, err error) {
	if e.Per == "" {
		whole.folds, err = split(e, whole.set)
		return []*group{whole}, err
	}
	parts, err := whole.set.Groups(e.Per)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		g := newGroup(part.Value, whole.set.Take(part.Spans...), whole.events.Take(part.Spans...))
		if g.folds, err = split(e, g.set); err != nil {
			return nil, fmt.Errorf("%s: %w", g.name, err)
		}
		groups = append(groups, g)
	}
	return groups, nil
}

// split returns the evaluation's folds of a set.
func split(e spec.Evaluate, set *dataset.Set) ([]folds.Fold, error) {
	if e.Method == spec.LeaveOut {
		return folds.LeaveOut(set, *e.Tag)
	}
	rows := set.Rows()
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
	if e.Method == spec.WalkForward {
		return folds.Forward(set, first, count, *e.Window), nil
	}
	return folds.Blocks(set, first, count), nil
}
