package marginals

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// normalFamily is N(μ, σ²), fitted by maximum likelihood. Its Params are {μ, σ}.
type normalFamily struct{}

// Info implements sdk.Family.
func (normalFamily) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "normal", Version: "1", Whole: true, Summary: "Gaussian, without point masses",
	}
}

// Fit implements sdk.Marginal.
func (normalFamily) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	mean, deviation := num.MeanDeviation(x)
	return sdk.Params{mean, deviation}, nil
}

type normal struct{ mean, deviation, logDeviation float64 }

func newNormal(p sdk.Params) (normal, bool) {
	if len(p) != 2 {
		return normal{}, false
	}
	return normal{p[0], p[1], math.Log(p[1])}, p[1] > 0
}

func (n normal) score(x float64) float64      { return (x - n.mean) / n.deviation }
func (n normal) value(z float64) float64      { return n.mean + n.deviation*z }
func (n normal) logDensity(x float64) float64 { return num.LogNormal(n.score(x)) - n.logDeviation }

// LogDensity implements sdk.Marginal.
func (normalFamily) LogDensity(p sdk.Params, x, out []float64) error {
	return apply(newNormal, normal.logDensity, p, x, out)
}

// Normalize implements sdk.Marginal.
func (normalFamily) Normalize(p sdk.Params, x, z []float64) error {
	return apply(newNormal, normal.score, p, x, z)
}

// Invert implements sdk.MarginalInverter.
func (normalFamily) Invert(p sdk.Params, z, x []float64) error {
	return apply(newNormal, normal.value, p, z, x)
}
