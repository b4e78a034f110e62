package hidden

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/num"
)

// Directions returns orthonormal series, and the share of each to take out of every column so that the columns' own
// moments become those that are expected given the factors. A share is below 1 as far as the factors are in doubt.
func (m *Model) Directions() (series [][]float64, shares []float64) {
	size, rows := m.loaded(), float64(m.Design.Rows())
	root := cholesky(m.moments, size)
	white := num.Clone(m.states[:size])
	for i, x := range white {
		for j, weight := range root.Row(i) {
			num.AddScaled(x, -weight, white[j])
		}
		floats.Scale(1/root.Diagonal(i), x)
	}
	values, vectors := num.Leading(num.Gram(white), size, size)
	for k, vector := range vectors {
		if known := values[k] / rows; known > num.Singular {
			series = append(series, mix(white, vector, 1/math.Sqrt(values[k])))
			shares = append(shares, 1-math.Sqrt(max(1-known, 0)))
		}
	}
	return series, shares
}

// mix returns a weighted sum of some series, times a scale.
func mix(series [][]float64, weights []float64, scale float64) []float64 {
	sum := make([]float64, len(series[0]))
	for i, weight := range weights {
		num.AddScaled(sum, weight*scale, series[i])
	}
	return sum
}

// Loadings returns each variable's correlation with each factor, as [factor][variable]. The factors are turned so that
// they are uncorrelated and the strongest comes first, and each so that its loadings add up to more than 0.
func (m *Model) Loadings() [][]float64 {
	d := len(m.Graph)
	white, _ := m.whitened(m.Count)
	loadings := mat.NewDense(d, m.Count, nil)
	for j := range d {
		if variance := m.Design.Covariances().At(j, j); variance > 0 {
			floats.ScaleTo(loadings.RawRowView(j), 1/math.Sqrt(variance), white[j])
		}
	}
	var products mat.Dense
	products.Mul(loadings.T(), loadings)
	_, axes := num.Leading(products.RawMatrix().Data, m.Count, m.Count)
	turned := num.Columns(len(axes), d)
	for k, axis := range axes {
		multiply(turned[k], loadings, axis)
		floats.Scale(math.Copysign(1, num.Sum(turned[k])), turned[k])
	}
	return turned
}

// Gain returns what the factors tell of a modelled child beside its parents, on average, in nats a row.
func (m *Model) Gain() (gain float64) {
	for _, r := range m.regressions {
		gain += math.Log(max(m.variance(r)/(r.Deviation*r.Deviation), 1)) / 2
	}
	return gain / float64(m.modelled)
}
