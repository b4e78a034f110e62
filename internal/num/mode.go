package num

import (
	"math"
	"slices"
)

// Mode minimises a negative log posterior from start, to within about tolerance nats.
// Its coordinates have priors of about unit variance, and the data may pin some of them
// a hundred times tighter than others, so each is first measured in its own posterior
// deviation. Descend then needs few steps.
func Mode(f func([]float64) float64, start []float64, tolerance float64) (best []float64, least float64) {
	const step = 0.1
	x := slices.Clone(start)
	deviations := make([]float64, len(x))
	middle := f(x)
	for k, at := range start {
		x[k] = at + step
		above := f(x)
		x[k] = at - step
		curvature := (above + f(x) - 2*middle) / (step * step)
		x[k] = at
		deviations[k] = 1
		if curvature > 1 {
			deviations[k] = 1 / math.Sqrt(curvature)
		}
	}
	place := func(v []float64) []float64 {
		for k := range x {
			x[k] = start[k] + deviations[k]*v[k]
		}
		return x
	}
	v, least := Descend(func(v []float64) float64 { return f(place(v)) }, make([]float64, len(x)), tolerance)
	return place(v), least
}
