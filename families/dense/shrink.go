package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// shrinker pulls a correlation matrix toward what it would be if the variables
// were exchangeable: for each pair of slices, one correlation between a
// variable and itself and one between different variables.
type shrinker struct {
	order            []int
	given, variables int
	// weight is negative until it has been chosen.
	weight float64
}

// shrink returns the shrunk form of cov, the covariance of the columns.
func (s *shrinker) shrink(cov []float64, columns [][]float64) []float64 {
	if s.weight < 0 {
		s.weight = s.choose(columns)
	}
	return mix(cov, s.target(cov), s.weight)
}

func mix(cov, target []float64, weight float64) []float64 {
	mixed := floats.ScaleTo(make([]float64, len(cov)), 1-weight, cov)
	num.AddScaled(mixed, weight, target)
	return mixed
}

func (s *shrinker) target(cov []float64) []float64 {
	n, slicesCount := len(s.order), len(s.order)/s.variables
	class := func(i, j int) int {
		a, b := s.order[i], s.order[j]
		k := 2 * (a/s.variables*slicesCount + b/s.variables)
		if a%s.variables == b%s.variables {
			k++
		}
		return k
	}
	deviation := make([]float64, n)
	for i := range n {
		deviation[i] = math.Sqrt(max(cov[i*n+i], 1e-12))
	}
	sums := make([]float64, 2*slicesCount*slicesCount)
	counts := make([]float64, 2*slicesCount*slicesCount)
	for at, c := range cov {
		k := class(at/n, at%n)
		sums[k] += c / (deviation[at/n] * deviation[at%n])
		counts[k]++
	}
	target := make([]float64, len(cov))
	for at := range target {
		k := class(at/n, at%n)
		target[at] = sums[k] / counts[k] * deviation[at/n] * deviation[at%n]
	}
	return target
}

// choose returns the weight with the best Gaussian likelihood on consecutive
// blocks of rows, each predicted from the others.
func (s *shrinker) choose(columns [][]float64) float64 {
	n, rows := len(columns), len(columns[0])
	folds := 5
	if n > 200 {
		folds = 3
	}
	if rows < 2*folds {
		return 0.9
	}
	type fold struct{ train, target, test []float64 }
	parts, total := make([]fold, folds), num.Gram(columns)
	for k := range parts {
		start, end := k*rows/folds, (k+1)*rows/folds
		test := num.Gram(num.Rows(columns, start, end))
		train := floats.SubTo(make([]float64, n*n), total, test)
		floats.Scale(1/float64(rows-end+start), train)
		floats.Scale(1/float64(end-start), test)
		parts[k] = fold{train, s.target(train), test}
	}
	losses := make([]float64, folds)
	v, _ := num.Minimize(func(v float64) float64 {
		parallel.Each(folds, func(k int) {
			factor, _ := num.Cholesky(mix(parts[k].train, parts[k].target, num.Logistic(v, 0, 1)), n)
			losses[k] = 0
			for i := s.given; i < n; i++ {
				w, square := append(factor.Weights(i, i), -1), 0.0
				for j, weight := range w {
					row := parts[k].test[j*n:]
					square += weight * (2*num.Dot(w[:j], row) + weight*row[j])
				}
				losses[k] += 2*math.Log(factor.Diagonal(i)) + square/(factor.Diagonal(i)*factor.Diagonal(i))
			}
		})
		return num.Sum(losses)
	}, -10, 4, 0.15)
	// The folds were fitted on fewer rows, and so wanted more shrinkage.
	return num.Logistic(v+math.Log(1-1/float64(folds)), 0, 1)
}
