package gaussian

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// graded returns a child and columns that explain ever more of it, from nothing to nearly all.
func graded(rows, count int) [][]float64 {
	random, columns := num.Random(1, 0), num.Columns(1+count, rows)
	for i := range rows {
		columns[0][i] = 0.3 + random.NormFloat64()
		for k := 1; k <= count; k++ {
			columns[k][i] = math.Pow(1.1, float64(k-count+25))*columns[0][i] + random.NormFloat64()
		}
	}
	return columns
}

// byQR fits the first rows by gonum's least squares, and returns the log likelihood of
// those rows and of the rest.
func byQR(columns [][]float64, parents []int, train int) (trained, held float64) {
	x := mat.NewDense(len(columns[0]), 1+len(parents), nil)
	for i := range columns[0] {
		x.Set(i, 0, 1)
		for k, parent := range parents {
			x.Set(i, 1+k, columns[parent][i])
		}
	}
	var weights, means mat.VecDense
	y := mat.NewVecDense(train, columns[0][:train])
	if err := weights.SolveVec(x.Slice(0, train, 0, 1+len(parents)), y); err != nil {
		panic(err)
	}
	means.MulVec(x, &weights)
	residuals := floats.SubTo(make([]float64, means.Len()), columns[0], means.RawVector().Data)
	law := distuv.Normal{Sigma: floats.Norm(residuals[:train], 2) / math.Sqrt(float64(train))}
	for _, r := range residuals[:train] {
		trained += law.LogProb(r)
	}
	for _, r := range residuals[train:] {
		held += law.LogProb(r)
	}
	return trained, held
}

func TestTheLikelihoodEqualsLeastSquaresAtEveryStrength(t *testing.T) {
	const rows, train, count = 200, 150, 70 // more candidates than one block holds
	columns := graded(rows, count)
	likelihood := check.Must(Copula{}.Bind(nil, &sdk.Design{Columns: columns, Validation: rows - train}))
	emptyTrained, emptyHeld := byQR(columns, nil, train)
	for _, parents := range [][]int{nil, {1, 2}} {
		candidates := num.Indices(count + 1)[3:]
		fits := sdk.NewFits(1 + len(candidates))
		check.NoError(t, likelihood.Extend(sdk.Query{Parents: parents, Candidates: candidates}, fits))
		for k := range fits.LogLik {
			set := parents
			if k > 0 {
				set = append([]int{candidates[k-1]}, parents...)
			}
			trained, held := byQR(columns, set, train)
			check.Near(t, fmt.Sprint("gain of ", set), fits.LogLik[k], trained-emptyTrained, 1e-8)
			check.Near(t, fmt.Sprint("validation of ", set), fits.Validation[k], held-emptyHeld, 1e-7)
			check.Near(t, fmt.Sprint("parameters of ", set), fits.Params[k], float64(len(set)), 0)
		}
	}
}

func TestAParentThatAddsNothingOrExhaustsTheRowsIsRefused(t *testing.T) {
	columns := graded(50, 3)
	floats.AddTo(columns[3], columns[1], columns[2])
	for name, d := range map[string]*sdk.Design{
		"a sum of the others": {Columns: columns}, "four rows": {Columns: num.Rows(graded(50, 3), 0, 4)},
	} {
		fits := sdk.NewFits(2)
		query := sdk.Query{Parents: []int{1, 2}, Candidates: []int{3}}
		check.NoError(t, check.Must(Copula{}.Bind(nil, d)).Extend(query, fits))
		if !math.IsInf(fits.LogLik[1], -1) {
			t.Errorf("%s: a gain of %v", name, fits.LogLik[1])
		}
	}
}

func TestTheDensityIsTheBivariateNormalCopula(t *testing.T) {
	const rho, u, v = 0.6, 1.3, -0.4
	out := make([]float64, 1)
	check.NoError(t, Copula{}.LogDensity(sdk.Params{0, 0.8, rho}, []float64{v}, [][]float64{{u}}, out))
	want := -math.Log(1-rho*rho)/2 - (rho*rho*(u*u+v*v)-2*rho*u*v)/(2*(1-rho*rho))
	check.Near(t, "log density", out[0], want, 1e-12)
}

func TestFittingRowsAndMomentsAgree(t *testing.T) {
	columns := graded(100, 30)
	p := check.Must(Copula{}.Fit(nil, columns[0], [][]float64{columns[2], columns[5]}))
	if quick := (Copula{}).FitMoments(num.NewMoments(columns), 0, []int{2, 5}); !floats.EqualApprox(p, quick, 1e-12) {
		t.Errorf("%v from the rows, and %v from their moments", p, quick)
	}
}
