package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Imputation asks for the gaps of a set to be filled.
type Imputation struct {
	// Level is the probability of each gap's interval. Default 0.9.
	Level float64
	// Draws asks for so many joint draws of all gaps.
	Draws int
	// Particles is their number where the process is not Gaussian. By default it is
	// 1,000, or fewer for large data.
	Particles int
	Seed      uint64
}

// Gap is a missing cell. Its Quantiles are the interval's low end, the median
// and the high end.
type Gap struct {
	Name string
	Row  int
	Summary
	Draws []float64
}

// median is the place of that among a Gap's Quantiles.
const median = 1

// Impute returns the distribution of each gap given the past, the future and the
// other variables, in the order of the rows. Its rows and units are those of
// m.OnClock(data.AsRead()).
func Impute(ctx context.Context, m *model.Model, data *dataset.Set, ask Imputation) ([]*Gap, error) {
	ask.Level = cmp.Or(ask.Level, 0.9)
	if ask.Draws < 0 || ask.Particles < 0 {
		return nil, errors.New("the numbers of draws and of particles cannot be negative")
	}
	set, err := m.Prepare(data.AsRead())
	if err = cmp.Or(err, checkLevels([]float64{ask.Level})); err != nil {
		return nil, err
	}
	raw := set.AsRead()
	g := model.Guessing{
		Quantiles: []float64{(1 - ask.Level) / 2, 0.5, (1 + ask.Level) / 2},
		Draws:     ask.Draws, Particles: ask.Particles, Seed: ask.Seed,
	}
	var gaps []*Gap
	switch changes, plain := set.Options.Changes(set.Names); {
	case set.Rows() == raw.Rows() && set.LastLevels() == nil:
		if gaps, err = guess(ctx, m, set, g); err == nil {
			err = unscale(m, set, gaps)
		}
	case plain:
		g.Changes = changes
		gaps, err = guessLevels(ctx, m, set, g)
	default:
		err = fmt.Errorf("imputed values cannot be taken back through the steps %v; "+
			"fit a model with log_returns or diff alone, or without them", set.Options.Prepare)
	}
	if err == nil && raw != set {
		confine(m, raw, gaps)
	}
	return gaps, err
}

// guess takes a set in the model's order and units.
func guess(ctx context.Context, m *model.Model, set *dataset.Set, ask model.Guessing) ([]*Gap, error) {
	const enough = 400 // draws for an interval
	wanted, relations := ask.Draws, relationsOf(m, set, ask.Changes)
	deduced := *set
	if relations != nil {
		deduced.Columns = num.Clone(set.Columns)
	}
	for _, r := range relations {
		if r.deduce(deduced.Columns) {
			ask.Draws = max(wanted, enough)
		}
	}
	guesses, err := m.Guess(ctx, &deduced, ask)
	if err != nil {
		return nil, err
	}
	table := gapTable{values: deduced.Columns, gaps: map[kalman.Cell]*Gap{}, ask: ask}
	for _, g := range guesses {
		table.gaps[kalman.Cell{Variable: g.Variable, Row: g.Row}] = &Gap{
			Summary: Summary{Mean: g.Mean, Error: g.Error, Quantiles: g.Quantiles}, Draws: g.Draws,
		}
	}
	for _, r := range relations {
		r.impose(table)
	}
	var gaps []*Gap
	for _, c := range kalman.Unknown(set.Columns) {
		if g := table.at(c); !math.IsNaN(g.Mean) {
			g.Name, g.Row, g.Draws = set.Names[c.Variable], c.Row, g.Draws[:wanted]
			gaps = append(gaps, g)
		}
	}
	return gaps, nil
}

// gapTable holds the cells that are known, and the distributions of the others.
type gapTable struct {
	values [][]float64
	gaps   map[kalman.Cell]*Gap
	ask    model.Guessing
}

// at returns a cell's distribution, which is a single value if it is known.
func (t gapTable) at(c kalman.Cell) *Gap {
	if g := t.gaps[c]; g != nil {
		return g
	}
	value := []float64{t.values[c.Variable][c.Row]}
	return &Gap{
		Summary: Summary{Mean: value[0], Quantiles: slices.Repeat(value, len(t.ask.Quantiles))},
		Draws:   slices.Repeat(value, t.ask.Draws),
	}
}

// Fill returns the set with each gap at the value that pick gives it.
func Fill(set *dataset.Set, gaps []*Gap, pick func(*Gap) float64) *dataset.Set {
	filled := *set
	filled.Columns = num.Clone(set.Columns)
	columns := map[string][]float64{}
	for j, name := range set.Names {
		columns[name] = filled.Columns[j]
	}
	for _, gap := range gaps {
		columns[gap.Name][gap.Row] = pick(gap)
	}
	return &filled
}
