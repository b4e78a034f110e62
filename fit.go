package dcbn

import (
	"context"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/stability"
)

// FitWithConfidence fits a model, and gives each edge a confidence and a false discovery rate from the draws of a
// bootstrap. Without draws it is Fit.
func (l *Library) FitWithConfidence(ctx context.Context, set *dataset.Set, config Config,
	b stability.Bootstrap) (*Model, error) {
	set, err := set.WithIndicators(dataset.Options{Exogenous: config.Exogenous})
	if err != nil {
		return nil, err
	}
	trainer, err := l.Trainer(set)
	if err != nil {
		return nil, err
	}
	m, err := trainer.Fit(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := b.Run(ctx, trainer, m.Config, m.Edges()); err != nil {
		return nil, err
	}
	return m, nil
}
