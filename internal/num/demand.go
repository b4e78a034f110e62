package num

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/parallel"
)

// onDemand holds what covariances are worked out from, where the columns are too many for a matrix of them all.
type onDemand struct {
	columns [][]float64
	known   []knownRow
	// shared, unless nil, is what Less took out.
	shared [][]float64
	full   struct {
		sync.Once
		*Moments
	}
}

// knownRow holds those of a column's covariances that have been asked for.
type knownRow struct {
	sync.Mutex
	entries map[int]float64
}

// OnDemand is NewMoments without a Cov. Each covariance takes a pass over two columns, when it is first asked for.
func OnDemand(columns [][]float64) *Moments {
	m := &Moments{Rows: len(columns[0]), Mean: make([]float64, len(columns))}
	for j, column := range columns {
		m.Mean[j] = Sum(column) / float64(m.Rows)
	}
	m.demand = &onDemand{columns: columns, known: make([]knownRow, len(columns))}
	return m
}

// Full returns the moments with a Cov.
func (m *Moments) Full() *Moments {
	d := m.demand
	if d == nil {
		return m
	}
	d.full.Do(func() {
		d.full.Moments = NewMoments(d.columns)
		if d.shared != nil {
			d.full.Moments = d.full.Less(d.shared)
		}
	})
	return d.full.Moments
}

func (m *Moments) gatherOnDemand(dst []float64, i int, columns []int) {
	d := m.demand
	row := &d.known[i]
	row.Lock()
	defer row.Unlock()
	if row.entries == nil {
		row.entries = make(map[int]float64, len(columns))
	}
	for k, j := range columns {
		entry, known := row.entries[j]
		if !known {
			entry = Dot(d.columns[i], d.columns[j])/float64(m.Rows) - m.Mean[i]*m.Mean[j]
			row.entries[j] = entry
		}
		if d.shared != nil {
			entry -= Dot(d.shared[i], d.shared[j])
		}
		dst[k] = entry
	}
}

func (m *Moments) mixedOnDemand(sums []Weighted) *Moments {
	d := m.demand
	columns := make([][]float64, len(sums))
	parallel.Each(len(sums), func(i int) { columns[i] = sums[i].Of(d.columns) })
	mixed := OnDemand(columns)
	for i := 0; d.shared != nil && i < len(sums); i++ {
		mixed.demand.shared = append(mixed.demand.shared, sums[i].Of(d.shared))
	}
	return mixed
}

// multiplyOnDemand sets dst to the covariance matrix times v.
func (m *Moments) multiplyOnDemand(dst, v []float64) {
	d := m.demand
	along := Weighted{Indices(len(v)), v}
	series, mean := along.Of(d.columns), Dot(v, m.Mean)
	for i, column := range d.columns {
		dst[i] = Dot(series, column)/float64(m.Rows) - mean*m.Mean[i]
	}
	if d.shared != nil {
		causes := along.Of(d.shared)
		for i, own := range d.shared {
			dst[i] -= Dot(causes, own)
		}
	}
}

// Closest returns for each sum the most columns, among the first so many, that correlate best with it and are
// eligible. The moments must be on demand.
func (m *Moments) Closest(sums []Weighted, columns, most int, eligible func(sum, column int) bool) [][]int {
	d := m.demand
	if d.shared == nil {
		return m.Less(Columns(len(d.columns), 0)).Closest(sums, columns, most, eligible)
	}
	// With what is shared as further rows, of opposite signs on the two sides, products are covariances.
	root := math.Sqrt(float64(m.Rows))
	panels := NewPanels(columns, m.Rows+len(d.shared[0]), func(j int, x []float64) {
		floats.AddConst(-m.Mean[j], x[:copy(x, d.columns[j])])
		floats.ScaleTo(x[m.Rows:], -root, d.shared[j])
		floats.Scale(1/math.Sqrt(max(m.At(j, j), Singular)), x)
	})
	closest := make([][]int, len(sums))
	parallel.EachBlock(len(sums), TargetsAtOnce, func(start, end int) {
		var targets [][]float64
		for _, sum := range sums[start:end] {
			shared := sum.Of(d.shared)
			floats.Scale(root, shared)
			targets = append(targets, append(sum.Of(d.columns), shared...))
		}
		allowed := func(k, column int) bool { return eligible(start+k, column) }
		for k, matches := range panels.Strongest(targets, most, 0, allowed) {
			for _, match := range matches {
				closest[start+k] = append(closest[start+k], match.Column)
			}
		}
	})
	return closest
}
