package model

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
	"github.com/dcbn/dcbn/sdk"
)

// Scores say how likely each cell is, given the cells before it. A missing,
// exogenous or derived cell has 0 in Marginal and Dependence, and NaN in Innovation.
type Scores struct {
	// Set is the data, in the model's order.
	Set *dataset.Set
	Cells
	// Bits holds log₂ p(row | earlier rows).
	Bits []float64
	// Sampled says that gaps were integrated out by particles, and Error is then the
	// Monte Carlo standard error of the sum of Bits.
	Sampled bool
	Error   float64

	model *Model
	// z holds the normal scores, if there are innovations.
	z [][]float64
	// surprises are those of the rows, if the tails calibrate them.
	surprises []float64
	// broken marks, for each variable that has any, the cells that break a rule.
	broken [][]bool
	recent func() *evidence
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
	s := &Scores{Set: set, Bits: make([]float64, rows), Cells: Cells{Marginal: num.Columns(d, rows)}, model: m}
	// The filters pass over gaps by themselves, which leaves those to the process.
	steps := set.Steps()
	y, broken := offsets(m.rules, set)
	predicted, err := m.chain.Sweep(y, steps, set.Sequences, m.Config.MinLag)
	if err != nil {
		return nil, err
	}
	z, ties, err := m.standardize(y, predicted, steps, s.Marginal)
	if err != nil {
		return nil, err
	}
	scores := &dataset.Set{Names: set.Names, Columns: z, Sequences: set.Sequences}
	if err := m.scoreProcess(ctx, s, scores, ties, innovations, seed); err != nil {
		return nil, err
	}
	for j := range y {
		s.total(j, y[j])
	}
	if innovations {
		s.z = z
		s.examine(y, broken)
	}
	if !num.Finite(s.Bits) {
		return nil,
			errors.New("a value lies so far from the training data that its density underflows; check the data's units")
	}
	return s, nil
}

// total adds the cells of variable j to the rows' bits. y is what the model saw of it.
func (s *Scores) total(j int, y []float64) {
	v := &s.model.Variables[j]
	scored := v.Scored()
	for i, value := range y {
		if math.IsNaN(value) || !scored {
			s.Marginal[j][i], s.Dependence[j][i] = 0, 0
			if s.Innovation != nil {
				s.Innovation[j][i] = math.NaN()
			}
		}
	}
	for k := 0; k < len(s.Set.Sequences) && v.Rule != nil; k++ {
		q := s.Set.Sequences[k]
		v.Rule.Complete(s.Marginal[j][q.Start:], s.Set.Columns[j][q.Start:q.End], y[q.Start:], v.Mean, v.Deviation)
	}
	for i := range y {
		s.Bits[i] += (s.Marginal[j][i] + s.Dependence[j][i]) * math.Log2E
	}
}

// Residuals returns what the marginals describe: the set's columns in the
// model's order, standardised by the filter if there is one.
func (m *Model) Residuals(set *dataset.Set) ([][]float64, error) {
	set, err := m.Prepare(set)
	if err != nil {
		return nil, err
	}
	y, _ := offsets(m.rules, set)
	predicted, err := m.chain.Sweep(y, set.Steps(), set.Sequences, m.Config.MinLag)
	return predicted.Residual, err
}

// scoreProcess sets what the process makes of the normal scores z.
func (m *Model) scoreProcess(ctx context.Context, s *Scores, z *dataset.Set, ties []sdk.Ties, innovations bool,
	seed uint64) error {
	if thin, phases, places := m.phases(z); places != nil {
		err := thin.scoreProcess(ctx, s, phases, pickTies(ties, places), innovations, seed)
		s.reorder(places)
		return err
	}
	s.Dependence = num.Columns(len(z.Columns), z.Rows())
	if innovations {
		s.Innovation = num.Columns(len(z.Columns), z.Rows())
	}
	linear, exact := m.gaussian()
	f, variances := follower{}, make([]float64, z.Rows())
	if s.Sampled = !exact && slices.ContainsFunc(z.Columns, num.HasNaN); s.Sampled {
		var err error
		if f, err = m.followerFor(z.Columns); err != nil {
			return err
		}
	}
	ctx, advance := progress.Start(ctx, z.Rows())
	err := parallel.For(len(z.Sequences), func(k int) error {
		q, f := z.Sequences[k], f
		x, p := num.Rows(z.Columns, q.Start, q.End), m.startProcess(ties, q.Start, num.Random(m.Config.Seed+seed, k))
		f.cells = Cells{Dependence: s.Dependence, Innovation: s.Innovation}.rows(q.Start, q.End)
		f.variances, f.advance = variances[q.Start:q.End], advance
		if exact && slices.ContainsFunc(x, num.HasNaN) {
			p.scoreLinear(linear, x, f.cells)
			advance(len(x[0]))
			return nil
		}
		_, err := f.follow(ctx, p, x)
		return err
	})
	s.Error = math.Sqrt(num.Sum(variances)) * math.Log2E
	return err
}

// startProcess returns a path of the process alone, at the start of a sequence whose
// ties begin at that row.
func (m *Model) startProcess(ties []sdk.Ties, row int, random *rand.Rand) *Paths {
	p := m.Start(1, random)
	p.Filter, p.Held, p.ties, p.taken = nil, nil, ties, row
	return p
}

func (p *Paths) scoreLinear(linear kalman.Process, z [][]float64, out Cells) {
	m := p.model
	r := &sdk.Rows{
		Z: freeOf(m, z), Ties: freeOf(m, p.nextTies(len(z[0]))),
		Ratio: freeOf(m, out.Dependence), Innovation: freeOf(m, out.Innovation),
	}
	if r.Innovation != nil {
		r.Noise = p.noise(len(z[0]))
	}
	linear.Score(r)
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
