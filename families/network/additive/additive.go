package additive

import (
	"math"

	"github.com/dcbn/dcbn/families/network/internal/curve"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Copula makes the child's score N(μ, σ²), with
//
//	μ     = a + Σ (b·z + Σₖ cₖ·Bend(z, k))
//	log σ = s + Σ Σₖ gₖ·Spread(z, k)
//
// over its parents z: a linear spline for the mean, and another for the scale.
// Both are held to the range that they had in training, so no simulation runs away.
// Its Params are a and s, the ends of those two ranges, and then for each parent a code,
// b, the c if the code has the bit 1, and the g if it has the bit 2.
type Copula struct{}

const (
	bent = 1 << iota
	spread
)

// header counts the Params before those of the first parent.
const header = 6

// Info implements sdk.Family.
func (Copula) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindCopula, Name: "additive", Version: "1", Screened: true,
		Summary: "curved where the data show it, as in a U shape, or acting on the size of moves alone",
	}
}

// moments returns μ and log σ for each of n rows.
func moments(p sdk.Params, parents [][]float64, n int) (means, logDeviations []float64, err error) {
	if means, logDeviations, err = splines(p, parents, n); err != nil {
		return nil, nil, err
	}
	for i := range means {
		means[i] = max(p[2], min(means[i], p[3]))
		logDeviations[i] = max(p[4], min(logDeviations[i], p[5]))
	}
	return means, logDeviations, nil
}

// splines is moments without the ranges.
func splines(p sdk.Params, parents [][]float64, n int) (means, logDeviations []float64, err error) {
	if len(p) < header {
		return nil, nil, sdk.ErrParams
	}
	means, logDeviations = make([]float64, n), make([]float64, n)
	num.Fill(means, p[0])
	num.Fill(logDeviations, p[1])
	p = p[header:]
	for _, parent := range parents {
		if len(p) < 2 || p[0] != float64(int(p[0])&(bent|spread)) {
			return nil, nil, sdk.ErrParams
		}
		code, slope := int(p[0]), p[1]
		bends, spreads := code&bent*curve.Bends, code/spread*curve.Spreads
		if p = p[2:]; len(p) < bends+spreads {
			return nil, nil, sdk.ErrParams
		}
		for i, z := range parent[:n] {
			means[i] += slope * z
			for k, c := range p[:bends] {
				means[i] += c * curve.Bend(z, k)
			}
			for k, g := range p[bends : bends+spreads] {
				logDeviations[i] += g * curve.Spread(z, k)
			}
		}
		p = p[bends+spreads:]
	}
	if len(p) > 0 {
		return nil, nil, sdk.ErrParams
	}
	return means, logDeviations, nil
}

// Normalize implements sdk.Copula.
func (Copula) Normalize(p sdk.Params, child []float64, parents [][]float64, w []float64) error {
	means, logDeviations, err := moments(p, parents, len(child))
	for i, mean := range means {
		w[i] = (child[i] - mean) * math.Exp(-logDeviations[i])
	}
	return err
}

// LogDensity implements sdk.Copula.
func (Copula) LogDensity(p sdk.Params, child []float64, parents [][]float64, out []float64) error {
	means, logDeviations, err := moments(p, parents, len(child))
	for i, mean := range means {
		w := (child[i] - mean) * math.Exp(-logDeviations[i])
		out[i] = (child[i]-w)*(child[i]+w)/2 - logDeviations[i]
	}
	return err
}

// Invert implements sdk.CopulaInverter.
func (Copula) Invert(p sdk.Params, w []float64, parents [][]float64, child []float64) error {
	means, logDeviations, err := moments(p, parents, len(w))
	for i, mean := range means {
		child[i] = mean + w[i]*math.Exp(logDeviations[i])
	}
	return err
}
