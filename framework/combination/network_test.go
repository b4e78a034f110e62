package combination

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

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
