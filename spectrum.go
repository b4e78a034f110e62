package dcbn

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/families/spectral"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/spectrum"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Spectrum analyses the set in the frequency domain. Of the config it takes the
// search, the constraints, the seed, the options of the spectral process and the
// marginals. With marginals it analyses normal scores, and otherwise the data in
// their own units.
func (l *Library) Spectrum(
	ctx context.Context, set *dataset.Set, config Config, b stability.Bootstrap,
) (*spectrum.Analysis, error) {
	set, err := set.Prepared()
	if err != nil {
		return nil, err
	}
	trainer, err := l.Trainer(set)
	if err != nil {
		return nil, err
	}
	data := spectrum.Data{Units: slices.Repeat([]float64{1}, len(set.Names))}
	if config.Marginals == nil {
		config.Marginals = Marginal("normal")
		for j, name := range slices.Sorted(slices.Values(set.Names)) {
			_, data.Units[j] = num.MeanDeviation(num.Observed(set.Columns[slices.Index(set.Names, name)]))
		}
	}
	config.Plain = true // a season is a line of the spectrum, and must stay in it
	config.Process.Name = spectral.Process{}.Info().Name
	config.Process = config.Process.Set("order", 0.0)
	config.Lags = noLags
	if slices.ContainsFunc(set.Columns, num.HasNaN) { // gaps are filled from this much of their past and future
		config.Lags = []int{1, 2, 3}
	}
	d, process, options, err := trainer.Design(ctx, config)
	if err != nil {
		return nil, err
	}
	if data.Design, err = allSeries(d, set.Names); err != nil {
		return nil, err
	}
	if rest, inflation := spectrum.Induced(set); rest != nil {
		if trainer, err = l.Trainer(rest); err != nil {
			return nil, err
		}
		if d, _, _, err = trainer.Design(ctx, config); err != nil {
			return nil, err
		}
		if data.Induced, err = allSeries(d, set.Names); err != nil {
			return nil, fmt.Errorf("without the mean trial, %w", err)
		}
		data.Inflation = inflation
	}
	a, err := process.(spectral.Process).Analyze(ctx, options, data)
	if err != nil {
		return nil, err
	}
	a.Rate = spectrum.OutputRate(set.Rate)
	a.Bands = spectrum.DefaultBands(set.Rate)
	return a, b.Run(ctx, trainer, config, a.Graph.Edges)
}

// allSeries returns the design without its lags. It must hold all the named series.
func allSeries(d *sdk.Design, names []string) (*sdk.Design, error) {
	for _, name := range names {
		if !slices.Contains(d.Names, name) {
			return nil, fmt.Errorf("the spectrum is singular: %q is constant, or a combination of other series, as a "+
				"duplicated channel is, or any channel under an average reference; exclude it", name)
		}
	}
	return d.With(d.Columns[:len(d.Names)], d.Starts), nil
}
