package query

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/progress"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Simulation asks for new sequences.
type Simulation struct {
	Steps, Sequences int
	Seed             uint64
	// History, if set, is what each sequence continues. Otherwise it starts from G0.
	History *model.History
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
	start := m.Start(1, num.Random(s.Seed, 0))
	if s.History != nil {
		var err error
		if start, err = s.History.Paths(ctx); err != nil {
			return err
		}
	}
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
			advance(len(x[0]))
			for k := range from {
				if err := emit(Block{first + k, step, num.Thin(num.Pick(x, order), k, len(from))}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// columnOrder returns the model's variable for each column of its data.
func columnOrder(m *model.Model) []int {
	order := make([]int, len(m.Columns))
	for k, name := range m.Columns {
		order[k] = m.Index(name)
	}
	return order
}

// Persistence returns the factor by which a disturbance of the normal scores
// grows in a step, in the long run: the process is stationary if it is below 1.
// It is 0 for a process that has no past or is not linear.
func Persistence(m *model.Model) float64 {
	const rounds = 400
	p, linear := m.Linear()
	depth := m.Depth()
	if !linear || depth == 0 {
		return 0
	}
	// The power method, on the process without its noise and intercepts.
	d, growth := len(m.Variables), 0.0
	past := make([]float64, d*(depth+1))
	for k := range past {
		past[k] = num.Golden(k) - 0.3
	}
	for step := range rounds * depth {
		row := func(lag int) []float64 { return past[(step+depth-lag)%(depth+1)*d:][:d] }
		for _, n := range p.Transition {
			sum := 0.0
			for k, column := range n.Parents {
				j, lag := sdk.Source(column, d, p.Lags)
				sum += n.Weights[k] * row(lag)[j]
			}
			row(0)[n.Child] = sum
		}
		if (step+1)%depth == 0 {
			size := floats.Norm(past, 2)
			if size == 0 {
				return 0
			}
			floats.Scale(1/size, past)
			if step >= rounds*depth/2 {
				growth += math.Log(size)
			}
		}
	}
	return math.Exp(growth / float64(rounds*depth/2))
}

// Leveler turns changes back into levels, such as returns into prices.
type Leveler struct {
	Levels  []float64
	Changes []dataset.Change
}

// NewLeveler returns nil unless the history was made returns or differences.
// It is in the model's order.
func NewLeveler(h *model.History) *Leveler {
	if h == nil || h.Levels == nil {
		return nil
	}
	changes, _ := h.Set.Options.Changes(h.Set.Names)
	return &Leveler{slices.Clone(h.Levels), changes}
}

// Accumulate turns the changes of variable j, on interleaved paths, into levels.
func (l *Leveler) Accumulate(j int, x []float64, paths int) {
	for i, change := range x {
		level := l.Levels[j]
		if i >= paths {
			level = x[i-paths]
		}
		x[i] = l.Changes[j].Next(level, change)
	}
}
