package scenario

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
)

// Move takes a model's paths onto other marginals. Each value keeps its rank in the model's law of its cell, and
// takes the other law's quantile at that rank. By Sklar's theorem, the copula stays the model's.
type Move struct {
	model *model.Model
	// marginals is indexed [variable][step − 1], and is nil or short where the paths stay.
	marginals [][]*combination.Marginal
	// brought marks the variables whose marginals are the scenario's own.
	brought []bool
	// leveler turns into levels the variables whose marginals are of levels, and leaves the others.
	leveler *Leveler
	// pilot holds the model's laws, in the same shape as marginals. Without it they are those of the paths to move.
	pilot [][]ranks
}

// newMove returns nil if the futures of a scenario keep the model's marginals.
func newMove(m *model.Model, h *model.History, s *Scenario) *Move {
	mv := &Move{model: m, marginals: h.Marginals(s.Rows, s.clock(h)), brought: make([]bool, len(s.Rows))}
	if mv.marginals == nil {
		mv.marginals = make([][]*combination.Marginal, len(s.Rows))
	}
	for j, given := range s.Marginals {
		if given != nil {
			mv.marginals[j], mv.brought[j] = given, true
		}
	}
	if s.Leveler != nil && s.Marginals != nil {
		mv.leveler = s.Leveler.only(mv.brought)
	}
	if mv.steps() == 0 {
		return nil
	}
	return mv
}

// FreeMove returns the Move of so many steps after a history, without assumptions, or nil if there is none.
func FreeMove(ctx context.Context, m *model.Model, h *model.History, steps int, seed uint64) (*Move, error) {
	if m.Combination == nil {
		return nil, nil
	}
	s := &Scenario{Rows: num.Unknown(len(m.Variables), min(steps, m.Combination.Steps()))}
	mv := newMove(m, h, s)
	if mv == nil {
		return nil, nil
	}
	_, _, err := mv.drawPilot(ctx, h, s, seed)
	return mv, err
}

// steps counts those up to the last that moves.
func (mv *Move) steps() (steps int) {
	for _, marginals := range mv.marginals {
		for t, marginal := range marginals {
			if marginal != nil {
				steps = max(steps, t+1)
			}
		}
	}
	return steps
}

// drawPilot learns the model's laws from n paths that assume only the scenario's exogenous values, and returns those.
func (mv *Move) drawPilot(ctx context.Context, h *model.History, s *Scenario,
	seed uint64) (x [][]float64, n int, err error) {
	const cells, fewest, most = 2000000, 400, 10000
	steps := max(mv.steps(), s.last())
	free := &Scenario{Rows: num.Unknown(len(s.Rows), steps), Steps: s.clock(h)[:steps], units: s.units}
	for j, v := range mv.model.Variables {
		if v.Exogenous {
			copy(free.Rows[j], s.Rows[j])
		}
	}
	n = RoundSamples(min(max(cells/(steps*len(s.Rows)), fewest), most), 0)
	if x, err = free.sample(progress.With(ctx, nil), mv.model, h, n, ^seed); err != nil {
		return nil, 0, err
	}
	mv.pilot = make([][]ranks, len(x))
	parallel.Each(len(x), func(j int) {
		for draws := range slices.Chunk(mv.leveler.totals(j, x[j], n), n) {
			mv.pilot[j] = append(mv.pilot[j], newRanks(draws))
		}
	})
	return x, n, nil
}

// Apply moves a block of rows, as [variable][row·paths + path], whose first is so many steps after the history's end.
func (mv *Move) Apply(x [][]float64, paths, first int, random *rand.Rand) {
	rows := min(len(x[0])/paths, mv.steps()-first)
	if rows <= 0 {
		return
	}
	x = num.Rows(x, 0, rows*paths)
	mv.model.Settle(x, func() { mv.moveRows(x, paths, first, random.Uint64()) })
}

func (mv *Move) moveRows(x [][]float64, paths, first int, seed uint64) {
	rows := len(x[0]) / paths
	parallel.Each(len(x), func(j int) {
		if mv.marginals[j] == nil {
			return
		}
		values, random := mv.leveler.totals(j, x[j], paths), num.Random(seed, j)
		for t := first; t < min(first+rows, len(mv.marginals[j])); t++ {
			mv.moveCell(j, t, values[(t-first)*paths:][:paths], random)
		}
		mv.leveler.fromTotals(j, values, x[j], paths)
	})
	for j, brought := range mv.brought {
		if brought && mv.model.Variables[j].Derived != nil {
			meet(mv.model, j, x, func(source int) bool { return !mv.brought[source] })
		}
	}
}

func (mv *Move) moveCell(j, t int, values []float64, random *rand.Rand) {
	marginal := mv.marginals[j][t]
	if marginal == nil {
		return
	}
	order := num.Order(values)
	var law ranks
	if mv.pilot != nil {
		law = mv.pilot[j][t]
	} else {
		law = ranksIn(values, order)
	}
	marginal = marginal.Beside(law.value)
	first := 0
	for _, path := range order {
		x := values[path]
		for first < len(law.draws) && law.draws[first] < x {
			first++
		}
		values[path] = marginal.At(law.scoreFrom(first, x, random), x)
	}
}

// sample returns n moved paths. What the scenario assumes is taken back to the model's own marginals, which are
// conditioned on that.
func (mv *Move) sample(ctx context.Context, h *model.History, s *Scenario, n int, seed uint64) ([][]float64, error) {
	own, random := s, num.Random(seed, 1+Batches)
	if s.assumesModelled(mv.model) {
		pilot, paths, err := mv.drawPilot(ctx, h, s, seed)
		if err != nil {
			return nil, err
		}
		mv.Apply(pilot, paths, 0, random)
		if own, err = mv.takeBack(s, pilot, paths); err != nil {
			return nil, err
		}
	}
	x, err := own.sample(ctx, mv.model, h, n, seed)
	if err != nil {
		return nil, err
	}
	mv.Apply(x, n, 0, random)
	if own != s {
		s.impose(mv.model, x, n)
	}
	return x, nil
}

// takeBack returns the scenario with each value at the rank in the model's law that it has among the moved paths.
func (mv *Move) takeBack(s *Scenario, moved [][]float64, paths int) (*Scenario, error) {
	own := *s
	own.Rows = num.Clone(s.Rows)
	for j, v := range mv.model.Variables {
		for t, value := range s.Rows[j] {
			if math.IsNaN(value) || v.Exogenous {
				continue
			}
			if mv.leveler.takes(j) {
				return nil, fmt.Errorf("%q is modelled by its changes, so it can take marginals or an assumption, not both", v.Name)
			}
			from, to := newRanks(moved[j][t*paths:][:paths]), mv.pilot[j][t]
			if !slices.Equal(from.draws, to.draws) && !from.constant() {
				own.Rows[j][t] = v.Range().Nearest(to.value(from.score(value, nil)))
			}
		}
	}
	return &own, nil
}

// assumesModelled reports whether the scenario gives a value to any variable that is not exogenous.
func (s *Scenario) assumesModelled(m *model.Model) bool {
	for j, v := range m.Variables {
		if !v.Exogenous && !num.AllMissing(s.Rows[j]) {
			return true
		}
	}
	return false
}

// impose gives moved paths the assumed values exactly.
func (s *Scenario) impose(m *model.Model, x [][]float64, n int) {
	fill := func() {
		for j, column := range s.Rows {
			for t, value := range column {
				if !math.IsNaN(value) {
					num.Fill(x[j][t*n:][:n], value)
				}
			}
		}
	}
	m.Settle(x, func() {
		fill()
		for j, v := range m.Variables {
			for t, value := range s.Rows[j] {
				if v.Derived != nil && !math.IsNaN(value) {
					meet(m, j, num.Rows(x, t*n, (t+1)*n), func(source int) bool { return math.IsNaN(s.Rows[source][t]) })
				}
			}
		}
	})
	fill()
}

// meet makes the sources of derived variable j add up to it in the rows x. Those that are free share what is
// missed, by their variances.
func meet(m *model.Model, j int, x [][]float64, free func(source int) bool) {
	d := m.Variables[j].Derived
	shares, total := make([]float64, len(d.Sources)), 0.0
	for k, source := range d.Sources {
		if free(source) && !m.Variables[source].Exogenous {
			_, deviation := num.MeanDeviation(x[source])
			deviation += 1e-9 * m.Variables[source].Deviation
			shares[k] = d.Weights[k] * deviation * deviation
			total += d.Weights[k] * shares[k]
		}
	}
	if total == 0 {
		return
	}
	for i, value := range x[j] {
		miss := value - d.Value(x, i)
		for k, source := range d.Sources {
			x[source][i] += miss * shares[k] / total
		}
	}
}

// clock returns the places of the scenario's rows.
func (s *Scenario) clock(h *model.History) []float64 {
	if s.Steps == nil {
		return h.Set.FutureSteps(len(s.Rows[0]))
	}
	return s.Steps
}
