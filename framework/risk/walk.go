package risk

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/rolling"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
)

// walk is a Backtest under way.
type walk struct {
	Backtest
	catalog *model.Catalog
	ledger  *ledger
	book    *book
	// unbroken has the set's own order of columns, and its rows follow one another,
	// whatever lies between them.
	unbroken *dataset.Set
	steps    []float64
	levels   []float64
	periods  []period
	last     *model.Model
}

// period is what was forecast for some rows, and what came.
type period struct {
	end  int
	loss float64
	// figures holds the VaR and the ES by [method][level]. It is nil if nothing that was
	// held had a price.
	figures [][][2]float64
	// idle lists the positions that counted as cash.
	idle []int
}

// serve fits one model, and forecasts its periods.
func (w *walk) serve(ctx context.Context, stint rolling.Stint, origins iter.Seq[rolling.Origin]) error {
	variables := w.ledger.modelled(stint.Train, w.maxAge())
	names := num.Pick(w.ledger.Names, variables)
	set, _ := w.unbroken.Select(slices.DeleteFunc(slices.Clone(w.unbroken.Names), func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return !found
	}))
	last := stint.Origins[len(stint.Origins)-1].Number == len(w.periods)-1
	m, err := w.fit(ctx, set.Take(stint.Train), last)
	if err != nil {
		return fmt.Errorf("the window before %s: %w", w.ledger.TimeLabel(stint.Train.End), err)
	}
	paths := m.Start(1, num.Random(w.Config.Seed, stint.Number)).Expect(w.steps[stint.Train.Start:])
	x, seen := num.Pick(w.ledger.Columns, variables), stint.Train.Start
	follow := func(end int) (err error) {
		paths, err = paths.Follow(ctx, num.Rows(x, seen, end))
		seen = end
		return err
	}
	rival, units := w.newRival(stint.Number), scenario.NewUnits(m, nil, string(w.Returns), false)
	for origin := range origins {
		rows := origin.Next
		if err := follow(rows.Start); err != nil {
			return err
		}
		if w.periods[origin.Number], err = w.forecast(paths, units, variables, rival, rows); err != nil {
			return fmt.Errorf("the forecast for %s: %w", w.ledger.TimeLabel(rows.Start), err)
		}
	}
	if !last {
		return nil
	}
	if err := follow(set.Rows()); err != nil {
		return err
	}
	m.EndAt(paths, set)
	w.last = m
	return nil
}

// fit spares a model that will not be kept the parts that no forecast reads.
func (w *walk) fit(ctx context.Context, window *dataset.Set, kept bool) (*model.Model, error) {
	trainer, err := w.catalog.Trainer(window)
	if err != nil {
		return nil, err
	}
	if kept {
		return trainer.Fit(ctx, w.Config)
	}
	return trainer.FitTransition(ctx, w.Config)
}

func (w *walk) newRival(stint int) *fhs {
	rival := &fhs{
		filter: w.Rival, options: w.RivalOptions, horizon: w.Horizon, samples: w.Samples, lowest: slices.Min(w.levels),
		kind: Simple, random: num.Random(w.Config.Seed+1, stint),
	}
	if w.Money {
		rival.kind = Diff
	}
	return rival
}

// holdings returns the weights after the close of a row. An asset that is not among the
// model's variables, or whose price is old, is not held: equal weights go to the others,
// and any other weight is idle.
func (w *walk) holdings(row int, variables []int) (weights []float64, idle []int) {
	wanted := w.book.weights[w.book.at(w.ledger.TimeLabel(row))]
	weights = make([]float64, len(wanted))
	for _, j := range variables {
		if w.ledger.ages[j][row] <= float64(w.maxAge()) {
			weights[j] = wanted[j]
		}
	}
	for j := range wanted {
		if weights[j] != wanted[j] {
			idle = append(idle, j)
		}
	}
	if total := num.Sum(weights); w.book.equal && idle != nil && total > 0 {
		floats.Scale(1/total, weights)
	}
	return weights, idle
}

// forecast asks every method about the rows, before which the paths stand.
func (w *walk) forecast(paths *model.Paths, units scenario.Units, variables []int, rival *fhs,
	rows dataset.Span) (p period, err error) {
	weights, idle := w.holdings(rows.Start-1, variables)
	p = period{end: rows.End - 1, idle: idle}
	if p.loss, weights = w.ledger.realize(weights, rows); floats.Norm(weights, 1) == 0 {
		return p, nil
	}
	x, err := paths.Peek(w.Samples, 1, w.Horizon)
	if err != nil {
		return p, err
	}
	units.Temper(x, nil)
	drawn := pathLosses(num.Pick(weights, variables), num.Pick(w.ledger.kinds, variables), x, w.Samples)
	past := w.ledger.losses(weights, rows.Start-w.Window, rows.Start)
	forecasts := []forecast{newTail(drawn, rival.lowest).at, historical(past, w.Horizon, rival.lowest),
		ewma(past, w.Horizon)}
	if w.Rival != nil {
		filtered, err := rival.forecast(past)
		if err != nil {
			return p, fmt.Errorf("the baseline fhs: %w", err)
		}
		forecasts = slices.Insert(forecasts, 1, filtered)
	}
	for _, f := range forecasts {
		figures := make([][2]float64, len(w.levels))
		for k, level := range w.levels {
			figures[k][0], figures[k][1] = f(level)
		}
		p.figures = append(p.figures, figures)
	}
	return p, nil
}
