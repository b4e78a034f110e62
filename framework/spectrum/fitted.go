package spectrum

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Autocovariances returns Γ(h) = Cov(x(t+h), x(t)) at each of the lags, row-major,
// for the fitted spectrum f = (I − B)⁻¹·D·(I − B)⁻ᴴ. B and D come from regressing
// each child on its parents, frequency by frequency.
func (g *DAG) Autocovariances(lags []int) [][]float64 {
	m, longest := len(g.parents), 0
	for _, lag := range lags {
		longest = max(longest, lag)
	}
	s := g.likelihood.windows[0].sample
	n := max(128, 2*(longest+slices.Max(s.shifts)-slices.Min(s.shifts)))
	if longest > 0 {
		n = max(n, min(20000/m, 1024))
	}
	filters := make([][][]complex128, m)
	spectra := make([][]float64, m)
	parallel.Each(m, func(child int) {
		k := len(g.parents[child])
		c := newFactor(g.likelihood.best(child, g.parents[child]).window.at(n), append(g.parents[child][:k:k], child))
		filters[child], spectra[child] = c.residual(k), c.d[k]
	})

	gammas := num.Columns(len(lags), m*m)
	order := g.parents.Order()
	// Row i of root is that of (I − B)⁻¹·√D. With its real and imaginary parts laid
	// side by side, and also turned by a right angle, one real Gram matrix gives f.
	root, parts := make([]complex128, m*m), num.Columns(2*m, 2*m)
	even, odd := make([]float64, m*m), make([]float64, m*m)
	for h := range n {
		clear(root)
		for _, i := range order {
			row := root[i*m : (i+1)*m]
			row[i] = complex(math.Sqrt(spectra[i][h]), 0)
			for k, parent := range g.parents[i] {
				for j, v := range root[parent*m : (parent+1)*m] {
					row[j] -= filters[i][k][h] * v
				}
			}
			colour := s.colour(i, centre(h, n))
			for j, v := range row {
				v *= colour
				parts[i][j] = real(v)
				parts[i][m+j] = imag(v)
				parts[m+i][j] = -imag(v)
				parts[m+i][m+j] = real(v)
			}
		}
		gram := num.Gram(parts)
		for i := range m {
			copy(even[i*m:], gram[2*i*m:][:m])
			copy(odd[i*m:], gram[(2*i+1)*m:][:m])
		}
		for k, lag := range lags {
			turn := cmplx.Rect(1/float64(n), 2*math.Pi*centre(h, n)*float64(lag))
			num.AddScaled(gammas[k], real(turn), even)
			num.AddScaled(gammas[k], -imag(turn), odd)
		}
	}
	return gammas
}
