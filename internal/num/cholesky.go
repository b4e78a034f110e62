package num

import "math"

// Singular is the share of a column's variance below which what its
// predecessors leave unexplained counts as nothing.
const Singular = 1e-10

// Factor is a lower triangular Cholesky factor, row-major with N columns.
type Factor struct {
	N int
	L []float64
}

// Cholesky overwrites the lower triangle of the symmetric matrix a with its
// factor. A column that its predecessors determine keeps the share Singular of
// its variance, and makes full false.
func Cholesky(a []float64, n int) (f Factor, full bool) {
	f, full = Factor{n, a}, true
	for j := range n {
		pivot := a[j*n : j*n+j]
		floor := max(Singular*a[j*n+j], 1e-300)
		rest := a[j*n+j] - Dot(pivot, pivot)
		if !(rest > floor) {
			rest, full = floor, false
		}
		a[j*n+j] = math.Sqrt(rest)
		i, inverse := j+1, 1/a[j*n+j]
		for ; i+4 <= n && j < 48; i += 4 { // short products overlap when four go at once
			r0 := a[i*n:][:j+1]
			r1 := a[(i+1)*n:][:j+1]
			r2 := a[(i+2)*n:][:j+1]
			r3 := a[(i+3)*n:][:j+1]
			s0 := r0[j]
			s1 := r1[j]
			s2 := r2[j]
			s3 := r3[j]
			for k, v := range pivot {
				s0 = s0 - v*r0[k]
				s1 = s1 - v*r1[k]
				s2 = s2 - v*r2[k]
				s3 = s3 - v*r3[k]
			}
			r0[j] = s0 * inverse
			r1[j] = s1 * inverse
			r2[j] = s2 * inverse
			r3[j] = s3 * inverse
		}
		for ; i < n; i++ {
			a[i*n+j] = (a[i*n+j] - Dot(pivot, a[i*n:])) * inverse
		}
	}
	return f, full
}

// Row returns row i up to, but without, the diagonal.
func (f Factor) Row(i int) []float64 { return f.L[i*f.N : i*f.N+i] }

// Diagonal returns L[i][i].
func (f Factor) Diagonal(i int) float64 { return f.L[i*f.N+i] }

// Forward overwrites b with L⁻¹b, using the first len(b) rows.
func (f Factor) Forward(b []float64) {
	for i := range b {
		b[i] = (b[i] - Dot(f.Row(i), b)) / f.Diagonal(i)
	}
}

// Backward overwrites b with L⁻ᵀb, using the first len(b) rows.
func (f Factor) Backward(b []float64) {
	for i := len(b) - 1; i >= 0; i-- {
		b[i] /= f.Diagonal(i)
		AddScaled(b[:i], -b[i], f.Row(i))
	}
}

// Weights returns the coefficients of column i regressed on the first k.
func (f Factor) Weights(i, k int) []float64 {
	w := append([]float64(nil), f.Row(i)[:k]...)
	f.Backward(w)
	return w
}

// Submatrix appends to dst the rows and columns of the n-column matrix a that
// index lists.
func Submatrix(dst, a []float64, n int, index []int) []float64 {
	for _, i := range index {
		for _, j := range index {
			dst = append(dst, a[i*n+j])
		}
	}
	return dst
}

// Correlate scales the covariance matrix a to a unit diagonal, in place.
func Correlate(a []float64, n int) {
	scale := make([]float64, n)
	for i := range scale {
		scale[i] = 1 / math.Sqrt(max(a[i*n+i], 1e-300))
	}
	for i := range n {
		for j := range n {
			a[i*n+j] *= scale[i] * scale[j]
		}
		a[i*n+i] = 1
	}
}

// Indices returns 0, 1, …, n−1.
func Indices(n int) []int {
	index := make([]int, n)
	for i := range index {
		index[i] = i
	}
	return index
}
