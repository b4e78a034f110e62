package kalman

import (
	"math"
	"math/rand/v2"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Sampler redraws the unknown cells of one row at a time, given all other cells. Its cost does not grow with the lags'
// length. It must not be used concurrently.
//
// Noise correlates by chance with the other variables, so each draw of it takes the sign that undoes the more of what
// has built up (a self-balancing walk). Of m cells among d variables, that leaves the chance of about d, and not of m.
type Sampler struct {
	process Process
	initial slice
	// transition holds the current slice, and then one for each lag.
	transition []slice
	// chance holds, for each sweep and variable, the sums of its noise times the innovations of the rows around it.
	chance map[[2]int][]float64
}

// slice says how the scores of one row move the innovations of the row lag later.
type slice struct {
	lag int
	// effects holds each variable's on its children.
	effects [][]term
}

// Sampler returns one for the process.
func (p Process) Sampler() *Sampler {
	return &Sampler{p, slicesOf(p.Initial, nil)[0], slicesOf(p.Transition, p.Lags), map[[2]int][]float64{}}
}

func slicesOf(law sdk.Linear, lags []int) []slice {
	d := len(law)
	uses := newPrecision(law, d*(1+len(lags))).uses
	for _, terms := range uses {
		for k := range terms {
			terms[k].at = law[terms[k].at].Child
		}
	}
	all := make([]slice, 1+len(lags))
	for k := range all {
		_, lag := sdk.Source(k*d, d, lags)
		all[k] = slice{lag, uses[k*d : (k+1)*d]}
	}
	return all
}

// dot returns the product of a sparse vector with x.
func dot(terms []term, x []float64) (sum float64) {
	for _, t := range terms {
		sum += t.value * x[t.at]
	}
	return sum
}

func addScaled(x []float64, scale float64, terms []term) {
	for _, t := range terms {
		x[t.at] += scale * t.value
	}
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
	moves, own := make([]float64, len(z)), make([]float64, len(z))
	for sweep := range sweeps {
		for _, b := range blocks {
			move := moves[:len(b.variables)]
			clear(move)
			for _, through := range b.slices {
				for k, j := range b.variables {
					move[k] -= dot(through.effects[j], innovations[b.row+through.lag])
				}
			}
			b.factor.Forward(move)
			copy(own, innovations[b.row])
			for k, j := range b.variables {
				own[j] = recoil * move[k] // its whitened distance from its mean, before the noise
			}
			for k, j := range b.variables {
				own[j] += spread * s.balanced(random.NormFloat64(), [2]int{sweep, j}, own, innovations, b.row)
				move[k] += own[j]
			}
			b.factor.Backward(move)
			for k, j := range b.variables {
				z[j][b.row] += move[k]
				for _, through := range b.slices {
					addScaled(innovations[b.row+through.lag], move[k], through.effects[j])
				}
			}
		}
	}
}

// balanced returns the noise of a cell with the better sign. own stands for the innovations of the cell's own row.
func (s *Sampler) balanced(noise float64, key [2]int, own []float64, innovations [][]float64, row int) float64 {
	around, d := [3][]float64{own}, len(own)
	if 2*d > len(innovations) { // no variable has enough cells to gain by it
		return noise
	}
	if lags := s.process.Lags; len(lags) > 0 && row >= lags[0] && row+lags[0] < len(innovations) {
		around[1], around[2] = innovations[row-lags[0]], innovations[row+lags[0]]
	}
	sums := s.chance[key]
	if sums == nil {
		sums = make([]float64, len(around)*d)
		s.chance[key] = sums
	}
	built := 0.0
	for k, x := range around {
		built += num.Dot(x, sums[k*d:])
	}
	if built*noise > 0 {
		noise = -noise
	}
	for k, x := range around {
		num.AddScaled(sums[k*d:][:len(x)], noise, x)
	}
	return noise
}

func (s *Sampler) blocks(cells []Cell, rows int) (blocks []block) {
	depth, d := s.process.depth(), len(s.initial.effects)
	dense := make([]float64, d)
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
				addScaled(dense, 1, through.effects[j])
				for i, other := range b.variables[:k+1] {
					precision[k*n+i] += dot(through.effects[other], dense)
				}
				addScaled(dense, -1, through.effects[j])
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
