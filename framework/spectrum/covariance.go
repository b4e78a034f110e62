package spectrum

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Autocovariance returns the sample Γ(h) = Cov(x(t+h), x(t)) of the design's
// variables, with each stretch about its own mean and the divisor T. Γ(−h) is its
// transpose.
func Autocovariance(d *sdk.Design, lags int) []*mat.Dense {
	return covariances(laggedProducts(allCentred(d), lags), slices.Repeat([]float64{1}, len(d.Names)), d.Rows())
}

func allCentred(d *sdk.Design) [][][]float64 {
	pieces := make([][][]float64, len(d.Names))
	for j := range pieces {
		pieces[j] = centred(d, j)
	}
	return pieces
}

// covariances divides lagged products by the rows, and gives each series its unit.
func covariances(products [][]float64, units []float64, rows int) []*mat.Dense {
	m := len(units)
	gammas := make([]*mat.Dense, len(products))
	for h, sums := range products {
		gammas[h] = mat.NewDense(m, m, nil)
		for at, sum := range sums {
			gammas[h].Set(at/m, at%m, sum*units[at/m]*units[at%m]/float64(rows))
		}
	}
	return gammas
}

// laggedProducts returns Σ x(t+h)·x(t)ᵀ within the pieces of each series, for h up to
// lags. They are blocks of one Gram matrix: that of the series at the offsets 0, 1, …,
// s−1, 2s−1, 3s−1, …, whose differences are all the lags.
func laggedProducts(pieces [][][]float64, lags int) [][]float64 {
	m := len(pieces)
	step := int(math.Ceil(math.Sqrt(float64(lags + 1))))
	offsets := num.Indices(step)
	for offsets[len(offsets)-1] < lags {
		offsets = append(offsets, offsets[len(offsets)-1]+step)
	}
	reach := offsets[len(offsets)-1]
	columns := make([][]float64, len(offsets)*m)
	for j := range m {
		spaced := make([]float64, reach)
		for _, x := range pieces[j] {
			spaced = append(append(spaced, x...), make([]float64, reach)...)
		}
		for k, offset := range offsets {
			columns[k*m+j] = spaced[offset : len(spaced)-reach+offset]
		}
	}
	gram := num.Gram(columns)
	products := num.Columns(lags+1, m*m)
	for h, sums := range products {
		later, earlier := step-1+h/step, step-1-h%step
		for i := range m {
			copy(sums[i*m:(i+1)*m], gram[(later*m+i)*len(columns)+earlier*m:])
		}
	}
	return products
}

// Association is what a covariance matrix Σ says of its variables.
type Association struct {
	// Concentration is Σ⁻¹.
	Concentration *mat.SymDense
	// Partial holds the covariance of each pair given all others, and on its
	// diagonal the variance of each variable given all others.
	Partial *mat.SymDense
	// A is unit upper triangular and Delta diagonal, with Σ⁻¹ = AᵀΔ⁻¹A: row i
	// regresses variable i on those after it.
	A     *mat.Dense
	Delta []float64
}

// Associate analyses a covariance matrix.
func Associate(covariance mat.Matrix) (*Association, error) {
	m, _ := covariance.Dims()
	reversed := make([]float64, m*m)
	for at := range reversed {
		reversed[at] = covariance.At(m-1-at/m, m-1-at%m)
	}
	factor, full := num.Cholesky(reversed, m)
	if !full {
		return nil, errors.New("the covariance matrix is singular")
	}
	a := &Association{mat.NewSymDense(m, nil), mat.NewSymDense(m, nil), mat.NewDense(m, m, nil), make([]float64, m)}
	for i := range m {
		k := m - 1 - i
		a.A.Set(i, i, 1)
		for j, weight := range factor.Weights(k, k) {
			a.A.Set(i, m-1-j, -weight)
		}
		a.Delta[i] = factor.Diagonal(k) * factor.Diagonal(k)
		a.Concentration.SymRankOne(a.Concentration, 1/a.Delta[i], a.A.RowView(i))
	}
	for i := range m {
		c := a.Concentration
		a.Partial.SetSym(i, i, 1/c.At(i, i))
		for j := range i {
			a.Partial.SetSym(i, j, -c.At(i, j)/(c.At(i, i)*c.At(j, j)-c.At(i, j)*c.At(i, j)))
		}
	}
	return a, nil
}
