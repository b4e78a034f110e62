package num

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"
)

// Descend minimises f from start by BFGS with numerical gradients, until it
// falls by less than tolerance. It returns the best point seen, so a failed
// line search near the minimum does no harm. f and the coordinates should be
// of order one.
func Descend(f func([]float64) float64, start []float64, tolerance float64) (best []float64, least float64) {
	best, least = slices.Clone(start), f(start)
	last, lastValue := slices.Clone(start), least
	value := func(x []float64) float64 {
		if !slices.Equal(x, last) {
			copy(last, x)
			lastValue = f(x)
			if math.IsNaN(lastValue) {
				lastValue = math.Inf(1)
			}
			if lastValue < least {
				least = lastValue
				copy(best, x)
			}
		}
		return lastValue
	}
	problem := optimize.Problem{Func: value, Grad: func(gradient, x []float64) {
		fd.Gradient(gradient, f, x, &fd.Settings{Formula: fd.Forward, Step: 1e-6, OriginKnown: true, OriginValue: value(x)})
	}}
	settings := &optimize.Settings{
		MajorIterations: 100, FuncEvaluations: 400, GradientThreshold: 1e-6,
		Converger: &optimize.FunctionConverge{Absolute: tolerance, Iterations: 3},
	}
	_, _ = optimize.Minimize(problem, start, settings, &optimize.BFGS{Linesearcher: &optimize.Backtracking{}})
	return best, least
}

// Logistic maps the real line onto (low, high).
func Logistic(v, low, high float64) float64 { return low + (high-low)/(1+math.Exp(-v)) }
