package curve

import "math"

// A parent z adds Σ cₖ·Bend(z, k) to its child's mean, beside its linear term, and
// Σ sₖ·Spread(z, k) to the log of its deviation.
const (
	Bends   = 5
	Spreads = 2
)

// Bend returns the distance of z from knot k. It is level beyond ±3.5.
func Bend(z float64, k int) float64 {
	const reach, spacing = 3.5, 0.75
	return math.Abs(clamp(z, reach) - spacing*float64(k-Bends/2))
}

// Spread returns z for k = 0 and its size for k = 1. Both are level beyond ±2.5.
func Spread(z float64, k int) float64 {
	const reach = 2.5
	if k == 0 {
		return clamp(z, reach)
	}
	return math.Abs(clamp(z, reach))
}

// clamp is quicker than min and max, which look for NaN.
func clamp(z, reach float64) float64 { return (math.Abs(z+reach) - math.Abs(z-reach)) / 2 }

// Terms returns the columns of a parent's Bend or Spread.
func Terms(term func(z float64, k int) float64, count int, parent []float64) [][]float64 {
	columns := make([][]float64, count)
	for k := range columns {
		columns[k] = make([]float64, len(parent))
		for i, z := range parent {
			columns[k][i] = term(z, k)
		}
	}
	return columns
}
