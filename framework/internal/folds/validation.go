package folds

import (
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
)

// Validation returns the few folds on which to choose among models, the last rows' first.
// With three recordings or more they hold out whole ones, since a model must carry over to
// new recordings. Otherwise they walk forward, with so many rows of context beyond the history.
// Long data are thinned, and need a single fold.
func Validation(set *dataset.Set, history, context int) []Fold {
	const (
		enoughCells = 25000 // held out, to tell models apart
		fewCells    = 5000  // in a quarter, below which it takes several folds
	)
	rows, variables := set.Rows(), len(set.Names)
	quarter := max(enoughCells/variables, 800, 3*variables, 50*history)
	few := rows/4*variables < fewCells
	if recordings, _ := set.Groups(dataset.Recording); len(recordings) >= 3 {
		all := byRecordings(set, recordings)
		if !few && len(recordings) >= 12 {
			all = all[:1]
		} else if !few { // one subject may be unlike the others
			all = all[:2]
			quarter /= 2
		}
		for k, f := range all {
			all[k].Train, all[k].Held = thin(f.Train, 3*quarter), thin(f.Held, quarter)
		}
		return all
	}
	all := Forward(set, rows-min(rows/4, quarter), 1, 3*quarter)
	if few {
		all = Forward(set, rows/2, min(3, rows-rows/2), 0)
		slices.Reverse(all)
	}
	for k, f := range all {
		spare := max(f.Context-context-history, 0)
		all[k].Held[0].Start += spare
		all[k].Context -= spare
	}
	return all
}

// byRecordings holds out each of up to four runs of recordings, the last first.
func byRecordings(set *dataset.Set, recordings []dataset.Group) (all []Fold) {
	count := min(len(recordings), 4)
	for k := count - 1; k >= 0; k-- {
		var held []dataset.Span
		for _, r := range recordings[k*len(recordings)/count : (k+1)*len(recordings)/count] {
			held = append(held, r.Spans...)
		}
		slices.SortFunc(held, func(a, b dataset.Span) int { return a.Start - b.Start })
		all = append(all, Fold{Train: set.Outside(held...), Held: held})
	}
	return all
}

// thin returns about so many of the spans' rows at most, in three blocks from all over them.
func thin(spans []dataset.Span, most int) (kept []dataset.Span) {
	const blocks = 3
	rows := 0
	for _, span := range spans {
		rows += span.End - span.Start
	}
	if rows <= most {
		return spans
	}
	before := 0
	for _, span := range spans {
		for k := range blocks {
			end := span.Start - before + (k+1)*rows/blocks
			if block := (dataset.Span{
				Start: max(end-most/blocks, span.Start), End: min(end, span.End),
			}); block.Start < block.End {
				kept = append(kept, block)
			}
		}
		before += span.End - span.Start
	}
	return kept
}
