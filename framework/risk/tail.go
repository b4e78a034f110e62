package risk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
)

func tailCount(n int, level float64) int { return max(int(math.Round(float64(n)*(1-level))), 1) }

// tail holds the worst of n losses, ascending.
type tail struct {
	worst []float64
	n     int
}

// newTail keeps enough of the losses for the level and any above it. It sorts only those
// beyond a threshold that a sample suggests, unless they turn out too few.
func newTail(losses []float64, level float64) tail {
	const probes = 64
	t := tail{n: len(losses)}
	sample := num.Sample(losses, probes)
	threshold := sample[max(len(sample)-6-2*tailCount(probes, level), 0)]
	for _, loss := range losses {
		if loss >= threshold {
			t.worst = append(t.worst, loss)
		}
	}
	if len(t.worst) <= tailCount(t.n, level) {
		t.worst = slices.Clone(losses)
	}
	slices.Sort(t.worst)
	return t
}

// at returns the VaR and the ES.
func (t tail) at(level float64) (valueAtRisk, shortfall float64) {
	first := len(t.worst) - tailCount(t.n, level)
	return (t.worst[max(first-1, 0)] + t.worst[first]) / 2, stat.Mean(t.worst[first:], nil)
}
