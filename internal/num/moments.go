package num

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/parallel"
)

// Moments are the means and the covariance matrix of some columns.
type Moments struct {
	Rows int
	Mean []float64
	// Cov is row-major, with len(Mean) columns and divisor Rows. It is nil in moments that are worked out on demand.
	Cov []float64

	demand *onDemand
}

// NewMoments returns the moments of columns whose means are not large beside
// their deviations, such as normal scores.
func NewMoments(columns [][]float64) *Moments { return Centre(columns, Gram(columns)) }

// Centre turns the columns' Gram matrix into their moments, in place.
func Centre(columns [][]float64, gram []float64) *Moments {
	n := len(columns[0])
	m := &Moments{Rows: n, Mean: make([]float64, len(columns)), Cov: gram}
	each := func(f func(j int)) {
		for j := range columns {
			f(j)
		}
	}
	if len(columns) > smallPanel {
		each = func(f func(j int)) { parallel.Each(len(columns), f) }
	}
	each(func(j int) { m.Mean[j] = Sum(columns[j]) / float64(n) })
	each(func(i int) {
		row := m.Row(i)
		mean := m.Mean[i]
		share := 1 / float64(n)
		for j, other := range m.Mean {
			row[j] = row[j]*share - mean*other
		}
	})
	return m
}

// Row returns the covariances of column i, in moments that hold a Cov.
func (m *Moments) Row(i int) []float64 { return m.Cov[i*len(m.Mean) : (i+1)*len(m.Mean)] }

// At returns the covariance of two columns.
func (m *Moments) At(i, j int) float64 {
	if m.demand != nil {
		var entry [1]float64
		m.gatherOnDemand(entry[:], i, []int{j})
		return entry[0]
	}
	return m.Cov[i*len(m.Mean)+j]
}

// Gather sets dst to the covariances of column i with the listed ones.
func (m *Moments) Gather(dst []float64, i int, columns []int) {
	if m.demand != nil {
		m.gatherOnDemand(dst, i, columns)
		return
	}
	row := m.Row(i)
	dst = dst[:len(columns)]
	for k, j := range columns {
		dst[k] = row[j]
	}
}

// Submatrix appends the covariance matrix of the listed columns to dst.
func (m *Moments) Submatrix(dst []float64, columns []int) []float64 {
	if m.demand == nil {
		return Submatrix(dst, m.Cov, len(m.Mean), columns)
	}
	n, start := len(columns), len(dst)
	dst = slices.Grow(dst, n*n)[:start+n*n]
	for k, i := range columns {
		row := dst[start+k*n:][:k+1]
		m.gatherOnDemand(row, i, columns[:k+1])
		for l, entry := range row {
			dst[start+l*n+k] = entry
		}
	}
	return dst
}

// Among returns the moments of the listed columns.
func (m *Moments) Among(columns []int) *Moments {
	const unlikelyToRecur = 24
	if d := m.demand; d != nil && d.shared == nil && len(columns) >= unlikelyToRecur {
		return NewMoments(Pick(d.columns, columns))
	}
	return &Moments{Rows: m.Rows, Mean: Pick(m.Mean, columns), Cov: m.Submatrix(nil, columns)}
}

// Less returns the moments that are left by some independent causes of unit variance. shared holds each column's
// covariances with those. Moments on demand take only one such step.
func (m *Moments) Less(shared [][]float64) *Moments {
	rest := &Moments{Rows: m.Rows, Mean: m.Mean[:len(shared)]}
	if m.demand != nil {
		rest.demand = &onDemand{columns: m.demand.columns[:len(shared)], known: m.demand.known, shared: shared}
		return rest
	}
	if len(shared) == len(m.Mean) && len(shared[0]) == 0 {
		return m
	}
	rest.Cov = Cross(nil, shared, shared)
	for i := range shared {
		floats.SubTo(rest.Row(i), m.Row(i)[:len(shared)], rest.Row(i))
	}
	return rest
}

// Weighted is a weighted sum of columns.
type Weighted struct {
	Columns []int
	Weights []float64
}

// Of returns that sum of some columns, which are as long as the first.
func (w Weighted) Of(columns [][]float64) []float64 {
	sum := make([]float64, len(columns[0]))
	for k, column := range w.Columns {
		AddScaled(sum, w.Weights[k], columns[column])
	}
	return sum
}

// Mixed returns the moments of some sums of the columns.
func (m *Moments) Mixed(sums []Weighted) *Moments {
	if m.demand != nil {
		return m.mixedOnDemand(sums)
	}
	n := len(sums)
	mixed := &Moments{Rows: m.Rows, Mean: make([]float64, n), Cov: make([]float64, n*n)}
	along := make([]float64, len(m.Mean))
	for i, own := range sums {
		clear(along)
		for k, column := range own.Columns {
			AddScaled(along, own.Weights[k], m.Row(column))
			mixed.Mean[i] += own.Weights[k] * m.Mean[column]
		}
		for j, other := range sums[:i+1] {
			entry := 0.0
			for k, column := range other.Columns {
				entry += other.Weights[k] * along[column]
			}
			mixed.Cov[i*n+j], mixed.Cov[j*n+i] = entry, entry
		}
	}
	return mixed
}

// Leading returns the few largest eigenvalues of the covariance matrix, and their vectors.
func (m *Moments) Leading(few int) (values []float64, vectors [][]float64) {
	if m.demand != nil {
		return lanczos(m.multiplyOnDemand, len(m.Mean), few)
	}
	return Leading(m.Cov, len(m.Mean), few)
}
