package curve

import (
	"cmp"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Stepwise is a least-squares regression, from moments, that grows by columns.
type Stepwise struct {
	moments *num.Moments
	target  int
	// Columns are the regressors so far.
	Columns []int
	// factor holds the rows of their Cholesky factor, and along the target's.
	factor [][]float64
	along  []float64
}

// NewStepwise regresses the last column on the given ones.
func NewStepwise(m *num.Moments, given []int) *Stepwise {
	s := &Stepwise{moments: m, target: len(m.Mean) - 1}
	s.Add(given)
	return s
}

// Add takes the columns that those before them do not all but determine.
func (s *Stepwise) Add(columns []int) {
	for _, column := range columns {
		cov := s.moments.Row(column)
		row := make([]float64, len(s.Columns)+1)
		for k, other := range s.Columns {
			row[k] = (cov[other] - num.Dot(s.factor[k][:k], row)) / s.factor[k][k]
		}
		rest := cov[column] - num.Dot(row, row)
		if !(rest > 1e-6*cov[column] && rest > 1e-12) {
			continue
		}
		row[len(s.Columns)] = math.Sqrt(rest)
		s.along = append(s.along, (cov[s.target]-num.Dot(s.along, row))/math.Sqrt(rest))
		s.factor = append(s.factor, row)
		s.Columns = append(s.Columns, column)
	}
}

// Unexplained returns 1 − R².
func (s *Stepwise) Unexplained() float64 {
	variance := max(s.moments.Row(s.target)[s.target], 1e-300)
	return max(1-num.Dot(s.along, s.along)/variance, num.Singular)
}

// Select tries the groups of columns, the best alone first, and keeps each that gains
// price nats for each of its columns. It returns which it kept.
func (s *Stepwise) Select(groups [][]int, price float64) []bool {
	kept, alone := make([]bool, len(groups)), make([]float64, len(groups))
	for k, group := range groups {
		before := len(s.Columns)
		alone[k] = s.try(group, price)
		s.truncate(before)
	}
	order := num.Indices(len(groups))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(alone[b], alone[a]) })
	for _, k := range order {
		before := len(s.Columns)
		if kept[k] = s.try(groups[k], price) > 0; !kept[k] {
			s.truncate(before)
		}
	}
	return kept
}

// try adds a group, and returns its gain less its price.
func (s *Stepwise) try(group []int, price float64) float64 {
	before, count := s.Unexplained(), len(s.Columns)
	s.Add(group)
	if 4*len(s.Columns) > s.moments.Rows {
		return math.Inf(-1)
	}
	return float64(s.moments.Rows)/2*math.Log(before/s.Unexplained()) - price*float64(len(s.Columns)-count)
}

func (s *Stepwise) truncate(count int) {
	s.Columns = s.Columns[:count]
	s.factor = s.factor[:count]
	s.along = s.along[:count]
}
