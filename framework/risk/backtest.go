package risk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/rolling"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/sdk"
)

// Backtest asks how VaR would have fared, for a portfolio that is rebalanced at the start
// of each period.
type Backtest struct {
	Portfolio
	Config model.Config
	// Horizon is the rows of a period: 1 by default. Periods do not overlap, since the
	// tests take them to be independent.
	Horizon int
	// MoreLevels are tested beside Level.
	MoreLevels []float64
	// Window is the rows that each model is fitted to, and Refit the rows that it then
	// serves. They default to 1,000 and 100.
	Window, Refit int
	// Samples is for each period. By default it is 4,000 at 99%, or 2,000 for more than
	// ten assets, and follows the highest level.
	Samples int
	// Rival is the filter of the baseline fhs, which is left out without one.
	Rival        sdk.Filter
	RivalOptions sdk.Options
}

// Run walks forward through the set. Each period's VaR uses earlier rows alone.
func (b Backtest) Run(ctx context.Context, catalog *model.Catalog, set *dataset.Set) (*Outcome, error) {
	w, err := b.plan(catalog, set)
	if err != nil {
		return nil, err
	}
	schedule, err := w.schedule()
	if err != nil {
		return nil, err
	}
	w.periods = make([]period, schedule.Count)
	if err := rolling.Run(ctx, schedule.Stints(), w.serve); err != nil {
		return nil, err
	}
	return w.outcome()
}

func (b Backtest) plan(catalog *model.Catalog, set *dataset.Set) (*walk, error) {
	if recordings, _ := set.Groups(dataset.Recording); len(recordings) > 1 {
		return nil, fmt.Errorf("a backtest takes one series, and the data hold %d; put the assets in columns",
			len(recordings))
	}
	set, err := set.Prepared()
	if err != nil {
		return nil, err
	}
	b.Returns = cmp.Or(b.Returns, Returns(set.Options.Returns))
	b.Horizon = cmp.Or(b.Horizon, 1)
	b.Window = cmp.Or(b.Window, 1000)
	b.Refit = cmp.Or(b.Refit, 100)
	w := &walk{Backtest: b, catalog: catalog, steps: set.Steps()}
	if w.levels, err = b.levels(b.MoreLevels, b.Samples); err != nil {
		return nil, err
	}
	if err := errors.Join(scenario.CheckHorizon(b.Horizon), w.chooseSamples(len(set.Names))); err != nil {
		return nil, err
	}

	sorted, _ := set.Select(slices.Sorted(slices.Values(set.Names)))
	a, err := newAssets(sorted, b.Returns, b.Config.Exogenous)
	if err != nil {
		return nil, err
	}
	if w.book, err = b.book(a, set.TimeLabel(0)); err != nil {
		return nil, err
	}
	w.ledger = newLedger(a)
	w.unbroken = new(*set)
	w.unbroken.Sequences = []dataset.Sequence{{Name: set.Sequences[0].Name, End: set.Rows()}}
	w.unbroken.Options.Returns = string(b.Returns)
	return w, nil
}

func (w *walk) chooseSamples(variables int) error {
	if w.Samples <= 0 {
		w.Samples = max(leastSamples(slices.Max(w.levels)), 2000)
		if variables <= 10 {
			w.Samples = max(2*leastSamples(slices.Max(w.levels)), 2000)
		}
	}
	if float64(w.Samples)*float64(variables)*float64(w.Horizon) > scenario.MaxCells {
		return fmt.Errorf("%d samples of %d assets over %d steps are more than the limit of %.0e values",
			w.Samples, variables, w.Horizon, scenario.MaxCells)
	}
	return nil
}

// schedule starts after the first window, or with the first weights if they come later.
func (w *walk) schedule() (rolling.Schedule, error) {
	const leastWindow = 30
	rows := w.ledger.Rows()
	s := rolling.Schedule{First: w.Window, Every: w.Horizon, Refit: max(w.Refit/w.Horizon, 1), Window: w.Window}
	if w.Window < leastWindow || w.Refit < 1 || rows-w.Window < 2*w.Horizon {
		return s, fmt.Errorf("the window must be at least %d rows and leave days to test, and the data have %d rows; "+
			"change --window", leastWindow, rows)
	}
	for s.First < rows && w.book.at(w.ledger.TimeLabel(s.First-1)) < 0 {
		s.First++
	}
	if s.Count = (rows - s.First) / w.Horizon; s.Count < 2 {
		return s, fmt.Errorf("the first weights are for %s, which leaves no days to test before %s",
			w.book.dates[0], w.ledger.TimeLabel(rows-1))
	}
	return s, nil
}
