package student

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func TestRatioEqualsSciPy(t *testing.T) {
	const want = 0.5382742220021672 // from multivariate_t.logpdf
	out := []float64{0}
	check.NoError(t, Copula{}.LogDensity(sdk.Params{4.5, 0.3, 0.5, -0.2}, []float64{2.2}, [][]float64{{0.4}, {-1.3}}, out))
	check.Near(t, "LogDensity", out[0], want, 1e-7)

	factor, _ := num.Cholesky([]float64{1, 0, 0, 0.3, 1, 0, 0.5, -0.2, 1}, 3)
	y := slices.Collect(slices.Chunk(num.NewStudent(4.5).Values([]float64{0.4, -1.3, 2.2}), 1))
	check.Near(t, "the search's LogLik", mvt.LogLik(y, factor, 2, 4.5), want, 1e-7)
}

func TestNuIsRecovered(t *testing.T) {
	for nu, tolerance := range map[float64]float64{3.5: 0.3, 30: 8} {
		z, random := num.Columns(3, 40000), num.Random(1, 0)
		truth := distuv.StudentsT{Sigma: 1, Nu: nu}
		for i := range z[0] {
			mixing := math.Sqrt(nu / distuv.ChiSquared{K: nu, Src: random}.Rand())
			common := random.NormFloat64()
			for _, column := range z {
				column[i] = num.Quantile(truth.CDF(mixing * (0.8*common + 0.6*random.NormFloat64())))
			}
		}
		p := check.Must(Copula{}.Fit(nil, z[2], z[:2]))
		check.Near(t, "ν", p[0], nu, tolerance)
		check.Near(t, "correlation", p[3], 0.64, 0.01)
	}
}
