package student

import (
	"slices"

	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Copula has Params {ν, the correlations of parents and child below the
// diagonal, by rows}.
type Copula struct{}

// Info implements sdk.Family.
func (Copula) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindCopula, Name: "student", Version: "1", Symmetric: true,
		Summary: "linear, with extremes that come together (Student's t)",
	}
}

// Fit implements sdk.Copula.
func (Copula) Fit(_ sdk.Options, child []float64, parents [][]float64) (sdk.Params, error) {
	n := len(parents) + 1
	r, nu := mvt.Fit(append(slices.Clone(parents), child), len(parents), 0, mvt.Correlation)
	p := sdk.Params{nu}
	for i := range n {
		p = append(p, r[i*n:i*n+i]...)
	}
	return p, nil
}

// apply sets out[i] = f(the child's law in row i, in[i]).
func apply(p sdk.Params, parents [][]float64, in, out []float64, f func(*mvt.Conditional, float64) float64) error {
	k := len(parents)
	if len(p) != 1+k*(k+1)/2 || !(p[0] >= 1 && p[0] <= 2*mvt.MostNu) {
		return sdk.ErrParams
	}
	r, below := make([]float64, (k+1)*(k+1)), p[1:]
	for i := range k + 1 {
		below = below[copy(r[i*(k+1):], below[:i]):]
		r[i*(k+1)+i] = 1
	}
	factor, _ := num.Cholesky(r, k+1)
	law := mvt.Conditional{Marginal: num.NewStudent(p[0]), Given: num.NewStudent(p[0] + float64(k))}
	e := make([]float64, k)
	for i, v := range in {
		for j, parent := range parents {
			e[j] = law.Marginal.Value(parent[i])
		}
		factor.Forward(e)
		law.Set(num.Dot(e, factor.Row(k)), factor.Diagonal(k), num.Dot(e, e))
		out[i] = f(&law, v)
	}
	return nil
}

// LogDensity implements sdk.Copula.
func (Copula) LogDensity(p sdk.Params, child []float64, parents [][]float64, out []float64) error {
	return apply(p, parents, child, out, func(c *mvt.Conditional, z float64) float64 {
		return c.LogRatio(c.Marginal.Value(z))
	})
}

// Normalize implements sdk.Copula.
func (Copula) Normalize(p sdk.Params, child []float64, parents [][]float64, w []float64) error {
	return apply(p, parents, child, w, (*mvt.Conditional).Innovation)
}

// Invert implements sdk.CopulaInverter.
func (Copula) Invert(p sdk.Params, w []float64, parents [][]float64, child []float64) error {
	return apply(p, parents, w, child, func(c *mvt.Conditional, w float64) float64 {
		return c.Marginal.Score(c.Quantile(w))
	})
}
