package vine_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// gaussian is the pair whose vine is a linear regression.
type gaussian struct{}

func (gaussian) Info() sdk.Info { return sdk.Info{Kind: sdk.KindCopula, Name: "gaussian"} }

func (gaussian) Bounds() []vine.Bound { return []vine.Bound{{Name: "rho", Low: 0, High: 0.99}} }

func (gaussian) LogDensity(theta []float64, u, v vine.Uniform, out []float64) error {
	rho, variance := theta[0], 1-theta[0]*theta[0]
	for i := range out {
		z := u.Score(i)
		shock := z - rho*v.Score(i)
		out[i] = (z*z - shock*shock/variance - math.Log(variance)) / 2
	}
	return nil
}

func (gaussian) LogConditional(theta []float64, u, v vine.Uniform, out []float64) error {
	for i := range out {
		out[i] = sdk.LogTail((u.Score(i) - theta[0]*v.Score(i)) / math.Sqrt(1-theta[0]*theta[0]))
	}
	return nil
}

// sample returns three correlated parents and their child, with unit variances.
func sample(rows int) (child []float64, parents [][]float64) {
	random := rand.New(rand.NewPCG(3, 4))
	parents = make([][]float64, 3)
	for range rows {
		shared, y := random.NormFloat64(), random.NormFloat64()
		for k, weight := range []float64{0.3, 0.9, -0.7} {
			x := shared + random.NormFloat64()
			parents[k], y = append(parents[k], x), y+weight*x
		}
		child = append(child, y)
	}
	for _, column := range append(parents, child) {
		floats.Scale(math.Sqrt(float64(rows))/floats.Norm(column, 2), column)
	}
	return child, parents
}

func TestGaussianVineIsLeastSquares(t *testing.T) {
	child, parents := sample(2000)
	x := mat.NewDense(3, 2000, slices.Concat(parents...)).T()
	y := mat.NewVecDense(2000, child)
	var weights, residual mat.VecDense
	if err := weights.SolveVec(x, y); err != nil {
		t.Fatal(err)
	}
	residual.MulVec(x, &weights)
	residual.SubVec(y, &residual)
	deviation := residual.Norm(2) / math.Sqrt(2000)

	c := vine.New(gaussian{})
	ratio := make([]float64, 2000)
	w := make([]float64, 2000)
	for range parents {
		parents = append(parents[1:], parents[0])
		p, err := c.Fit(sdk.Options{"rotate": true}, child, parents)
		if err != nil || c.LogDensity(p, child, parents, ratio) != nil || c.Normalize(p, child, parents, w) != nil {
			t.Fatalf("the fit %v failed (%v)", p, err)
		}
		if got, want := floats.Sum(ratio), -2000*math.Log(deviation); math.Abs(got-want) > 0.1 {
			t.Errorf("the log likelihood is %v, want %v", got, want)
		}
		floats.Scale(deviation, w)
		if miss := floats.Distance(w, residual.RawVector().Data, math.Inf(1)); miss > 0.002 {
			t.Errorf("an innovation misses its residual by %v", miss)
		}
	}
}

func TestDamagedParams(t *testing.T) {
	for _, p := range []sdk.Params{{1, 0, 0.5, 1}, {0, 45, 0.5, 1}, {0, 0, 1.5, 1}, {0, 0, 0.5, 0}, {0, 0, 0.5}} {
		err := vine.New(gaussian{}).LogDensity(p, []float64{0}, [][]float64{{0}}, []float64{0})
		if err == nil || !strings.Contains(err.Error(), "fit the model again") {
			t.Errorf("%v gave %v", p, err)
		}
	}
}

func ExampleNew() {
	child, parents := sample(2000)
	p, err := vine.New(gaussian{}).Fit(sdk.Options{"rotate": true}, child, parents[1:2])
	fmt.Printf("ρ = %.1f, error %v\n", p[2], err)
	// Output: ρ = 0.6, error <nil>
}

// blend mixes two Gaussian pairs, of which the second has ρ = 0.9.
type blend struct{ gaussian }

func (blend) Bounds() []vine.Bound {
	return []vine.Bound{{Name: "rho", Low: 0, High: 0.8}, {Name: "weight", Low: 0, High: 0.9}}
}

func (b blend) LogDensity(theta []float64, u, v vine.Uniform, out []float64) error {
	second := make([]float64, len(out))
	err := errors.Join(b.gaussian.LogDensity(theta, u, v, out), b.gaussian.LogDensity([]float64{0.9}, u, v, second))
	for i := range out {
		out[i] = math.Log((1-theta[1])*math.Exp(out[i]) + theta[1]*math.Exp(second[i]))
	}
	return err
}

type startedBlend struct{ blend }

func (startedBlend) Start(tau float64) ([]float64, error) { return []float64{tau, 0.2}, nil }

// With a start or without, a fit of two parameters must beat a grid, whether the
// maximum is inside the bounds or on them.
func TestTwoParameters(t *testing.T) {
	child, parents := sample(600)
	inside := slices.Concat(parents[1][:400], floats.AddScaledTo(make([]float64, 200),
		floats.ScaleTo(make([]float64, 200), 0.9, child[400:]), 0.43, parents[2][:200]))
	for k, parent := range append(parents, inside) {
		ratio := make([]float64, len(child))
		logLik := func(p sdk.Params) float64 {
			if err := vine.New(blend{}).LogDensity(p, child, [][]float64{parent}, ratio); err != nil {
				t.Fatal(err)
			}
			return floats.Sum(ratio)
		}
		best := math.Inf(-1)
		for i := range 17 * 19 {
			best = max(best, logLik(vine.Params(0, []float64{float64(i/19) / 20, float64(i%19) / 20})))
		}
		for _, pair := range []vine.Pair{blend{}, startedBlend{}} {
			p, err := vine.New(pair).Fit(nil, child, [][]float64{parent})
			if err != nil || logLik(p) < best-0.03 {
				t.Errorf("parent %d, %T: %v is %v nats below the grid (%v)", k, pair, p, best-logLik(p), err)
			}
		}
	}
}
