package auto

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/internal/folds"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// split is some of the training rows, and a trainer on others.
type split struct {
	trainer     *model.Trainer
	train, held *dataset.Set
	// context counts the first held rows, which the trainer has seen, and steps are the scored ones.
	context int
	steps   []int
}

// newSplits returns those folds that have rows to fit and to score.
func newSplits(catalog *model.Catalog, set *dataset.Set, history int, situation Situation) (splits []split) {
	settling := 1000 // rows, for a season
	if situation.Returns {
		settling = 150 // for a scale
	}
	for _, f := range folds.Validation(set, history, settling) {
		s := split{train: set.Take(f.Train...), held: set.Take(f.Held...), context: f.Context}
		s.steps = f.Scored(model.Steps(s.held, history))
		var err error
		if s.trainer, err = catalog.Trainer(s.train); err == nil && len(s.steps) > 0 {
			splits = append(splits, s)
		}
	}
	return splits
}

// score returns the bits of each step.
func (s split) score(ctx context.Context, config model.Config) ([]float64, error) {
	m, err := s.trainer.FitTransition(ctx, config)
	if err != nil {
		return nil, err
	}
	scores, err := m.Score(ctx, s.held)
	if err != nil {
		return nil, err
	}
	return num.Pick(scores.Bits, s.steps), nil
}

// winner goes through the candidates in order. One displaces the best so far if its
// lead is worth having, and more than a part of its standard error.
func winner(best *candidate, candidates []*candidate, variables int) *candidate {
	const worthHaving, errors = 0.004, 0.4 // bits a variable
	for _, one := range candidates {
		if one.err != nil {
			continue
		}
		lead := floats.SubTo(make([]float64, len(one.bits)), one.bits, best.bits)
		e := assess.NewEstimate(lead, slices.Repeat([]float64{1}, len(lead)))
		if e.Mean > max(worthHaving*float64(variables), errors*(e.High-e.Low)/4) {
			best = one
		}
	}
	return best
}
