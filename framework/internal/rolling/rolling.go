// Package rolling walks forward through a series. A model is fitted to the rows
// before an origin, predicts from there, sees what happened, and moves on to the
// next origin, until it is due to be refitted.
package rolling

import (
	"context"
	"iter"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
)

// Schedule places the origins. An origin is the first row that a prediction has
// not seen.
type Schedule struct {
	// First is the row of the first of Count origins, which are Every rows apart.
	First, Count, Every int
	// Refit is the number of origins that one model serves.
	Refit int
	// Window is the most rows that a model is fitted to, or 0 for all earlier rows.
	Window int
}

// Stint is the work of one model.
type Stint struct {
	// Number counts the stints from 0.
	Number int
	// Train ends at the first origin.
	Train   dataset.Span
	Origins []Origin
}

// Origin is a place to predict from.
type Origin struct {
	// Number counts the origins of the whole schedule from 0.
	Number int
	// Next starts at the origin, and holds the rows to observe before the next one.
	Next dataset.Span
}

// Stints divides the origins among the models. Stints are independent.
func (s Schedule) Stints() []Stint {
	var stints []Stint
	for k := range s.Count {
		row := s.First + k*s.Every
		if k%s.Refit == 0 {
			train := dataset.Span{End: row}
			if s.Window > 0 {
				train.Start = max(row-s.Window, 0)
			}
			stints = append(stints, Stint{Number: len(stints), Train: train})
		}
		last := &stints[len(stints)-1]
		last.Origins = append(last.Origins, Origin{Number: k, Next: dataset.Span{Start: row, End: row + s.Every}})
	}
	return stints
}

// Run serves the stints on all cores. serve fits a model to the stint's training
// rows, and ranges over the origins, which count as progress and end early if the
// context does.
func Run(ctx context.Context, stints []Stint, serve func(context.Context, Stint, iter.Seq[Origin]) error) error {
	total := 0
	for _, stint := range stints {
		total += len(stint.Origins)
	}
	ctx, advance := progress.Start(ctx, total)
	return parallel.For(len(stints), func(k int) error {
		origins := func(yield func(Origin) bool) {
			for _, origin := range stints[k].Origins {
				if ctx.Err() != nil || !yield(origin) {
					return
				}
				advance(1)
			}
		}
		if err := serve(ctx, stints[k], origins); err != nil {
			return err
		}
		return ctx.Err()
	})
}
