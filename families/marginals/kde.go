package marginals

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// kdeFamily is a Gaussian kernel estimate with Silverman's bandwidth,
// h = 0.9·min(σ, IQR/1.34)·n^(−1/5), tabulated in steps of about h/4 and
// reflected at the ends of the data. Heavy tails continue it.
type kdeFamily struct{ binned }

// Info implements sdk.Family.
func (kdeFamily) Info() sdk.Info {
	return sdk.Info{
		Kind: sdk.KindMarginal, Name: "kde", Version: "1", Summary: "Gaussian kernel estimate with heavy tails",
		Options: []sdk.Option{{Name: "adjust", Doc: "factor on Silverman's bandwidth", Default: 1.0, Min: 0.01, Max: 100}},
	}
}

// Fit implements sdk.Marginal.
func (kdeFamily) Fit(o sdk.Options, x []float64) (sdk.Params, error) {
	const mostBins = 4096
	s := newSorted(x)
	defer s.release()
	spread := min(stat.StdDev(x, nil), s.spread())
	h := max(o.Float("adjust")*0.9*spread*math.Pow(float64(len(x)), -0.2), num.Resolution(x)/2)
	span := s.x[len(x)-1] - s.x[0]
	p := count(x, int(min(math.Ceil(4*span/h), mostBins)), 0)
	counts := p[4:]
	n := len(counts)

	reach := min(int(4*h/p[1]), n)
	kernel := make([]float64, 2*reach+1)
	for k := range kernel {
		kernel[k] = math.Exp(num.LogNormal(float64(k-reach) * p[1] / h))
	}
	floats.Scale(1/num.Sum(kernel), kernel)
	smooth := make([]float64, n)
	for bin, c := range counts {
		for k, weight := range kernel {
			to := bin + k - reach
			smooth[min(max(to, -1-to), 2*n-1-to)] += c * weight
		}
	}
	copy(counts, smooth)
	// Four pseudo-samples cover the stretches that the kernel does not reach.
	p[2], p[3] = max(span/8, h), 4/float64(n)
	return p, nil
}
