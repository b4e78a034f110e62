package model

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// smoother finds the distribution of the gaps of one sequence, given all its values.
//
// The filters pass over the gaps as usual, and declare how their predictions respond to a value (response.go). A gap
// then moves the scores of later rows linearly, so under a Gaussian process the gaps are jointly normal (kalman.Field).
// That is exact for a linear process without ties, under linear filters.
type smoother struct {
	model *Model
	// from is the path before the first row.
	from  *Paths
	steps []float64
	// x holds the rows in the model's units, with their gaps, and passed what the filters
	// predicted of them. z and ties are their scores, whose gaps solve fills.
	x, z   [][]float64
	passed chain.Prediction
	ties   []sdk.Ties
	// series holds the free variables that have gaps, and nil for any other.
	series []*series

	field *kalman.Field
	// deviations are those of the field's cells, in their series' units.
	deviations []float64
}

// newSmoother takes the values y. Where summed is set, the model is of their differences.
func newSmoother(from *Paths, y [][]float64, summed []bool) (*smoother, error) {
	m := from.model
	s := &smoother{model: m, from: from, x: slices.Clone(y), series: make([]*series, len(y))}
	clock := *from
	s.steps = clock.tick(len(y[0]))
	for j := range y {
		if summed[j] {
			s.x[j] = differences(y[j])
		}
	}
	err := s.pass()
	if err != nil {
		return nil, err
	}
	if s.z, s.ties, err = m.standardize(s.x, s.passed, s.steps, nil); err != nil {
		return nil, err
	}
	plain := plainRows{make([]float64, len(s.steps)), slices.Repeat([]float64{1}, len(s.steps))}
	for _, j := range m.free {
		if summed[j] {
			s.z[j][0] = 0 // no change leads to the first row
		}
		if !num.HasNaN(y[j]) {
			continue
		}
		s.series[j], err = newSeries(&m.Variables[j], y[j], summed[j], columnOf(s.passed, j, s.x, s.steps), plain)
		if err != nil {
			return nil, err
		}
		s.series[j].shift = s.ties[j].Shift
	}
	return s, s.respond()
}

func differences(y []float64) []float64 {
	x := make([]float64, len(y))
	x[0] = math.NaN()
	floats.SubTo(x[1:], y[1:], y[:len(y)-1])
	return x
}

// predict runs the filters over x, and gives visit what they predict of each block of rows. Blocks keep the filters'
// own tables small.
func (s *smoother) predict(x [][]float64, visit func(start int, block chain.Prediction)) error {
	const rows = 1 << 14
	states := s.states()
	for start := 0; start < len(s.steps); start += rows {
		end := min(start+rows, len(s.steps))
		block, err := s.model.chain.Predict(states, num.Rows(x, start, end), s.steps[start:end])
		if err != nil {
			return err
		}
		visit(start, block)
	}
	return nil
}

// pass sets what the filters predict as they pass over the gaps.
func (s *smoother) pass() error {
	p := chain.Unfiltered(s.x)
	for j, v := range s.model.Variables {
		if v.Filtered {
			own := num.Columns(3, len(s.steps))
			p.Mean[j], p.Scale[j] = own[0], own[1]
			p.Residual[j] = own[2]
		}
	}
	s.passed = p
	return s.predict(s.x, func(start int, block chain.Prediction) {
		for j, mean := range block.Mean {
			if mean != nil {
				copy(p.Mean[j][start:], mean)
				copy(p.Scale[j][start:], block.Scale[j])
				copy(p.Residual[j][start:], block.Residual[j])
			}
		}
	})
}

func (s *smoother) states() [][]float64 {
	if s.from.Filter == nil {
		return nil
	}
	return num.Clone(s.from.Filter)
}

// each calls f, concurrently if that pays, for each variable that has gaps.
func (s *smoother) each(f func(j int, r *series) error) error {
	return s.model.eachVariable(len(s.steps), func(j int, _ *margin.Variable) error {
		if s.series[j] == nil {
			return nil
		}
		return f(j, s.series[j])
	})
}

var errTangled = errors.New("too many gaps lie within reach of the model's longest lag to be filled together; " +
	"give fewer columns, or fit a model with shorter lags")

// solve moves the gaps to their mode. It calls advance with the number of cells done.
func (s *smoother) solve(ctx context.Context, advance func(cells int)) error {
	const mostEntries = 3e8
	process, err := s.model.nearestGaussian()
	if err != nil {
		return err
	}
	known := slices.Clone(s.z)
	responses := slices.Repeat([]kalman.Response{{Kernel: []float64{1}}}, len(known))
	for j, r := range s.series {
		if r != nil {
			known[j], responses[j] = r.known, r.response()
		}
	}
	evidence := kalman.Evidence{Z: freeOf(s.model, known)}
	if entries, _ := kalman.Effort(kalman.Unknown(evidence.Z), s.model.Depth()); entries > mostEntries {
		return errTangled
	}
	s.field = process.Field(evidence, freeOf(s.model, responses), func(cells int) bool {
		advance(cells)
		return ctx.Err() == nil
	})
	if s.field == nil {
		return ctx.Err()
	}
	s.deviations = s.field.Deviations()
	if !num.Finite(s.deviations) {
		return errors.New("the model says too little of the longest gap to fill it; cut the data there")
	}
	return s.descend()
}

// descend steps to the mode. One step reaches it if no gap moves another score. Otherwise the filters run again over
// the filled values, since they are only nearly linear.
func (s *smoother) descend() error {
	const steps = 3
	moving := slices.ContainsFunc(s.series, func(r *series) bool { return r != nil && len(r.kernel) > 1 })
	for round := 0; ; round++ {
		means, err := s.means(round > 0)
		if err == nil {
			err = s.each(func(j int, r *series) error { return r.score(s.z[j], means[j]) })
		}
		if err != nil || round == steps || round == 1 && !moving {
			return err
		}
		for k, step := range s.field.Step(freeOf(s.model, s.z)) {
			c := s.field.Cells[k]
			r := s.series[s.model.free[c.Variable]]
			r.y[c.Row] += step * r.unit[c.Row]
		}
	}
}

// means returns what the filters predict, given the gaps that they remember if those are filled.
func (s *smoother) means(filled bool) ([][]float64, error) {
	x, means := slices.Clone(s.x), slices.Clone(s.passed.Mean)
	remembered := func(r *series) bool { return r != nil && r.remembered }
	if !filled || !slices.ContainsFunc(s.series, remembered) {
		return means, nil
	}
	for j, r := range s.series {
		if remembered(r) {
			x[j], means[j] = r.present(), make([]float64, len(s.steps))
			r.variable.Confine(x[j])
		}
	}
	return means, s.predict(x, func(start int, block chain.Prediction) {
		for j, r := range s.series {
			if remembered(r) {
				copy(means[j][start:], block.Mean[j])
			}
		}
	})
}

// values calls visit with each gap's values at some numbers of deviations from its
// mode, which offsets gives for the k-th cell of the field. It may call both concurrently.
func (s *smoother) values(offsets func(k int) []float64, visit func(k int, values []float64)) error {
	const batch = 128
	own := make([][]int, len(s.series))
	for k, c := range s.field.Cells {
		j := s.model.free[c.Variable]
		own[j] = append(own[j], k)
	}
	return s.each(func(j int, r *series) error {
		var asked []point
		for cells := range slices.Chunk(own[j], batch) {
			asked = asked[:0]
			for _, k := range cells {
				row := s.field.Cells[k].Row
				for _, offset := range offsets(k) {
					asked = append(asked, point{row, s.z[j][row], s.deviations[k], offset})
				}
			}
			values, err := r.values(asked)
			if err != nil {
				return err
			}
			for i, k := range cells {
				n := len(values) / len(cells)
				visit(k, values[i*n:(i+1)*n:(i+1)*n])
			}
		}
		return nil
	})
}

// draws returns n joint draws of the gaps, as [cell][draw]. It counts each as it is done.
func (s *smoother) draws(ctx context.Context, n int, random *rand.Rand, advance func(draws int)) ([][]float64, error) {
	all := num.Columns(len(s.deviations), n)
	for draw := 0; draw < n && ctx.Err() == nil; draw++ {
		for k, distance := range s.field.Draw(random) {
			all[k][draw] = distance / s.deviations[k]
		}
		advance(1)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return all, s.values(func(k int) []float64 { return all[k] }, func(k int, values []float64) { copy(all[k], values) })
}
