package dcbn

import (
	"context"
	"slices"

	"github.com/dcbn/dcbn/families/spectral"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/spectrum"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/num"
)

// Spectrum analyses the set in the frequency domain. Of the config it takes the
// search, the constraints, the seed, the options of the spectral process and the
// marginals. With marginals it analyses normal scores, and otherwise the data in
// their own units.
func (l *Library) Spectrum(ctx context.Context, set *dataset.Set, config Config,
	b stability.Bootstrap) (*spectrum.Analysis, error) {
	trainer, err := l.Trainer(set)
	if err != nil {
		return nil, err
	}
	units := slices.Repeat([]float64{1}, len(set.Names))
	if config.Marginals == nil {
		config.Marginals = Marginal("normal")
		for j, name := range slices.Sorted(slices.Values(set.Names)) {
			_, units[j] = num.MeanDeviation(num.Observed(set.Columns[slices.Index(set.Names, name)]))
		}
	}
	config.Process.Name = spectral.Process{}.Info().Name
	config.Lags = noLags
	if slices.ContainsFunc(set.Columns, num.HasNaN) { // gaps are filled from this much of their past and future
		config.Lags = []int{1, 2, 3}
	}
	config.Process = config.Process.Set("order", 0.0)
	d, process, options, err := trainer.Design(ctx, config)
	if err != nil {
		return nil, err
	}
	a, err := process.(spectral.Process).Analyze(ctx, options, d.With(d.Columns[:len(d.Names)], d.Starts), units)
	if err != nil {
		return nil, err
	}
	a.Rate = spectrum.OutputRate(set.Rate)
	a.Bands = spectrum.DefaultBands(set.Rate)
	return a, b.Run(ctx, trainer, config, a.Graph.Edges)
}
