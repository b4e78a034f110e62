package spectrum

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// autoregression is x(t) = Σ A_k·x(t−k) + e(t), fitted by least squares.
type autoregression struct {
	series, order int
	// weights[i][j] holds the entry of each A_k that leads from j to i.
	weights [][][]float64
	// noise is the covariance of e, and spare the rows beyond the number of regressors.
	noise []float64
	spare float64
	// spread[j] is the covariance of any weights[i][j], over noise_ii.
	spread      [][]float64
	dispersions []dispersion
}

// longestOrder bounds the order by the rows, and by the cost of the products and of their factor.
func (s *sample) longestOrder() int {
	const mostLags, mostRegressors, mostProducts = 128, 1200, 2_000_000_000
	m := len(s.coefficients)
	return max(min(mostLags, mostRegressors/m, max(mostProducts/(m*m*s.rows), 20), s.rows/(5*m), s.longest/8), 1)
}

// newAutoregression takes the lagged products of the series, up to the longest order.
func newAutoregression(s *sample, pieces [][][]float64, products [][]float64) *autoregression {
	m, longest := len(pieces), len(products)-1
	gram, rows := regressionGram(pieces, products)
	factor, _ := num.Cholesky(gram, m*(longest+1))
	// The columns are lag 1, lag 2, …, and the present. So a row of the present holds what
	// each lag adds to those before it, and all orders share the factor.
	present := make([][]float64, m)
	for i := range present {
		present[i] = gram[(m*longest+i)*factor.N:][:m*longest+i+1]
	}
	a := &autoregression{series: m, dispersions: s.dispersions}
	a.order = a.chooseOrder(present, longest, rows)
	n := m * a.order
	a.spare = rows - float64(n)
	a.noise = make([]float64, m*m)
	a.weights, a.spread = make([][][]float64, m), make([][]float64, m)
	parallel.Each(m, func(i int) {
		for j := range i + 1 {
			covariance := num.Dot(present[j][n:], present[i][n:]) / max(a.spare, 1)
			a.noise[i*m+j], a.noise[j*m+i] = covariance, covariance
		}
		a.weights[i] = num.Columns(m, a.order)
		for column, weight := range factor.Weights(m*longest+i, n) {
			a.weights[i][column%m][column/m] = weight
		}
		// G⁻¹ = L⁻ᵀ·L⁻¹, and a column of L⁻¹ is zero above the diagonal.
		inverse := num.Columns(a.order, n)
		for row := i; row < n; row++ {
			for k, y := range inverse[:(row-i)/m+1] {
				first := k*m + i
				y[row] = -num.Dot(factor.Row(row)[first:], y[first:]) / factor.Diagonal(row)
				if row == first {
					y[row] = 1 / factor.Diagonal(row)
				}
			}
		}
		a.spread[i] = num.Gram(inverse)
	})
	return a
}

// chooseOrder returns the AIC's order, or the last lag at which one weight stands out
// among all: in a wide model the AIC would not pay for a whole matrix to have it.
func (a *autoregression) chooseOrder(present [][]float64, longest int, rows float64) int {
	m := a.series
	threshold := 2 * math.Log(100*float64(m*m*longest))
	aic, order := make([]float64, longest), 1
	for i, gains := range present {
		rest := num.Dot(gains[m*longest:], gains[m*longest:])
		variance := rest / max(rows-float64(m*longest), 1)
		kappa := 0.0
		for _, d := range a.dispersions[i*m : (i+1)*m] {
			kappa += d.lagged
		}
		for lag := longest; lag > 0; lag-- {
			// With Hurvich and Tsai's correction for few rows.
			aic[lag-1] += rows*math.Log(rest) + 2*kappa*float64(lag)*rows/max(rows-float64(m*lag), 1)
			for j, gain := range gains[(lag-1)*m : lag*m] {
				rest += gain * gain
				if gain*gain > threshold*variance*a.dispersions[i*m+j].lagged {
					order = max(order, lag)
				}
			}
		}
	}
	return max(order, floats.MinIdx(aic)+1)
}

// regressionGram returns the Gram matrix of the lags and the present, over the rows that
// have all their lags. That is the lagged products, less the rows that overhang a stretch.
func regressionGram(pieces [][][]float64, products [][]float64) (gram []float64, rows float64) {
	m, longest := len(pieces), len(products)-1
	lagOf := func(column int) int { return (column/m + 1) % (longest + 1) }
	n := m * (longest + 1)
	overhang := make([][]float64, n)
	for column := range overhang {
		lag := lagOf(column)
		for _, x := range pieces[column%m] {
			for t := 0; t < len(x)+longest; t++ {
				if t == longest {
					t = max(t, len(x))
				}
				value := 0.0
				if t >= lag && t-lag < len(x) {
					value = x[t-lag]
				}
				overhang[column] = append(overhang[column], value)
			}
		}
	}
	gram = num.Gram(overhang)
	for a := range n {
		for b := range a + 1 {
			newer, older := a, b
			if lagOf(a) > lagOf(b) {
				newer, older = b, a
			}
			gram[a*n+b] = products[lagOf(older)-lagOf(newer)][newer%m*m+older%m] - gram[a*n+b]
		}
	}
	for _, x := range pieces[0] {
		rows += float64(max(len(x)-longest, 0))
	}
	return gram, rows
}
