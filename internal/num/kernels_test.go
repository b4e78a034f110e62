package num

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
)

func TestVectorKernelsEqualTheirDefinitions(t *testing.T) {
	const rows = 3
	for _, kernel := range available {
		for n := range 41 {
			a, b, weights := normals(1, rows*n, 1)[0], normals(1, n, 2)[0], normals(1, rows, 3)[0]
			dots, outer, scaled := make([]float64, rows), slices.Clone(a), slices.Clone(a)
			kernel.dots(dots, a, b)
			kernel.addOuter(outer, weights, b)
			for i, weight := range weights {
				kernel.addScaled(scaled[i*n:][:n], weight, b)
				want := 0.0
				for k := range n {
					want += a[i*n+k] * b[k]
					check.Near(t, "addOuter", outer[i*n+k], a[i*n+k]+weight*b[k], 1e-14)
					check.Near(t, "addScaled", scaled[i*n+k], a[i*n+k]+weight*b[k], 1e-14)
				}
				check.Near(t, "dot", kernel.dot(a[i*n:][:n], b), want, 1e-13)
				check.Near(t, "dots", dots[i], want, 1e-13)
			}
		}
	}
}

func TestEveryKernelMultiplies(t *testing.T) {
	const rows, inner = 6, 13
	random := Random(1, 0)
	a, b := make([]float32, rows*inner), make([]float32, inner*Width)
	for _, x := range [][]float32{a, b} {
		for i := range x {
			x[i] = float32(random.NormFloat64())
		}
	}
	defer func(best kernels) { fastest = best }(fastest)
	for _, fastest = range available {
		for _, strides := range [][2]int{{inner, 1}, {1, rows}} {
			out := make([]float32, rows*Width)
			Multiply(out, a, strides[0], strides[1], b)
			for at, got := range out {
				want := 0.0
				for k := range inner {
					want += float64(a[at/Width*strides[0]+k*strides[1]]) * float64(b[k*Width+at%Width])
				}
				check.Near(t, "product", float64(got), want, 1e-5)
			}
		}
	}
}

func TestStudentScoreEqualsTheTables(t *testing.T) {
	for _, nu := range []float64{3, 24, 31.5, 120, 2000} {
		for z := -12.0; z < 12; z += 0.173 {
			check.Near(t, "score", StudentScore(NewStudent(nu).Value(z), nu), z, 1e-6*math.Max(1, z*z))
		}
	}
}
