package risk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Backtest asks how one-day VaR would have fared, for a portfolio that is
// rebalanced daily.
type Backtest struct {
	Portfolio
	Config model.Config
	// Window is the rows that each model is fitted to, and Refit the days that it
	// then serves. They default to 1,000 and 100.
	Window, Refit int
	// Samples is for each day. By default it is 4,000 at 99%, and follows the level.
	Samples int
}

// Outcome is the result of a Backtest.
type Outcome struct {
	AsOf    string    `json:"as_of"`
	Level   float64   `json:"level"`
	Window  int       `json:"window"`
	Refit   int       `json:"refit"`
	Model   string    `json:"model"`
	Methods []*Method `json:"methods"`

	// Times and Losses are by day.
	Times  []string  `json:"-"`
	Losses []float64 `json:"-"`
	// Last is the model that served the last days, moved on to the last row.
	Last *model.Model `json:"-"`
}

// Run walks forward through the set. Each day's VaR uses earlier rows alone. A
// missing return counts as 0: the move falls on the next day with a price.
func (b Backtest) Run(ctx context.Context, catalog *model.Catalog, set *dataset.Set) (*Outcome, error) {
	b.Window, b.Refit, b.Samples = cmp.Or(b.Window, 1000), cmp.Or(b.Refit, 100),
		cmp.Or(max(b.Samples, 0), max(2*b.leastSamples(), 2000))
	names := slices.Sorted(slices.Values(set.Names))
	sorted, _ := set.Select(names)
	weights, err := b.hold(sorted, b.Config.Exogenous)
	if err = errors.Join(err, b.check(b.Samples)); err != nil {
		return nil, err
	}
	if float64(b.Samples)*float64(len(names)) > query.MaxCells {
		return nil, fmt.Errorf("%d samples of %d assets are more than the limit of %.0e values",
			b.Samples, len(names), query.MaxCells)
	}
	days := set.Rows() - b.Window
	if recordings, _ := set.Groups(dataset.Recording); len(recordings) > 1 {
		return nil, fmt.Errorf("a backtest takes one series, and the data hold %d; put the assets in columns",
			len(recordings))
	}
	if b.Window < 30 || b.Refit < 1 || days < 2 {
		return nil, fmt.Errorf(
			"the window must be at least 30 rows and leave days to test, and the data have %d rows; change --window", set.Rows())
	}
	// The days follow one another, whatever lies between them.
	whole := *set
	whole.Sequences = []dataset.Sequence{{Name: set.Sequences[0].Name, End: set.Rows()}}
	returns := num.Clone(sorted.Columns)
	for _, column := range returns {
		for i, x := range column {
			if math.IsNaN(x) {
				column[i] = 0
			}
		}
	}
	_, losses := b.losses(weights, returns, set.Rows())

	o := &Outcome{
		AsOf: set.TimeLabel(set.Rows() - 1), Level: b.Level, Window: b.Window, Refit: b.Refit, Losses: losses[b.Window:],
	}
	ours := newMethod("dcbn", days)
	ctx, advance := progress.Start(ctx, days)
	err = parallel.ForBlocks(days, b.Refit, func(first, last int) error {
		m, err := catalog.Fit(ctx, whole.Take(dataset.Span{Start: first, End: first + b.Window}), b.Config)
		if err != nil {
			return fmt.Errorf("the window before %s: %w", set.TimeLabel(first+b.Window), err)
		}
		paths := m.Resume(num.Random(b.Config.Seed, first/b.Refit))
		for day := first; day < last; day++ {
			x, err := paths.Peek(b.Samples)
			if err != nil {
				return err
			}
			_, drawn := b.losses(weights, x, b.Samples)
			ours.VaR[day], ours.ES[day] = tail(drawn, b.Level)
			if paths, err = paths.Follow(ctx, num.Rows(sorted.Columns, b.Window+day, b.Window+day+1)); err != nil {
				return err
			}
			advance(1)
		}
		if last == days {
			o.Last, o.Model = m, m.Description
			m.EndAt(paths, &whole)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for day := range days {
		o.Times = append(o.Times, set.TimeLabel(b.Window+day))
	}
	raw := *ours
	raw.Name = "dcbn uncalibrated"
	raw.VaR = slices.Clone(ours.VaR)
	raw.ES = slices.Clone(ours.ES)
	raw.Zones = map[string]int{}
	o.Last.Calibration = &model.Calibration{Weights: weights, Level: b.Level, Factor: ours.calibrate(o.Losses, b.Level)}
	o.Methods = []*Method{ours, &raw, b.historical(losses), b.ewma(losses)}
	for _, method := range o.Methods {
		method.judge(o.Losses, b.Level)
	}
	return o, nil
}

// historical takes the tail of the window's own losses.
func (b Backtest) historical(losses []float64) *Method {
	m := newMethod("historical", len(losses)-b.Window)
	window := slices.Sorted(slices.Values(losses[:b.Window]))
	for day := range m.VaR {
		m.VaR[day], m.ES[day] = tail(window, b.Level)
		oldest, _ := slices.BinarySearch(window, losses[day])
		window = slices.Delete(window, oldest, oldest+1)
		at, _ := slices.BinarySearch(window, losses[day+b.Window])
		window = slices.Insert(window, at, losses[day+b.Window])
	}
	return m
}

// ewma is RiskMetrics: normal losses about 0, with a variance that decays by 0.94.
func (b Backtest) ewma(losses []float64) *Method {
	const decay = 0.94
	m := newMethod("ewma", len(losses)-b.Window)
	z := num.Quantile(b.Level)
	variance := num.Dot(losses[:b.Window], losses) / float64(b.Window)
	for i, loss := range losses {
		if day := i - b.Window; day >= 0 {
			m.VaR[day] = z * math.Sqrt(variance)
			m.ES[day] = math.Exp(num.LogNormal(z)) / (1 - b.Level) * math.Sqrt(variance)
		}
		variance = decay*variance + (1-decay)*loss*loss
	}
	return m
}
