package model

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/parallel"
)

// split is some of the training rows, and a trainer on the others.
type split struct {
	trainer *Trainer
	held    *dataset.Set
	steps   []int
}

// enoughCells tell Auto's candidates apart. Longer data are thinned to that.
const enoughCells = 100000

// heldOut returns the parts of the set to hold out in turn: groups of whole
// recordings if there are three or more, since a model must carry over to new
// ones, and otherwise quarters. Large data need only two quarters.
func heldOut(set *dataset.Set) (parts []dataset.Span) {
	recordings, _ := set.Groups(dataset.Recording) // every sequence has this tag
	rows, count := set.Rows(), min(len(recordings), 4)
	for _, k := range []int{3, 1, 0, 2} {
		if count < 3 {
			parts = append(parts, dataset.Span{Start: k * rows / 4, End: (k + 1) * rows / 4})
		} else if k < count {
			first := recordings[k*len(recordings)/count]
			last := recordings[(k+1)*len(recordings)/count-1]
			parts = append(parts, dataset.Span{Start: first.Spans[0].Start, End: last.Spans[len(last.Spans)-1].End})
		}
	}
	if rows*len(set.Names) > enoughCells/5 && (count < 3 || len(recordings) >= 12) {
		return parts[:2]
	}
	return parts
}

// thin returns at most so many rows, in blocks from all over the set.
func thin(set *dataset.Set, most, blocks int) *dataset.Set {
	if set.Rows() <= most {
		return set
	}
	spans := make([]dataset.Span, blocks)
	for k := range spans {
		end := (k + 1) * set.Rows() / blocks
		spans[k] = dataset.Span{Start: end - most/blocks, End: end}
	}
	return set.Take(spans...)
}

func (t *Trainer) splits(history int) (splits []split, failure error) {
	quarter := max(enoughCells/len(t.set.Names), 5000, 200*history) / 4
	for _, part := range heldOut(t.set) {
		held := thin(t.set.Take(part), quarter, 2)
		trainer, err := t.catalog.Trainer(thin(t.set.Take(t.set.Outside(part)...), 3*quarter, 6))
		if steps := Steps(held, history); err == nil && len(steps) > 0 {
			splits = append(splits, split{trainer, held, steps})
		}
		failure = cmp.Or(failure, err)
	}
	if len(splits) == 0 {
		return nil, cmp.Or(failure,
			fmt.Errorf("auto needs longer sequences: it validates on rows with %d rows before them", history))
	}
	return splits, nil
}

func validate(ctx context.Context, candidates []*candidate, splits []split) {
	bits := make([]float64, len(candidates)*len(splits))
	errs := make([]error, len(candidates)*len(splits))
	parallel.Each(len(bits), func(at int) {
		s := splits[at%len(splits)]
		m, err := s.trainer.FitTransition(ctx, candidates[at/len(splits)].complete)
		errs[at] = err
		if err == nil {
			var scores *Scores
			if scores, errs[at] = m.Score(ctx, s.held); errs[at] == nil {
				bits[at] = scores.Mean(s.steps) / float64(len(splits))
			}
		}
	})
	for at := range bits {
		c := candidates[at/len(splits)]
		c.bits, c.err = c.bits+bits[at], cmp.Or(c.err, errs[at])
	}
}
