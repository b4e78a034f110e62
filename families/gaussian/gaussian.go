package gaussian

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Copula makes the child's score N(a + b·parents, s²), by least squares. Its
// Params are {a, s, b…}. It keeps a and s free because the scores of tied data
// have a variance below one.
type Copula struct{}

// Info implements sdk.Family.
func (Copula) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindCopula, Name: "gaussian", Version: "1", Linear: true, Symmetric: true,
		Summary: "linear, once each variable is put on a normal scale",
	}
}

// Fit implements sdk.Copula.
func (c Copula) Fit(_ sdk.Options, child []float64, parents [][]float64) (sdk.Params, error) {
	k := len(parents)
	return c.FitMoments(num.NewMoments(append(slices.Clone(parents), child)), k, num.Indices(k)), nil
}

// FitMoments is Fit for columns whose moments are known.
func (Copula) FitMoments(m *sdk.Moments, child int, parents []int) sdk.Params {
	r := linear.Regress(m, child, parents)
	return append(sdk.Params{r.Intercept, r.Deviation}, r.Weights...)
}

// Itself reports whether the family is this one, and not one that embeds it.
func (Copula) Itself(family sdk.Copula) bool {
	_, is := family.(Copula)
	return is
}

// means sets out to the child's conditional means.
func means(p sdk.Params, parents [][]float64, out []float64) error {
	if len(p) != 2+len(parents) || !(p[1] > 0) {
		return sdk.ErrParams
	}
	num.Fill(out, p[0])
	for k, parent := range parents {
		num.AddScaled(out, p[2+k], parent)
	}
	return nil
}

// Normalize implements sdk.Copula.
func (Copula) Normalize(p sdk.Params, child []float64, parents [][]float64, w []float64) error {
	if err := means(p, parents, w); err != nil {
		return err
	}
	floats.Scale(1/p[1], floats.SubTo(w, child, w))
	return nil
}

// LogDensity implements sdk.Copula.
func (c Copula) LogDensity(p sdk.Params, child []float64, parents [][]float64, out []float64) error {
	if err := c.Normalize(p, child, parents, out); err != nil {
		return err
	}
	logDeviation := math.Log(p[1])
	for i, w := range out {
		out[i] = (child[i]-w)*(child[i]+w)/2 - logDeviation
	}
	return nil
}

// Invert implements sdk.CopulaInverter.
func (Copula) Invert(p sdk.Params, w []float64, parents [][]float64, child []float64) error {
	if err := means(p, parents, child); err != nil {
		return err
	}
	num.AddScaled(child, p[1], w)
	return nil
}
