package scenario

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Batches is the number of independent batches that sample paths come in. Their
// spread gives the Monte Carlo error.
const Batches = 10

// MaxCells bounds paths × steps × variables: 2 GB.
const MaxCells = 250e6

// Sample returns future paths under the scenario, as [variable][step·n + path]
// in the model's order and units. n is a multiple of Batches.
func Sample(ctx context.Context, m *model.Model, h *model.History, s *Scenario,
	n int, seed uint64) (x [][]float64, err error) {
	if move := newMove(m, h, s); move != nil {
		x, err = move.sample(ctx, h, s, n, seed)
	} else {
		x, err = s.sample(ctx, m, h, n, seed)
	}
	if err != nil || s.drifts == nil {
		return x, err
	}
	return x, s.drift(ctx, m, h, x, n, seed)
}

// sample is Sample with the model's own marginals.
func (s *Scenario) sample(ctx context.Context, m *model.Model, h *model.History,
	n int, seed uint64) ([][]float64, error) {
	d, horizon := len(s.Rows), len(s.Rows[0])
	if err := CheckCells(n, horizon, d); err != nil {
		return nil, err
	}
	// A draw has a cost of its own, which a small job pays once.
	const smallJob = 20000
	draws := Batches
	if s.last() == 0 && n*horizon*d <= smallJob {
		draws = 1
	}
	size := n / draws
	draw, err := s.drawer(ctx, m, h, size, Batches/draws)
	if err != nil {
		return nil, err
	}
	x := num.Columns(d, horizon*n)
	_, advance := progress.Start(ctx, n)
	return x, parallel.For(draws, func(b int) error {
		defer advance(size)
		batch, err := draw(num.Random(seed, 1+b))
		if err != nil {
			return err
		}
		s.units.Temper(batch, s.Rows)
		for j, column := range batch {
			for t := range horizon {
				copy(x[j][t*n+b*size:], column[t*size:(t+1)*size])
			}
		}
		return ctx.Err()
	})
}

// drawer returns what draws n paths. Without assumptions they may be of several batches.
func (s *Scenario) drawer(ctx context.Context, m *model.Model, h *model.History,
	n, batches int) (func(*rand.Rand) ([][]float64, error), error) {
	assumes := s.last() > 0
	if assumes {
		e, err := NewExact(m, h, s)
		if e != nil || err != nil {
			return func(random *rand.Rand) ([][]float64, error) { return e.draw(n, random) }, err
		}
	}
	start, err := h.Paths(ctx)
	if err != nil {
		return nil, err
	}
	start.Expect(s.clock(h))
	return func(random *rand.Rand) ([][]float64, error) {
		if assumes {
			return s.draw(start.Fork(random).Spread(n))
		}
		return start.Fork(random).Peek(n, batches, len(s.Rows[0]))
	}, nil
}

// CheckCells refuses more sample values than MaxCells.
func CheckCells(paths, steps, variables int) error {
	if float64(paths)*float64(steps)*float64(variables) > MaxCells {
		return fmt.Errorf("%d paths of %d steps and %d variables are more than the limit of %.0e values; ask for fewer",
			paths, steps, variables, MaxCells)
	}
	return nil
}

// draw conditions paths up to the last assumption, and lets them run on.
func (s *Scenario) draw(p *model.Paths) ([][]float64, error) {
	last, horizon := s.last(), len(s.Rows[0])
	c, err := p.Condition(num.Rows(s.Rows, 0, last), s.set)
	if err != nil {
		return nil, err
	}
	if last == horizon {
		return c.X, nil
	}
	rest, err := c.Paths.Draw(horizon - last)
	for j := range rest {
		rest[j] = slices.Concat(c.X[j], rest[j])
	}
	return rest, err
}

// exact is the posterior of the future normal scores under a Gaussian model.
type exact struct {
	*kalman.Posterior
	model    *model.Model
	scenario *Scenario
	// z holds the history's rows, and from first on the scenario's.
	z     [][]float64
	First int
}

// NewExact returns nil if the model cannot be conditioned exactly.
func NewExact(m *model.Model, h *model.History, s *Scenario) (*exact, error) {
	process, ok := m.Exact()
	if !ok {
		return nil, nil
	}
	x := make([][]float64, len(h.X))
	for j := range x {
		x[j] = slices.Concat(h.X[j], s.Rows[j])
	}
	z, err := m.Normalize(x)
	if err != nil {
		return nil, err
	}
	for j := range z {
		z[j] = slices.Concat(h.From.Past[j], z[j])
	}
	e := &exact{model: m, scenario: s, z: z, First: len(z[0]) - len(s.Rows[0])}
	set := map[kalman.Cell]bool{}
	for c := range s.set {
		set[kalman.Cell{Variable: c.Variable, Row: e.First + c.Row}] = true
	}
	e.Posterior = process.Condition(kalman.Evidence{Z: z, Set: set})
	return e, nil
}

func (e *exact) draw(n int, random *rand.Rand) ([][]float64, error) {
	z, horizon := num.Clone(e.z), len(e.scenario.Rows[0])
	scores := num.Columns(len(z), horizon*n)
	x := num.Columns(len(z), horizon*n)
	for path := range n {
		e.Draw(z, random)
		for j, column := range z {
			for t, score := range column[e.First:] {
				scores[j][t*n+path] = score
			}
		}
	}
	for j := range x {
		if err := e.model.Variables[j].Invert(scores[j], x[j]); err != nil {
			return nil, err
		}
		for t, value := range e.scenario.Rows[j] {
			if !math.IsNaN(value) {
				num.Fill(x[j][t*n:(t+1)*n], value)
			}
		}
	}
	return x, nil
}
