package num

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/parallel"
)

// Mode minimises a negative log posterior from start, to within about tolerance nats.
// Its coordinates have priors of about unit variance, and the data may pin some of them
// a hundred times tighter than others. It calls f concurrently.
//
// It is BFGS, started from the measured curvature of each coordinate. gonum's cannot be
// so started, and gives up where f is not convex.
func Mode(f func([]float64) float64, start []float64, tolerance float64) (best []float64, least float64) {
	const mostSteps, longest = 60, 1.5
	n := len(start)
	best, least = slices.Clone(start), f(start)
	nudged := func(k int, by float64) float64 {
		x := slices.Clone(best)
		x[k] += by
		return f(x) - least
	}
	gradient, inverse := mat.NewVecDense(n, nil), mat.NewSymDense(n, nil)
	parallel.Each(n, func(k int) {
		const probe = 0.01
		above, below := nudged(k, probe), nudged(k, -probe)
		gradient.SetVec(k, (above-below)/(2*probe))
		inverse.SetSym(k, k, 1/max(math.Abs(above+below)/(probe*probe), 1))
	})

	step, change, mapped := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	for range mostSteps {
		step.MulVec(inverse, gradient)
		promised := mat.Dot(step, gradient) / 2
		step.ScaleVec(-min(1, longest/mat.Norm(step, 2)), step)
		next := floats.AddTo(make([]float64, n), best, step.RawVector().Data)
		value := f(next)
		for tries := 0; !(value < least); tries++ {
			if tries == 10 {
				return best, least
			}
			step.ScaleVec(0.3, step)
			value = f(floats.AddTo(next, best, step.RawVector().Data))
		}
		// Where f falls as fast as its slope, or faster, the step was too timid.
		for least-value > -0.8*mat.Dot(step, gradient) && mat.Norm(step, 2) < longest/3 {
			further := floats.AddScaledTo(make([]float64, n), best, 3, step.RawVector().Data)
			there := f(further)
			if !(there < value) {
				break
			}
			next, value = further, there
			step.ScaleVec(3, step)
		}
		gained := least - value
		best, least = next, value
		if max(promised, gained) < tolerance {
			break
		}

		parallel.Each(n, func(k int) {
			const probe = 1e-5
			change.SetVec(k, nudged(k, probe)/probe-gradient.AtVec(k))
		})
		gradient.AddVec(gradient, change)
		if curvature := mat.Dot(step, change); curvature > 0 {
			mapped.MulVec(inverse, change)
			inverse.RankTwo(inverse, -1/curvature, step, mapped)
			inverse.SymRankOne(inverse, (1+mat.Dot(change, mapped)/curvature)/curvature, step)
		}
	}
	return best, least
}
