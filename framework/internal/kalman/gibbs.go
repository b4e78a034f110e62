package kalman

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Sampler redraws the unknown cells of one row at a time, given all other cells.
// It suits a dense process, and its cost does not grow with the lags' length.
type Sampler struct {
	process Process
	initial slice
	// transition holds the current slice, and then one for each lag.
	transition []slice
}

// slice says how the scores of one row move the innovations of the row lag later.
type slice struct {
	lag int
	// effects is indexed [variable][child], and gram holds their dot products.
	effects [][]float64
	gram    []float64
}

// Sampler returns one for the process.
func (p Process) Sampler() *Sampler {
	return &Sampler{p, slicesOf(p.Initial, nil)[0], slicesOf(p.Transition, p.Lags)}
}

func slicesOf(law sdk.Linear, lags []int) []slice {
	d := len(law)
	effects := num.Columns(d*(1+len(lags)), d)
	for _, n := range law {
		effects[n.Child][n.Child] = 1 / n.Deviation
		for k, column := range n.Parents {
			effects[column][n.Child] = -n.Weights[k] / n.Deviation
		}
	}
	all := make([]slice, 1+len(lags))
	for k := range all {
		_, lag := sdk.Source(k*d, d, lags)
		own := effects[k*d : (k+1)*d]
		all[k] = slice{lag, own, num.Gram(own)}
	}
	return all
}

// block is the unknown cells of one row.
type block struct {
	row       int
	variables []int
	// slices are those through which the row moves an innovation, and factor is
	// that of the cells' precision.
	slices []*slice
	factor num.Factor
}

// Sweep redraws the cells of z, which holds their present values, so many times.
// The cells are in the order of their rows.
func (s *Sampler) Sweep(z [][]float64, cells []Cell, sweeps int, random *rand.Rand) {
	// A draw that lands beyond the mean (Adler's overrelaxation) crosses a long gap sooner.
	const recoil = 0.6
	spread := math.Sqrt(1 - recoil*recoil)
	blocks, innovations := s.blocks(cells, len(z[0])), s.innovations(z)
	moves := make([]float64, len(z))
	for range sweeps {
		for _, b := range blocks {
			move := moves[:len(b.variables)]
			clear(move)
			for _, through := range b.slices {
				for k, j := range b.variables {
					move[k] -= floats.Dot(through.effects[j], innovations[b.row+through.lag])
				}
			}
			b.factor.Forward(move)
			for k := range move {
				move[k] = (1+recoil)*move[k] + spread*random.NormFloat64()
			}
			b.factor.Backward(move)
			for k, j := range b.variables {
				z[j][b.row] += move[k]
				for _, through := range b.slices {
					floats.AddScaled(innovations[b.row+through.lag], move[k], through.effects[j])
				}
			}
		}
	}
}

func (s *Sampler) blocks(cells []Cell, rows int) (blocks []block) {
	depth, d := s.process.depth(), len(s.initial.effects)
	for len(cells) > 0 {
		b := block{row: cells[0].Row}
		for ; len(cells) > 0 && cells[0].Row == b.row; cells = cells[1:] {
			b.variables = append(b.variables, cells[0].Variable)
		}
		if b.row < depth {
			b.slices = append(b.slices, &s.initial)
		}
		for k := range s.transition {
			if moved := b.row + s.transition[k].lag; moved >= depth && moved < rows {
				b.slices = append(b.slices, &s.transition[k])
			}
		}
		n := len(b.variables)
		precision := make([]float64, n*n)
		for _, through := range b.slices {
			for k, j := range b.variables {
				for i, other := range b.variables[:k+1] {
					precision[k*n+i] += through.gram[j*d+other]
				}
			}
		}
		b.factor, _ = num.Cholesky(precision, n)
		blocks = append(blocks, b)
	}
	return blocks
}

// innovations returns those of z, as [row][child].
func (s *Sampler) innovations(z [][]float64) [][]float64 {
	byRow := num.Columns(len(z[0]), len(z))
	s.process.eachError(z, func(n sdk.Regression, start int, errors []float64) {
		for i, e := range errors {
			byRow[start+i][n.Child] = e / n.Deviation
		}
	})
	return byRow
}
