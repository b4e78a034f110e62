package student

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/framework/dataset/synth"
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

func TestTheSearchScoresAsThePlainLikelihoodDoes(t *testing.T) {
	const rows, held = 700, 100
	z := synth.Returns(7, rows, 1).Columns
	for _, column := range z {
		_, deviation := num.MeanDeviation(column)
		for i, x := range column {
			column[i] = num.NewStudent(6).Score(x / deviation * 1.2)
		}
	}
	d := &sdk.Design{Names: make([]string, len(z)), Columns: z, Validation: held}
	l := check.Must(Copula{}.Bind(nil, d))
	for _, parents := range [][]int{nil, {5, 1, 2, 6}} {
		fits := sdk.NewFits(3)
		check.NoError(t, l.Extend(sdk.Query{Child: 3, Parents: parents, Candidates: []int{0, 4}}, fits))
		for i, added := range [][]int{nil, {0}, {4}} {
			family := slices.Concat(added, parents, []int{3})
			r := num.Submatrix(nil, d.Moments().Cov, len(z), family)
			num.Correlate(r, len(family))
			factor, _ := num.Cholesky(r, len(family))
			best, validation := math.Inf(-1), 0.0
			for _, nu := range grid {
				var y [][]float64
				for _, j := range family {
					y = append(y, num.NewStudent(nu).Values(z[j]))
				}
				if logLik := mvt.LogLik(num.Rows(y, 0, rows-held), factor, len(y)-1, nu); logLik > best {
					best, validation = logLik, mvt.LogLik(num.Rows(y, rows-held, rows), factor, len(y)-1, nu)
				}
			}
			check.Near(t, "LogLik", fits.LogLik[i], best, 1e-8)
			if len(family) > 1 { // a correlation for each parent, and ν
				check.Near(t, "Params", fits.Params[i], float64(len(family)), 0)
			}
			check.Near(t, "Validation", fits.Validation[i], validation, 1e-8)
		}
	}
}
