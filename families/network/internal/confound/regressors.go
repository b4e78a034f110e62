package confound

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// regressors are some series that a confound is a combination of.
type regressors interface {
	// count returns their number.
	count() int
	// explained returns the sum of squares of x's projection on them.
	explained(x []float64) float64
	// remove subtracts that projection from x.
	remove(x []float64)
}

// groups are the indicators of a partition of the rows.
type groups struct {
	labels []int
	sizes  []float64
}

// newGroups joins the rows that have the same key.
func newGroups(keys []float64) *groups {
	g := &groups{labels: make([]int, len(keys))}
	known := map[float64]int{}
	for i, key := range keys {
		label, ok := known[key]
		if !ok {
			label = len(g.sizes)
			known[key] = label
			g.sizes = append(g.sizes, 0)
		}
		g.labels[i] = label
		g.sizes[label]++
	}
	return g
}

func (g *groups) count() int { return len(g.sizes) - 1 }

func (g *groups) means(x []float64) []float64 {
	means := make([]float64, len(g.sizes))
	for i, label := range g.labels {
		means[label] += x[i]
	}
	floats.Div(means, g.sizes)
	return means
}

func (g *groups) explained(x []float64) (sum float64) {
	for label, mean := range g.means(x) {
		sum += g.sizes[label] * mean * mean
	}
	return sum
}

func (g *groups) remove(x []float64) {
	means := g.means(x)
	for i, label := range g.labels {
		x[i] -= means[label]
	}
}

// directions are orthonormal series.
type directions []direction

// direction is 0 but for its values, which begin at the row start.
type direction struct {
	start  int
	values []float64
}

func (ds directions) count() int { return len(ds) }

func (ds directions) explained(x []float64) (sum float64) {
	for _, d := range ds {
		along := num.Dot(d.values, x[d.start:])
		sum += along * along
	}
	return sum
}

func (ds directions) remove(x []float64) {
	for _, d := range ds {
		num.AddScaled(x[d.start:][:len(d.values)], -num.Dot(d.values, x[d.start:]), d.values)
	}
}

// with returns the directions and, unless they all but span it, what is new in x
// beside them and a constant. It overwrites x.
func (ds directions) with(x []float64) directions {
	before := num.Dot(x, x)
	floats.AddConst(-num.Sum(x)/float64(len(x)), x)
	ds.remove(x)
	rest := num.Dot(x, x)
	if !(rest > 1e-8*before && rest > 1e-12) {
		return ds
	}
	floats.Scale(1/math.Sqrt(rest), x)
	return append(ds, direction{values: x})
}
