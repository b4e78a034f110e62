package num_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// The matrix I + Σ sₖ·vₖvₖᵀ, for orthonormal cosines vₖ, has the eigenvalues 1 + sₖ and otherwise 1.
func TestLeadingFindsKnownEigenvalues(t *testing.T) {
	for _, n := range []int{4, 300} {
		spikes, a := []float64{9, 4, 0.5}, make([]float64, n*n)
		cosines := num.Columns(len(spikes), n)
		for k, v := range cosines {
			for i := range v {
				v[i] = math.Sqrt(2/float64(n)) * math.Cos(math.Pi*float64(k+1)*(float64(i)+0.5)/float64(n))
			}
			for i := range n {
				floats.AddScaled(a[i*n:][:n], spikes[k]*v[i], v)
			}
		}
		for i := range n {
			a[i*n+i]++
		}
		values, vectors := num.Leading(a, n, 4)
		check.Near(t, "the fourth", values[3], 1, 1e-9)
		for k, spike := range spikes {
			check.Near(t, "eigenvalue", values[k], 1+spike, 1e-9)
			check.Near(t, "alignment", math.Abs(floats.Dot(vectors[k], cosines[k])), 1, 1e-9)
		}
	}
}
