package spectrum

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Autocovariance returns the sample Γ(h) = Cov(x(t+h), x(t)) of the design's
// variables, with each stretch about its own mean and the divisor T. Γ(−h) is its
// transpose.
func Autocovariance(d *sdk.Design, lags int) []*mat.Dense {
	m := len(d.Names)
	var stretches [][2]int
	for k := range d.Starts {
		start, end := d.Stretch(k)
		stretches = append(stretches, [2]int{start, end})
	}
	pieces := make([][][]float64, m)
	for j := range pieces {
		pieces[j] = centred(d.Columns[j], stretches)
	}
	gammas := make([]*mat.Dense, lags+1)
	parallel.Each(len(gammas), func(h int) {
		sums := make([]float64, m*m)
		for at := range sums {
			for k, later := range pieces[at/m] {
				sums[at] += num.Dot(later[min(h, len(later)):], pieces[at%m][k])
			}
		}
		floats.Scale(1/float64(d.Rows()), sums)
		gammas[h] = mat.NewDense(m, m, sums)
	})
	return gammas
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
