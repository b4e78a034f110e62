package main

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// knots counts the evenly spaced points between which the centre is linear.
const knots = 65

// bandwidth is Silverman's rule for sorted x.
func bandwidth(x []float64) float64 {
	spread := stat.StdDev(x, nil)
	if quartiles := x[len(x)*3/4] - x[len(x)/4]; quartiles > 0 {
		spread = min(spread, quartiles/1.349)
	}
	return 0.9 * spread * math.Pow(float64(len(x)), -0.2)
}

// smooth returns a Gaussian kernel estimate of sorted x at each knot, up to a
// factor. One more row, spread evenly, keeps it positive.
func smooth(x []float64, low, high, width float64) []float64 {
	spacing := (high - low) / (knots - 1)
	width = max(width, spacing)
	heights := make([]float64, knots)
	for k := range heights {
		at := low + float64(k)*spacing
		heights[k] = math.Sqrt(2*math.Pi) * width / (high - low)
		for _, v := range x[sort.SearchFloat64s(x, at-6*width):sort.SearchFloat64s(x, at+6*width)] {
			d := (v - at) / width
			heights[k] += math.Exp(-d * d / 2)
		}
	}
	return heights
}

// centre is a piecewise linear density. Heights are per spacing, and below[k]
// is the mass before knot k.
type centre struct {
	low, spacing   float64
	heights, below [knots]float64
}

func newCentre(low, high, mass float64, heights []float64) centre {
	c := centre{low: low, spacing: (high - low) / (knots - 1)}
	for k := 1; k < knots; k++ {
		c.below[k] = c.below[k-1] + (heights[k-1]+heights[k])/2
	}
	factor := mass / c.below[knots-1]
	for k := range knots {
		c.heights[k], c.below[k] = factor*heights[k], factor*c.below[k]
	}
	return c
}

// at returns the density at x, and the centre's mass below it.
func (c *centre) at(x float64) (density, mass float64) {
	t := (x - c.low) / c.spacing
	k := min(int(t), knots-2)
	t -= float64(k)
	height := c.heights[k] + t*(c.heights[k+1]-c.heights[k])
	return height / c.spacing, c.below[k] + t*(c.heights[k]+height)/2
}

func (c *centre) quantile(mass float64) float64 {
	k := min(max(sort.SearchFloat64s(c.below[:], mass)-1, 0), knots-2)
	mass -= c.below[k]
	height, slope := c.heights[k], c.heights[k+1]-c.heights[k]
	return c.low + c.spacing*(float64(k)+2*mass/(height+math.Sqrt(max(height*height+2*slope*mass, 0))))
}
