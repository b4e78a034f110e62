package query

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/progress"
)

// Simulation asks for new sequences.
type Simulation struct {
	Steps, Sequences int
	Seed             uint64
	// History, if set, is what each sequence continues. Otherwise it starts from G0.
	History *model.History
	// Levels turns the changes that follow a history of prices back into prices.
	Levels bool
	// Assumptions and Drifts need a History. The sequences are then drawn together, and held in memory.
	Assumptions []Assumption
	Drifts      []scenario.Drift
}

// Block is consecutive rows of a simulated sequence.
type Block struct {
	// Sequence and Start count from 0.
	Sequence, Start int
	Columns         [][]float64
}

// Simulate calls emit with the blocks of each sequence in order, in the model's
// units. Memory does not grow with the number of steps or sequences.
func Simulate(ctx context.Context, m *model.Model, s Simulation, emit func(Block) error) error {
	const cells = 1 << 17
	if s.Steps < 1 || s.Sequences < 1 {
		return errors.New("a simulation needs at least one step and one sequence")
	}
	order, rows := columnOrder(m), max(cells/len(m.Variables), 64)
	// Short sequences run side by side, which batches the calls to a family.
	width := min(max(8*rows/s.Steps, 1), s.Sequences)
	if width > 1 {
		rows = s.Steps
	}
	level := func(Block) {}
	if l := scenario.NewLeveler(s.History); l != nil && s.Levels {
		level = levelBlocks(l, order)
	}
	if len(s.Assumptions)+len(s.Drifts) > 0 {
		return s.underScenario(ctx, m, func(b Block) error {
			level(b)
			return emit(b)
		})
	}
	units := scenario.NewUnits(m, s.History, "", !s.Levels)
	start := m.Start(1, num.Random(s.Seed, 0))
	var move *scenario.Move
	if s.History != nil {
		var err error
		if move, err = scenario.FreeMove(ctx, m, s.History, s.Steps, s.Seed); err != nil {
			return err
		}
		if start, err = s.History.Paths(ctx); err != nil {
			return err
		}
		start.Expect(s.History.Set.FutureSteps(min(s.Steps, scenario.MaxHorizon)))
	}
	ties := num.Random(s.Seed, 1)
	_, advance := progress.Start(ctx, s.Steps*s.Sequences)
	for first := 0; first < s.Sequences; first += width {
		from := make([]int, min(width, s.Sequences-first))
		for k := range from {
			from[k] = int(num.Golden(first+k) * float64(start.Paths))
		}
		paths := start.Resample(from)
		for step := 0; step < s.Steps; step += rows {
			x, err := paths.Draw(min(rows, s.Steps-step))
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			if slices.ContainsFunc(x, func(column []float64) bool { sum := num.Sum(column); return math.IsNaN(sum - sum) }) {
				return errors.New("the simulation has run off to infinity: the fitted process is not stationary")
			}
			units.Temper(x, nil)
			if move != nil {
				move.Apply(x, len(from), step, ties)
			}
			advance(len(x[0]))
			for k := range from {
				b := Block{first + k, step, num.Thin(num.Pick(x, order), k, len(from))}
				level(b)
				if err := emit(b); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Scenario returns the simulation's assumptions and drifts in the model's units, or nil if it has none.
func (s Simulation) Scenario(m *model.Model) (*scenario.Scenario, error) {
	if len(s.Assumptions)+len(s.Drifts) == 0 {
		return nil, nil
	}
	if s.History == nil {
		return nil, errors.New("an assumption or a drift needs a history to start from; give the data after the model")
	}
	if err := scenario.CheckHorizon(s.Steps); err != nil {
		return nil, err
	}
	assumed, err := scenario.New(m, s.Steps, s.Assumptions, scenario.NewUnits(m, s.History, "", !s.Levels))
	if err != nil {
		return nil, err
	}
	return assumed, assumed.SetDrifts(m, s.History, s.Drifts)
}

// underScenario emits each sequence whole. Conditioning and drifts need many paths, however few are wanted.
func (s Simulation) underScenario(ctx context.Context, m *model.Model, emit func(Block) error) error {
	const fewest = 500
	assumed, err := s.Scenario(m)
	if err != nil {
		return err
	}
	n, order := scenario.RoundSamples(max(s.Sequences, fewest), 0), columnOrder(m)
	x, err := scenario.Sample(ctx, m, s.History, assumed, n, s.Seed)
	for k := 0; k < s.Sequences && err == nil; k++ {
		err = emit(Block{Sequence: k, Columns: num.Thin(num.Pick(x, order), k*n/s.Sequences, n)})
	}
	return err
}

// columnOrder returns the model's variable for each column of its data.
func columnOrder(m *model.Model) []int {
	order := make([]int, len(m.Columns))
	for k, name := range m.Columns {
		order[k] = m.Index(name)
	}
	return order
}

// levelBlocks returns a function that turns the blocks of a simulation into levels. order
// holds the variable of each of their columns.
func levelBlocks(l *scenario.Leveler, order []int) func(Block) {
	levels := make([]float64, len(order))
	return func(b Block) {
		for k, j := range order {
			if b.Start == 0 {
				levels[k] = l.Start(j, b.Sequence)
			}
			for i, change := range b.Columns[k] {
				levels[k] = l.Changes[j].Next(levels[k], change)
				b.Columns[k][i] = levels[k]
			}
		}
	}
}
