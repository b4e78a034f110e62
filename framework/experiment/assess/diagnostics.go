package assess

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Bins is the number of equally likely bins of an innovation, and Lags the
// number of lags, from the smallest lag on, at which it is correlated with itself.
const (
	Bins = 10
	Lags = 10
)

// Diagnostics describe the innovations, by variable. Every number is a sum, so
// that trials add up.
type Diagnostics struct {
	Gain []float64 `json:"gain"`
	// Counts says how many innovations fell in each bin.
	Counts [][Bins]float64 `json:"counts"`
	// Products and Squares hold, at lag 0 and then at each of Lags, the lagged
	// products of the centred innovations and of their centred squares.
	Products [][1 + Lags]float64 `json:"products"`
	Squares  [][1 + Lags]float64 `json:"squares"`
}

func diagnose(scores *model.Scores, steps []int, minLag int, gain []float64) *Diagnostics {
	const enough, largest = 20000, 5 // one wild innovation would hide all correlation
	steps = steps[max(len(steps)-enough, 0):]
	d := len(gain)
	g := &Diagnostics{gain, make([][Bins]float64, d), make([][1 + Lags]float64, d), make([][1 + Lags]float64, d)}
	for j := range gain {
		w := num.Pick(scores.Innovation[j], steps)
		squares := make([]float64, len(w))
		for k, value := range w {
			if !math.IsNaN(value) {
				g.Counts[j][binOf(value)]++
			}
			w[k] = min(max(value, -largest), largest)
			squares[k] = w[k] * w[k]
		}
		g.Products[j] = products(w, minLag)
		g.Squares[j] = products(squares, minLag)
	}
	return g
}

// binEdges divide the normal distribution into equally likely bins.
var binEdges = func() (edges [Bins - 1]float64) {
	for k := range edges {
		edges[k] = num.Quantile(float64(k+1) / Bins)
	}
	return edges
}()

// binOf counts the edges below an innovation by their signs, since a search would mispredict most of its branches.
func binOf(innovation float64) (bin uint64) {
	for _, edge := range &binEdges {
		bin += math.Float64bits(edge-innovation) >> 63
	}
	return bin
}

func products(x []float64, minLag int) (sums [1 + Lags]float64) {
	seen := num.Observed(x)
	mean := num.Sum(seen) / float64(len(seen))
	for k, value := range x {
		x[k] = value - mean
		if math.IsNaN(value) {
			x[k] = 0
		}
	}
	sums[0] = num.Dot(x, x)
	for k := 1; k <= Lags && minLag+k-1 < len(x); k++ {
		sums[k] = num.Dot(x[minLag+k-1:], x)
	}
	return sums
}

// Add returns the diagnostics of both trials. g may be nil, and is reused.
func (g *Diagnostics) Add(other *Diagnostics) *Diagnostics {
	if g == nil {
		return other
	}
	floats.Add(g.Gain, other.Gain)
	for j := range g.Gain {
		floats.Add(g.Counts[j][:], other.Counts[j][:])
		floats.Add(g.Products[j][:], other.Products[j][:])
		floats.Add(g.Squares[j][:], other.Squares[j][:])
	}
	return g
}
