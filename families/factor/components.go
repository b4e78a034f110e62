package factor

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// components describe a scatter matrix: that of y/units is I + Σₖ bₖbₖᵀ, for
// orthogonal loadings bₖ.
type components struct {
	units    []float64
	loadings [][]float64
	// optimism is the deviation of the training rows over that of new rows: along each
	// factor, and lastly in all other directions.
	optimism []float64
}

// decompose keeps the leading eigenvectors of y's robust scatter, and shrinks their
// eigenvalues. Each variable is first measured in what the others leave unexplained
// of it, so that a tight pair stands out as a factor, and a hedge keeps its worth.
func decompose(y [][]float64, nu float64, most int) (*components, error) {
	d, n := len(y), len(y[0])
	units, roots := weigh(y, nu)
	weighted := num.Columns(d, n)
	for j, column := range weighted {
		floats.MulTo(column, y[j], roots)
		floats.Scale(1/(units[j]*math.Sqrt(float64(n))), column)
	}
	values, vectors, err := principal(weighted, most)
	if err != nil {
		return nil, err
	}
	shrunk := shrink(values, d, n)
	total := num.Sum(values)
	leading := min(len(vectors), d-1)
	noise := (total - num.Sum(shrunk[:leading])) / float64(d-leading)
	if len(vectors) == d { // the factors can take most of the noise too, and move it
		noise /= 3
	}
	// Even a weak market must hold most of the variance along it, for its skew to count.
	noise = min(max(noise, num.Singular*total), shrunk[0]/4)

	c := &components{units: floats.ScaleTo(units, math.Sqrt(noise), units)}
	const negligible = 0.05
	for k, vector := range vectors {
		if excess := shrunk[k]/noise - 1; excess > negligible {
			floats.Scale(math.Copysign(math.Sqrt(excess), num.Sum(vector)), vector)
			c.loadings = append(c.loadings, vector)
			c.optimism = append(c.optimism, math.Sqrt(values[k]/shrunk[k]))
			total -= values[k]
		}
	}
	others := float64(max(d-len(c.loadings), 1))
	c.optimism = append(c.optimism, math.Sqrt(max(total/others/noise, 0.01)))
	return c, nil
}

// weigh returns each variable's deviation given the others, and the root of each
// row's weight under t errors. Both are pilots, from a ridge estimate.
func weigh(y [][]float64, nu float64) (units, roots []float64) {
	d, n := len(y), len(y[0])
	// A ridge blurs the tight pairs, so there is none until the rows run short.
	crowding := min(max(float64(d)/float64(n)-0.5, 0), 1)
	ridge := crowding*crowding + 1e-6
	if n < d {
		units, roots = pilotByRows(y, ridge)
	} else {
		units, roots = pilot(y, ridge)
	}
	typical := num.Median(roots)/float64(d) + num.Singular
	for i, distance := range roots {
		roots[i] = math.Sqrt((nu + float64(d)) / (nu + distance/typical))
	}
	return units, roots
}

// pilot returns each variable's deviation given the others, and each row's squared distance, under
// the scatter of y with its diagonal raised by a share of itself.
func pilot(y [][]float64, ridge float64) (units, distances []float64) {
	d, n := len(y), len(y[0])
	scatter := num.Gram(y)
	floats.Scale(1/float64(n), scatter)
	for j := range d {
		scatter[j*d+j] *= 1 + ridge
	}
	factor, _ := num.Cholesky(scatter, d)
	units = precisions(factor)
	for j, precision := range units {
		units[j] = 1 / math.Sqrt(precision)
	}
	return units, mvt.Distances(y, factor)
}

// pilotByRows is pilot through Woodbury's identity, whose matrix has a side for each row, not each variable.
func pilotByRows(y [][]float64, ridge float64) (units, distances []float64) {
	n := len(y[0])
	scaled, added := num.Clone(y), make([]float64, len(y))
	for j, column := range scaled {
		added[j] = ridge*num.Dot(column, column)/float64(n) + num.Singular
		floats.Scale(1/math.Sqrt(float64(n)*added[j]), column)
	}
	rows := transposed(scaled)
	inner := num.Gram(rows)
	for i := range n {
		inner[i*n+i]++
	}
	factor, _ := num.Cholesky(inner, n)
	units, distances = mvt.Distances(rows, factor), precisions(factor)
	for j, leverage := range units {
		units[j] = math.Sqrt(added[j] / (1 - leverage))
	}
	for i, precision := range distances {
		distances[i] = float64(n) * (1 - precision)
	}
	return units, distances
}

// precisions returns the diagonal of the inverse of a factored matrix.
func precisions(factor num.Factor) []float64 {
	diagonal := make([]float64, factor.N)
	parallel.Each(factor.N, func(j int) { // the squares of column j of L⁻¹ sum to it
		column := make([]float64, factor.N-j)
		column[0] = 1 / factor.Diagonal(j)
		for i := 1; i < len(column); i++ {
			column[i] = -num.Dot(factor.Row(j + i)[j:], column) / factor.Diagonal(j+i)
		}
		diagonal[j] = num.Dot(column, column)
	})
	return diagonal
}

// principal returns the positive eigenvalues of the columns' Gram matrix, descending,
// and the vectors of at most the first few.
func principal(columns [][]float64, few int) (values []float64, vectors [][]float64, err error) {
	d, n := len(columns), len(columns[0])
	side := columns
	if n < d { // the rows' Gram matrix is smaller, and has the same eigenvalues
		side = transposed(columns)
	}
	// All vectors would take several times as long as all values. Asked for more than are kept, those kept converge.
	gram := num.Gram(side)
	_, leading := num.Leading(gram, len(side), 4*few)
	var eigen mat.EigenSym
	if leading == nil || !eigen.Factorize(mat.NewSymDense(len(side), gram), false) {
		return nil, nil, errors.New("the factors cannot be found, as the normal scores are not finite")
	}
	values = eigen.Values(nil)
	slices.Reverse(values)
	for k := range values {
		values[k] = max(values[k], num.Singular*values[0])
	}
	for k, vector := range leading[:min(few, len(leading))] {
		if n < d {
			weights := vector
			vector = make([]float64, d)
			for j, column := range columns {
				vector[j] = num.Dot(column, weights) / math.Sqrt(values[k])
			}
		}
		vectors = append(vectors, vector)
	}
	return values, vectors, nil
}

func transposed(columns [][]float64) [][]float64 {
	rows := num.Columns(len(columns[0]), len(columns))
	for j, column := range columns {
		for i, value := range column {
			rows[i][j] = value
		}
	}
	return rows
}

// shrink estimates the variance of new rows along each eigenvector of d variables over
// n rows, by Ledoit and Wolf's quadratic-inverse shrinkage. With c = d/n, and θ the
// smoothed mean of λᵢ/(λᵢ − λⱼ) over j, λᵢ becomes λᵢ/|1 − c + c·θ|². The sum is kept.
func shrink(values []float64, d, n int) []float64 {
	c := float64(d) / float64(n)
	width := math.Pow(min(c*c, 1/(c*c))/float64(d), 0.35)
	shrunk := make([]float64, len(values))
	inverses := 0.0
	for i, own := range values {
		var theta complex128
		for _, other := range values {
			theta += 1 / complex(1-other/own, width)
		}
		stretch := complex(1-min(c, 1), 0) + theta/complex(float64(n), 0)
		shrunk[i] = own / (real(stretch)*real(stretch) + imag(stretch)*imag(stretch))
		inverses += 1 / own
	}
	total := num.Sum(shrunk)
	if d > n { // each direction that the rows miss has 1/((c − 1)·mean(1/λ))
		total += float64(n*n) / inverses
	}
	return floats.ScaleTo(shrunk, num.Sum(values)/total, shrunk)
}
