package combination

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestBothKernelsMultiply(t *testing.T) {
	const rows, inner = 6, 13
	random := num.Random(1, 0)
	a, b := make([]float32, rows*inner), make([]float32, inner*width)
	for _, x := range [][]float32{a, b} {
		for i := range x {
			x[i] = float32(random.NormFloat64())
		}
	}
	best := pair
	defer func() { pair = best }()
	for _, pair = range append([]func(out, a []float32, across, along int, b []float32){plainPair}, best) {
		for _, strides := range [][2]int{{inner, 1}, {1, rows}} {
			out := make([]float32, rows*width)
			multiply(out, a, strides[0], strides[1], b)
			for at, got := range out {
				want := 0.0
				for k := range inner {
					want += float64(a[at/width*strides[0]+k*strides[1]]) * float64(b[k*width+at%width])
				}
				check.Near(t, "product", float64(got), want, 1e-5)
			}
		}
	}
}

// y = |x| + e·(1 + x)/4, with x uniform between −0.5 and 1.5 and e standard normal.
func TestTheNetworkLearnsQuantiles(t *testing.T) {
	random := num.Random(1, 0)
	examples := make([]example, 20000)
	for i := range examples {
		x := 2*random.Float64() - 0.5
		examples[i] = example{inputs{1, float32(x)}, math.Abs(x) + random.NormFloat64()*(1+x)/4}
	}
	n := newNetwork(2, random)
	n.train(examples, 800, 0.014, random)
	for _, x := range []float64{-0.3, 0.3, 1.2} {
		a := n.newActivity(2)
		copy(a[0], inputs{1, float32(x)})
		n.forward(a)
		q, _ := read(a.outputs(0))
		for k, z := range scores {
			check.Near(t, "quantile", q[k], math.Abs(x)+z*(1+x)/4, 0.08)
		}
	}
}

func TestSquashIsUndone(t *testing.T) {
	for _, x := range []float64{-300, -1, 0, 1e-3, 7} {
		check.Near(t, "x", unsquash(squash(x)), x, 1e-9)
	}
}
