package hidden

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// One autoregression is seen through unit noise. Far from the ends, the settled filter must give what the joint normal
// law of all rows does.
func TestTheSmootherAgreesWithBruteForce(t *testing.T) {
	const rows, memory, middle = 200, 0.8, 100
	seen, random := make([]float64, rows), num.Random(1, 0)
	prior, joint := mat.NewDense(rows, rows, nil), identity(rows)
	for i := range rows {
		seen[i] = 2 * random.NormFloat64()
		for j := range rows {
			prior.Set(i, j, math.Pow(memory, math.Abs(float64(i-j)))/(1-memory*memory))
		}
	}
	joint.Add(joint, prior)
	var weights mat.Dense // with unit noise, also the posterior covariance
	weights.Mul(prior, inverse(joint))
	whitened := make([]float64, rows)
	multiply(whitened, inverse(joint), seen)

	d := dynamics{memory: mat.NewDense(1, 1, []float64{memory}), shocks: identity(1)}
	information := mat.NewDense(2, 2, []float64{1, 0, 0, 0})
	filter := d.settle(information)
	gain, doubt := filter.smoother()
	states, added := filter.smooth(information, gain, [][]float64{seen}, []int{0})
	check.Near(t, "mean", states[0][middle], num.Dot(weights.RawRowView(middle), seen), 1e-5)
	check.Near(t, "mean of the step before", states[1][middle], states[0][middle-1], 1e-5)
	check.Near(t, "variance", doubt.At(0, 0), weights.At(middle, middle), 1e-5)
	check.Near(t, "covariance of two steps", doubt.At(0, 1), weights.At(middle, middle-1), 1e-5)
	// Only the first row's prior differs.
	want := num.Dot(seen, seen) - num.Dot(seen, whitened) - logDeterminant(joint, rows)
	check.Near(t, "twice the log likelihood over that of noise", added, want, 1)
}
