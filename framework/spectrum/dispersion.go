package spectrum

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// dispersion is the factor by which a pair's sample cross-covariance varies more than
// that of independent series: κ(h) = E[a²(t+h)·b²(t)] / (E[a²]·E[b²]). Series that
// share their changes of scale have κ > 1, although they are uncorrelated.
type dispersion struct {
	// instant is κ(0), and lagged the mean of κ over the nearest lags. Neither is below 1.
	instant, lagged float64
}

// dispersions returns those of all pairs of whitened series, row-major, times a factor.
func dispersions(whitened [][]float64, factor float64) []dispersion {
	const block = 8
	m, blocks := len(whitened), len(whitened[0])/block
	squares, sums := num.Columns(m, blocks*block), num.Columns(m, blocks)
	for j, x := range whitened {
		floats.MulTo(squares[j], x[:blocks*block], x[:blocks*block])
		floats.Scale(float64(blocks*block)/max(num.Sum(squares[j]), 1e-300), squares[j])
		for k := range sums[j] {
			sums[j][k] = num.Sum(squares[j][k*block : (k+1)*block])
		}
	}
	correlation := num.Gram(whitened)
	num.Correlate(correlation, m)
	sameRow, sameBlock := num.Gram(squares), num.Gram(sums)
	all := slices.Repeat([]dispersion{{}}, m*m)
	for at, rho := range correlation {
		instant := sameRow[at] / float64(blocks*block) / (1 + 2*rho*rho) // correlation alone gives that much
		lagged := (sameBlock[at] - sameRow[at]) / float64(blocks*block*(block-1))
		all[at] = dispersion{factor * max(instant, 1), factor * max(lagged, 1)}
	}
	return all
}

func (s *sample) dispersion(i, j int) dispersion { return s.dispersions[i*len(s.coefficients)+j] }
