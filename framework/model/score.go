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

// Scores say how likely each cell is, given the cells before it. A missing,
// exogenous or derived cell has 0 in Marginal and Dependence, and NaN in Innovation.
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
	d, rows := len(set.Columns), set.Rows()
	s := &Scores{Set: set, Bits: make([]float64, rows), Cells: Cells{Marginal: num.Columns(d, rows)}}
	// The filters pass over gaps by themselves, which leaves those to the process.
	steps := set.Steps()
	predicted, err := m.chain.sweep(set.Columns, steps, set.Sequences, m.Config.Horizon)
	if err != nil {
		return nil, err
	}
	z, ties, err := m.standardize(set.Columns, predicted, steps, s.Marginal)
	if err != nil {
		return nil, err
	}
	scores := &dataset.Set{Names: set.Names, Columns: z, Sequences: set.Sequences}
	if err := m.scoreProcess(ctx, s, scores, ties, innovations, seed); err != nil {
		return nil, err
	}
	for j, column := range set.Columns {
		scored := m.Variables[j].Scored()
		for i, value := range column {
			if math.IsNaN(value) || !scored {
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
	predicted, err := m.chain.sweep(set.Columns, set.Steps(), set.Sequences, m.Config.Horizon)
	return predicted.residual, err
}

// scoreProcess sets what the process makes of the normal scores z.
func (m *Model) scoreProcess(ctx context.Context, s *Scores, z *dataset.Set, ties []sdk.Ties, innovations bool,
	seed uint64) error {
	if thin, phases, places := m.Phases(z); places != nil {
		err := thin.scoreProcess(ctx, s, phases, pickTies(ties, places), innovations, seed)
		s.reorder(places)
		return err
	}
	s.Dependence = num.Columns(len(z.Columns), z.Rows())
	if innovations {
		s.Innovation = num.Columns(len(z.Columns), z.Rows())
	}
	alone := *m // the process alone
	alone.Filters = nil
	linear, exact := m.Linear()
	exact = exact && !slices.ContainsFunc(ties, func(t sdk.Ties) bool { return !t.None() })
	s.Sampled = !exact && slices.ContainsFunc(z.Columns, num.HasNaN)
	ctx, advance := progress.Start(ctx, z.Rows())
	return parallel.For(len(z.Sequences), func(k int) error {
		q := z.Sequences[k]
		defer advance(q.End - q.Start)
		x := num.Rows(z.Columns, q.Start, q.End)
		cells := Cells{Dependence: s.Dependence, Innovation: s.Innovation}.rows(q.Start, q.End)
		if exact && slices.ContainsFunc(x, num.HasNaN) {
			linear.Score(x, cells.Dependence, cells.Innovation)
			return nil
		}
		p := alone.Start(1, num.Random(m.Config.Seed+seed, k))
		p.ties, p.taken = ties, q.Start
		_, err := Follower{Particles: scoringParticles, Cells: cells}.Follow(ctx, p, x)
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
