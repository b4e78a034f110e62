package model

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// scoringParticles integrate out a gap where that cannot be done exactly.
const scoringParticles = 200

// Scores say how likely each cell is, given the cells before it. A missing or
// exogenous cell has 0 in Marginal and Dependence, and NaN in Innovation.
type Scores struct {
	// Set is the data, in the model's order.
	Set *dataset.Set
	Cells
	// Bits holds log₂ p(row | earlier rows).
	Bits []float64
	// Sampled says that gaps were integrated out by particles.
	Sampled bool
}

// Score returns the density of the set under the model. Gaps are integrated out.
func (m *Model) Score(ctx context.Context, set *dataset.Set) (*Scores, error) {
	return m.score(ctx, set, false, 0)
}

// Diagnose is Score with the innovations too. Another seed gives other
// particles, and other places within the point masses.
func (m *Model) Diagnose(ctx context.Context, set *dataset.Set, seed uint64) (*Scores, error) {
	return m.score(ctx, set, true, seed)
}

func (m *Model) score(ctx context.Context, set *dataset.Set, innovations bool, seed uint64) (*Scores, error) {
	set, err := m.Prepare(set)
	if err != nil {
		return nil, err
	}
	if thin, phases, places := m.Phases(set); places != nil {
		s, err := thin.score(ctx, phases, innovations, seed)
		if err == nil {
			s.reorder(set, places)
		}
		return s, err
	}
	d, rows := len(set.Columns), set.Rows()
	s := &Scores{
		Set: set, Cells: Cells{Marginal: num.Columns(d, rows), Dependence: num.Columns(d, rows)}, Bits: make([]float64, rows),
	}
	if innovations {
		s.Innovation = num.Columns(d, rows)
	}
	// The filter passes over gaps by itself, which leaves them to the process.
	residual, run, err := m.residuals(set)
	if err == nil {
		err = m.unfiltered().scoreResiduals(ctx, s, residual, seed)
	}
	if err != nil {
		return nil, err
	}
	if run != nil {
		m.Filter.jacobian(run, set.Columns, s.Marginal)
	}
	for j, column := range set.Columns {
		for i, value := range column {
			if math.IsNaN(value) || m.Variables[j].Exogenous {
				s.Marginal[j][i], s.Dependence[j][i] = 0, 0
				if innovations {
					s.Innovation[j][i] = math.NaN()
				}
			}
			s.Bits[i] += (s.Marginal[j][i] + s.Dependence[j][i]) * math.Log2E
		}
	}
	if !finite(s.Bits) {
		return nil,
			errors.New("a value lies so far from the training data that its density underflows; check the data's units")
	}
	return s, nil
}

// Residuals returns what the marginals describe: the set's columns in the
// model's order, standardised by the filter if there is one.
func (m *Model) Residuals(set *dataset.Set) ([][]float64, error) {
	set, err := m.Prepare(set)
	if err != nil {
		return nil, err
	}
	residual, _, err := m.residuals(set)
	return residual, err
}

func (m *Model) residuals(set *dataset.Set) ([][]float64, *sdk.Run, error) {
	if m.Filter == nil {
		return set.Columns, nil, nil
	}
	run, err := m.Filter.sweep(set, m.Config.Horizon)
	if err != nil {
		return nil, nil, err
	}
	return m.Filter.residuals(run, set.Columns), run, nil
}

func (m *Model) scoreResiduals(ctx context.Context, s *Scores, residual [][]float64, seed uint64) error {
	linear, exact := m.Exact()
	s.Sampled = !exact && slices.ContainsFunc(residual, num.HasNaN)
	ctx, advance := progress.Start(ctx, s.Set.Rows())
	return parallel.For(len(s.Set.Sequences), func(k int) error {
		q := s.Set.Sequences[k]
		defer advance(q.End - q.Start)
		x := num.Rows(residual, q.Start, q.End)
		cells := s.rows(q.Start, q.End)
		if exact && slices.ContainsFunc(x, num.HasNaN) {
			z, err := m.normalize(x, cells.Marginal)
			if err == nil {
				linear.Score(z, cells.Dependence, cells.Innovation)
			}
			return err
		}
		_, err := Follower{Particles: scoringParticles, Cells: cells}.Follow(ctx,
			m.Start(1, num.Random(m.Config.Seed+seed, k)), x)
		return err
	})
}

// Steps returns the rows that have at least depth rows before them in their
// sequence, and at least one value.
func Steps(set *dataset.Set, depth int) []int {
	var steps []int
	for _, q := range set.Sequences {
		for i := q.Start + depth; i < q.End; i++ {
			if slices.ContainsFunc(set.Columns, func(x []float64) bool { return !math.IsNaN(x[i]) }) {
				steps = append(steps, i)
			}
		}
	}
	return steps
}

// Mean returns the mean of Bits over the given rows.
func (s *Scores) Mean(rows []int) float64 {
	sum := 0.0
	for _, i := range rows {
		sum += s.Bits[i]
	}
	return sum / float64(len(rows))
}
