package spectrum

import (
	"cmp"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Band is a range of frequencies. The zero value is all of them.
type Band struct {
	Name string  `json:"name"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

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

// Matrix samples the estimate at enough frequencies to show all its detail, but
// at no more than most.
func (e *Estimate) Matrix(most int) *Matrix {
	m, n := len(e.coefficients), min(max(len(e.counts), 128), most)
	x := &Matrix{Frequencies: make([]float64, n), Power: num.Columns(m, n)}
	colours := make([][]complex128, m)
	entries := make([][][]complex128, m)
	sample := e.at(n)
	for h := range n {
		x.Frequencies[h] = centre(h, n)
	}
	parallel.Each(m, func(i int) {
		for j := range i + 1 {
			entries[i] = append(entries[i], sample(i, j))
		}
		for h, frequency := range x.Frequencies {
			colours[i] = append(colours[i], e.colour(i, frequency))
			x.Power[i][h] = real(entries[i][i][h]) * abs2(colours[i][h])
		}
	})
	for a := range m {
		for b := a + 1; b < m; b++ {
			x.Pairs = append(x.Pairs, Pair{a, b, make([]complex128, n), make([]float64, n), make([]float64, n)})
		}
	}
	f := matrix(func(i, j int) []complex128 { return entries[i][j] })
	eachBlock(n, m, func(start, end int) float64 {
		inverse := newFactor(f.rows(start, end), num.Indices(m)).inverse()
		for _, p := range x.Pairs {
			for h := start; h < end; h++ {
				p.Cross[h] = cmplx.Conj(f(p.B, p.A)[h]*colours[p.B][h]) * colours[p.A][h]
				p.Coherence[h] = f.coherence(p.A, p.B, h)
				p.Partial[h] = inverse.coherence(p.A, p.B, h-start)
			}
		}
		return 0
	})
	return x
}

func (f matrix) coherence(a, b, h int) float64 {
	return min(abs2(f(b, a)[h])/(real(f(a, a)[h])*real(f(b, b)[h])), 1)
}

// inverse returns f⁻¹ = L⁻ᴴ·D⁻¹·L⁻¹.
func (c factor) inverse() matrix {
	m, n := len(c.series), len(c.d[0])
	all := make([]complex128, m*(m+1)/2*n)
	entry := func(i, j int) []complex128 { return all[(i*(i+1)/2+j)*n:][:n] }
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

// Test holds the p-values of a pair's independence at all lags.
type Test struct {
	// Marginal tests the two alone, and Conditional given all other series.
	Marginal, Conditional float64
	// Joined marks an edge of the undirected graph.
	Joined bool
}

// Tests tests each of a Matrix's Pairs within a band, at half the estimate's r, since
// oversmoothing a delay leaves a false partial coherence. The undirected graph
// keeps the chance of any false edge at alpha, by Holm's method.
//
// With q series accounted for and a window worth N ordinates, −(N−1−q)·log(1−C)
// is exponential at each frequency under independence. Its mean over all
// frequencies is Σ λ·χ²₁/Σ λ, with λ the squared lag window, and a shifted χ² with
// the same first three moments stands in for that. A band has its share of each sum.
func (e *Estimate) Tests(band Band, alpha float64) []Test {
	e = &Estimate{e.design, newSmoother(e.sample, e.leastR(max(e.r/2, float64(len(e.coefficients))/2)))}
	x := e.Matrix(math.MaxInt)
	start, end := band.among(len(x.Frequencies))
	var sums [3]float64
	for lag, reach := 0.0, float64(e.rows)/e.r; lag < reach; lag++ {
		for k := range sums {
			sums[k] += min(lag+1, 2) * math.Exp(-float64(k+1)*math.Pow(2*math.Pi*lag/reach, 2))
		}
	}
	floats.Scale(max(float64(end-start)/float64(len(x.Frequencies)), min(1/sums[2], 1)), sums[:])
	unit := sums[2] / sums[1]
	df := math.Pow(sums[1], 3) / (sums[2] * sums[2])
	p := func(coherence []float64, others int) float64 {
		mean := 0.0
		for _, c := range coherence[start:end] {
			mean -= math.Log(max(1-c, 1e-300)) * max(e.effective-1-float64(others), 1) / float64(end-start)
		}
		return distuv.ChiSquared{K: df}.Survival(max(df+(mean-1)*sums[0]/unit, 0))
	}
	tests := make([]Test, len(x.Pairs))
	conditional := make([]float64, len(x.Pairs))
	order := make([]int, len(x.Pairs))
	for k, pair := range x.Pairs {
		tests[k] = Test{Marginal: p(pair.Coherence, 0), Conditional: p(pair.Partial, len(x.Power)-2)}
		conditional[k] = tests[k].Conditional
	}
	floats.Argsort(conditional, order)
	for rank := 0; rank < len(order) && conditional[rank]*float64(len(order)-rank) <= alpha; rank++ {
		tests[order[rank]].Joined = true
	}
	return tests
}
