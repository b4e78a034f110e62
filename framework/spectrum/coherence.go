package spectrum

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Band is a range of frequencies. The zero value is all of them.
type Band struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func (b Band) width() float64 { return min(cmp.Or(b.High, 0.5), 0.5) - b.Low }

// among returns the band's part of n evenly spaced frequencies: at least one.
func (b Band) among(n int) (start, end int) {
	start = min(max(int(math.Ceil(b.Low*float64(2*n)-0.5)), 0), n-1)
	return start, min(max(int(cmp.Or(b.High, 0.5)*float64(2*n)+0.5), start+1), n)
}

// Mean averages values at evenly spaced frequencies over the band.
func (b Band) Mean(values []float64) float64 {
	start, end := b.among(len(values))
	return stat.Mean(values[start:end], nil)
}

// Matrix is the spectral density at evenly spaced frequencies.
type Matrix struct {
	Frequencies []float64
	// Power is each series' spectrum. Its mean over the frequencies is the variance.
	Power [][]float64
	// Pairs has each pair of series once.
	Pairs []Pair
}

// Pair describes series A < B.
type Pair struct {
	A, B int
	// Cross is f_AB, the Fourier transform of Cov(A(t+h), B(t)).
	Cross []complex128
	// Coherence is |f_AB|²/(f_AA·f_BB), and Partial the same of f⁻¹: what is left
	// when all other series are accounted for.
	Coherence, Partial []float64
}

// matrix samples the estimate at enough frequencies to show all its detail, but
// at no more than most. Each pair's window is centred on what is left of its delay.
func (e *estimate) matrix(most int) *Matrix {
	m := len(e.coefficients)
	delays, longest := make([]int, pairAt(m, 0)), 0
	for i := range m {
		for j := range i {
			lag, _ := e.delay(i, j, e.width())
			delays[pairAt(i, j)] = lag
			longest = max(longest, lag, -lag)
		}
	}
	// A bin must be narrow beside a turn of the phase, so each delay has bins of its own.
	binsFor := func(lag int) (*smoother, []int) { return binned(e.sample, e.r, min(8*lag, e.fineBins)) }
	finest, _ := binsFor(longest)
	n := min(max(len(finest.counts), 128), most)
	var grids sync.Map
	smooth := func(i, j, lag int) []complex128 {
		reach := 1 << bits.Len(uint(max(lag, -lag))) // the power of two above it
		once, _ := grids.LoadOrStore(reach, sync.OnceValues(func() ([]window, []int) {
			sm, edges := binsFor(reach)
			return sm.windows(n), edges
		}))
		taps, edges := once.(func() ([]window, []int))()
		return advanced(apply(taps, advanced(e.addUp(i, j, edges), lag)), -lag)
	}
	x := &Matrix{Frequencies: make([]float64, n), Power: num.Columns(m, n)}
	for h := range n {
		x.Frequencies[h] = centre(h, n)
	}
	// own has each pair at its own delay, and joint is one matrix of all series, for the partial coherence.
	own, joint := make([][]complex128, pairAt(m, 0)), make([][]complex128, pairAt(m, 0))
	colours := make([][]complex128, m)
	parallel.Each(m, func(i int) {
		for j := range i + 1 {
			at := pairAt(i, j)
			joint[at] = smooth(i, j, 0)
			own[at] = joint[at]
			if lag := delays[at]; lag != 0 {
				own[at] = smooth(i, j, lag)
			}
		}
		for h, frequency := range x.Frequencies {
			colours[i] = append(colours[i], e.colour(i, frequency))
			x.Power[i][h] = real(own[pairAt(i, i)][h]) * abs2(colours[i][h])
		}
	})
	x.Pairs = coherences(listed(own), listed(joint), m)
	for k, p := range x.Pairs {
		x.Pairs[k].Cross = own[pairAt(p.B, p.A)]
		for h, value := range x.Pairs[k].Cross {
			x.Pairs[k].Cross[h] = cmplx.Conj(value*colours[p.B][h]) * colours[p.A][h]
		}
	}
	return x
}

func listed(pairs [][]complex128) matrix {
	return func(i, j int) []complex128 { return pairs[pairAt(i, j)] }
}

// coherences returns the pairs of m series, with the Coherence of one matrix and the Partial of another.
func coherences(marginal, joint matrix, m int) (pairs []Pair) {
	n := len(joint(0, 0))
	for a := range m {
		for b := a + 1; b < m; b++ {
			pairs = append(pairs, Pair{A: a, B: b, Coherence: make([]float64, n), Partial: make([]float64, n)})
		}
	}
	eachBlock(n, m, func(start, end int) float64 {
		inverse := newFactor(joint.rows(start, end), num.Indices(m)).inverse()
		for _, p := range pairs {
			marginal.rows(start, end).coherence(p.A, p.B, p.Coherence[start:end])
			inverse.coherence(p.A, p.B, p.Partial[start:end])
		}
		return 0
	})
	return pairs
}

func (f matrix) coherence(a, b int, out []float64) {
	first, second := f(a, a), f(b, b)
	for h, cross := range f(b, a) {
		out[h] = min(abs2(cross)/(real(first[h])*real(second[h])), 1)
	}
}

// inverse returns f⁻¹ = L⁻ᴴ·D⁻¹·L⁻¹.
func (c factor) inverse() matrix {
	m, n := len(c.series), len(c.d[0])
	all := make([]complex128, m*(m+1)/2*n)
	entry := func(i, j int) []complex128 { return all[pairAt(i, j)*n:][:n] }
	left := make([]complex128, n)
	for k := range m {
		a := c.residual(k)
		for i := range a {
			for h := range left {
				left[h] = scale(cmplx.Conj(a[i][h]), 1/c.d[k][h])
			}
			for j := range i + 1 {
				target := entry(i, j)
				for h, v := range a[j][:n] {
					target[h] += left[h] * v
				}
			}
		}
	}
	return entry
}
