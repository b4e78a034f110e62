package num

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Leading returns the largest few eigenvalues of a symmetric row-major matrix with n columns, descending, and their
// vectors. It is Lanczos's method, which is exact for a small matrix and takes O(n²) steps for a large one.
func Leading(a []float64, n, few int) (values []float64, vectors [][]float64) {
	return lanczos(func(dst, v []float64) { Dots(dst, a, v) }, n, few)
}

// lanczos is Leading for the matrix by which multiply multiplies.
func lanczos(multiply func(dst, v []float64), n, few int) (values []float64, vectors [][]float64) {
	steps := min(n, 2*few+16, few+32)
	basis, images := Columns(steps, n), Columns(steps, n)
	for k, v := range basis {
		if k > 0 {
			copy(v, images[k-1])
		}
		// Where the vectors so far span an invariant space, any other direction goes on.
		for try := 0; !orthonormalize(v, basis[:k]); try++ {
			random := Random(uint64(try), k)
			for i := range v {
				v[i] = random.NormFloat64()
			}
		}
		multiply(images[k], v)
	}
	var eigen mat.EigenSym
	projected := Cross(nil, basis, images)
	if !Finite(projected) || !eigen.Factorize(mat.NewSymDense(steps, projected), true) {
		return nil, nil
	}
	for k := steps - 1; k >= max(steps-few, 0); k-- {
		vector := make([]float64, n)
		for i, v := range basis {
			AddScaled(vector, eigen.RawQ().At(i, k), v)
		}
		values, vectors = append(values, eigen.RawValues()[k]), append(vectors, vector)
	}
	return values, vectors
}

// orthonormalize makes v a unit vector at right angles to the basis, unless next to nothing is left of it.
func orthonormalize(v []float64, basis [][]float64) bool {
	before := Dot(v, v)
	for range 2 { // the second pass takes out the rounding of the first
		for _, u := range basis {
			AddScaled(v, -Dot(u, v), u)
		}
	}
	left := Dot(v, v)
	floats.Scale(1/math.Sqrt(left), v)
	return left > Singular*before
}
