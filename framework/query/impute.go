package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
)

// Imputation asks for the gaps of a set to be filled.
type Imputation struct {
	// Level is the probability of each gap's interval. Default 0.9.
	Level float64
	// Draws asks for so many joint draws of all gaps.
	Draws int
	// Particles is used where the model is not Gaussian. Default 1,000.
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

// Impute returns the distribution of each gap given the past, the future and the
// other variables, in the order of the rows. Its rows and units are those of the
// data as read.
func Impute(ctx context.Context, m *model.Model, data *dataset.Set, ask Imputation) ([]*Gap, error) {
	ask.Level = cmp.Or(ask.Level, 0.9)
	set, err := m.Prepare(data.AsRead())
	if err = cmp.Or(err, checkLevels([]float64{ask.Level})); err != nil {
		return nil, err
	}
	raw := set.AsRead()
	switch changes, plain := set.Options.Changes(set.Names); {
	case set.Rows() == raw.Rows():
		gaps, err := impute(ctx, m, set, ask)
		return gaps, cmp.Or(err, unscale(m, set, gaps))
	case plain:
		return imputeLevels(ctx, m, raw, changes, ask)
	}
	return nil, fmt.Errorf("imputed values cannot be taken back through the steps %v; "+
		"fit a model with log_returns or diff alone, or without them", set.Options.Prepare)
}

func (ask Imputation) quantiles() []float64 {
	return []float64{(1 - ask.Level) / 2, 0.5, (1 + ask.Level) / 2}
}

// impute takes a set in the model's order and units.
func impute(ctx context.Context, m *model.Model, set *dataset.Set, ask Imputation) (gaps []*Gap, err error) {
	m, set, places := m.Phases(set)
	process, exact := m.Exact()
	ctx, advance := progress.Start(ctx, set.Rows())
	for k, q := range set.Sequences {
		im := imputer{
			Imputation: ask, model: m, x: num.Rows(set.Columns, q.Start, q.End), gaps: map[kalman.Cell]*Gap{},
			levels: ask.quantiles(), random: num.Random(ask.Seed, k),
		}
		for row := range q.End - q.Start {
			for j, column := range im.x {
				if math.IsNaN(column[row]) {
					gaps = append(gaps, &Gap{Name: set.Names[j], Row: q.Start + row})
					im.gaps[kalman.Cell{Variable: j, Row: row}] = gaps[len(gaps)-1]
				}
			}
		}
		if len(im.gaps) > 0 && exact {
			err = im.solve(process)
		} else if len(im.gaps) > 0 {
			err = im.sample(ctx, advance)
		} else {
			advance(q.End - q.Start)
		}
		if err != nil {
			return nil, err
		}
	}
	for k := 0; places != nil && k < len(gaps); k++ {
		gaps[k].Row = places[gaps[k].Row]
	}
	slices.SortStableFunc(gaps, func(a, b *Gap) int { return a.Row - b.Row })
	return gaps, nil
}

// imputer fills one sequence.
type imputer struct {
	Imputation
	model  *model.Model
	x      [][]float64
	gaps   map[kalman.Cell]*Gap
	levels []float64
	random *rand.Rand
}

func (im *imputer) solve(process kalman.Process) error {
	z, err := im.model.Normalize(im.x)
	if err != nil {
		return err
	}
	post := process.Condition(kalman.Evidence{Z: z})
	if err := resolveNormal(im.model, post, im.levels, func(c kalman.Cell) *Summary {
		return &im.gaps[c].Summary
	}); err != nil {
		return err
	}
	drawn, values := num.Clone(z), num.Clone(z)
	for range im.Draws {
		post.Draw(drawn, im.random)
		for j := range drawn {
			if err := im.model.Variables[j].Invert(drawn[j], values[j]); err != nil {
				return err
			}
		}
		for c, gap := range im.gaps {
			gap.Draws = append(gap.Draws, values[c.Variable][c.Row])
		}
	}
	return nil
}

// sample follows the rows with particles. A gap's draws are resampled with them
// for as long as later rows can say much about it (a fixed-lag smoother).
func (im *imputer) sample(ctx context.Context, advance func(rows int)) error {
	type open struct {
		gap   *Gap
		row   int
		draws []float64
	}
	var waiting []open
	n := max(RoundSamples(im.Particles, 1000), RoundSamples(im.Draws, 0))
	chosen := im.random.Perm(n)[:im.Draws]
	settle := func(before int) {
		for ; len(waiting) > 0 && waiting[0].row < before; waiting = waiting[1:] {
			w := waiting[0]
			w.gap.Draws = num.Pick(w.draws, chosen)
			w.gap.Summary = summarize(w.draws, im.levels)
		}
	}
	previous, memory := 0, im.model.Memory()
	follower := model.Follower{Particles: n, Visit: func(row int, c *model.Conditioned) error {
		if row > previous+1 || len(waiting) > 0 && waiting[len(waiting)-1].row < row-memory { // the particles are new
			settle(row)
		}
		for k := range waiting {
			waiting[k].draws = num.Pick(waiting[k].draws, c.From)
		}
		for j := range im.x {
			if gap := im.gaps[kalman.Cell{Variable: j, Row: row}]; gap != nil {
				waiting = append(waiting, open{gap, row, slices.Clone(c.X[j])})
			}
		}
		// A gap waits longer while its own variable is still missing.
		for len(waiting) > 0 && waiting[0].row <= row-memory &&
			(waiting[0].row <= row-4*memory || !im.missing(waiting[0].gap.Name, row-memory+1, row+1)) {
			settle(waiting[0].row + 1)
		}
		advance(row - previous)
		previous = row
		return nil
	}}
	_, err := follower.Follow(ctx, im.model.Start(1, im.random), im.x)
	settle(math.MaxInt)
	advance(len(im.x[0]) - previous)
	return err
}

func (im *imputer) missing(name string, start, end int) bool {
	return num.HasNaN(im.x[im.model.Index(name)][start:end])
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
