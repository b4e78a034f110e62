package marginals

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// autoFamily chooses among normal, student, skew_student and smooth for each column
// by the Hannan–Quinn criterion. Its Params are the position of the choice in
// that list, and then the choice's own.
type autoFamily struct{}

type invertible interface {
	sdk.Marginal
	sdk.MarginalInverter
}

var candidates = []struct {
	invertible
	free func(sdk.Params) int
}{
	{normalFamily{}, func(sdk.Params) int { return 2 }},
	{studentFamily{}, func(sdk.Params) int { return 3 }},
	{skewStudentFamily{}, func(sdk.Params) int { return 4 }},
	// A knot is placed where it helps most, which is worth a second parameter.
	{smoothFamily{}, func(p sdk.Params) int { return max(len(p)-4, 6) }},
}

// Info implements sdk.Family.
func (autoFamily) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "auto", Version: "1",
		Summary: "the shape that fits each column best: normal, student, skew_student or smooth",
	}
}

// Fit implements sdk.Marginal.
func (autoFamily) Fit(_ sdk.Options, x []float64) (sdk.Params, error) {
	s := newSorted(x)
	values, weights := s.summary()
	s.release()
	n := float64(len(x))
	logs := make([]float64, len(values))
	var best sdk.Params
	most := math.Inf(-1)
	for k, candidate := range candidates {
		p, err := candidate.Fit(nil, x)
		if err == nil {
			err = candidate.LogDensity(p, values, logs)
		}
		if err != nil {
			return nil, err
		}
		if score := n*num.Dot(weights, logs) - float64(candidate.free(p))*max(math.Log(math.Log(n)), 1); score > most ||
			best == nil {
			best, most = append(sdk.Params{float64(k)}, p...), score
		}
	}
	return best, nil
}

func dispatch(method func(invertible, sdk.Params, []float64, []float64) error, p sdk.Params, in, out []float64) error {
	if len(p) == 0 || p[0] < 0 || p[0] >= float64(len(candidates)) {
		return sdk.ErrParams
	}
	return method(candidates[int(p[0])].invertible, p[1:], in, out)
}

// LogDensity implements sdk.Marginal.
func (autoFamily) LogDensity(p sdk.Params, x, out []float64) error {
	return dispatch(invertible.LogDensity, p, x, out)
}

// Normalize implements sdk.Marginal.
func (autoFamily) Normalize(p sdk.Params, x, z []float64) error {
	return dispatch(invertible.Normalize, p, x, z)
}

// Invert implements sdk.MarginalInverter.
func (autoFamily) Invert(p sdk.Params, z, x []float64) error {
	return dispatch(invertible.Invert, p, z, x)
}
