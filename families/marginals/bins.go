package marginals

import (
	"math"
	"sort"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// binned is the density behind the histogram and the KDE: constant in each of some
// equal bins, with a Lomax tail on either side. Its Params are {left edge, bin
// width, tail scale, pseudo-count of a bin, the counts}. Each tail holds one
// pseudo-sample, and P(distance > t) in it is (1 + t/scale)^−tailIndex.
type binned struct{}

// tailIndex leaves the tails a finite variance, so that simulated means settle.
const tailIndex = 3

type bins struct {
	left, right, width, tailScale float64
	// below[k] is the probability to the left of bin k, and below[0] that of
	// each tail.
	below []float64
	logs  []float64
}

func newBins(p sdk.Params) (*bins, bool) {
	if len(p) < 5 || !(p[1] > 0 && p[2] > 0 && p[3] > 0) {
		return nil, false
	}
	counts := p[4:]
	b := &bins{
		left: p[0], right: p[0] + p[1]*float64(len(counts)), width: p[1], tailScale: p[2],
		below: make([]float64, len(counts)+1),
	}
	b.below[0] = 1
	for k, count := range counts {
		if count < 0 {
			return nil, false
		}
		b.below[k+1] = b.below[k] + count + p[3]
	}
	total := b.below[len(counts)] + 1
	for k := range b.below {
		b.below[k] /= total
	}
	return b, true
}

// count returns the Params of a histogram with at most the given number of
// bins. Rounded data get bins of a whole number of steps, centred on the values.
func count(x []float64, most int, pseudo float64) sdk.Params {
	low, high := x[0], x[0]
	for _, v := range x {
		if v < low {
			low = v
		} else if v > high {
			high = v
		}
	}
	step := num.Resolution(x)
	width := (high - low + step) / float64(most)
	if width < 4*step {
		width = step * math.Ceil(width/step-1e-9)
	}
	n := min(most, int(math.Ceil((high-low+step)/width-1e-9)))
	left := (low + high - width*float64(n)) / 2
	p := append(make(sdk.Params, 0, 4+n), left, width, 2*tailIndex*width, pseudo)[:4+n]
	counts, inverse := p[4:], 1/width
	for _, v := range x {
		counts[min(int((v-left)*inverse), n-1)]++
	}
	return p
}

// logTail is the log probability of lying further out than x.
func (b *bins) logTail(x float64) (logU, distance float64) {
	distance = max(b.left-x, x-b.right)
	return math.Log(b.below[0]) - tailIndex*math.Log1p(distance/b.tailScale), distance
}

func (b *bins) locate(x float64) (bin int, within float64) {
	at := (x - b.left) / b.width
	bin = min(int(at), len(b.below)-2)
	return bin, at - float64(bin)
}

func (b *bins) logDensity(x float64) float64 {
	if !(x >= b.left && x <= b.right) {
		logU, distance := b.logTail(x)
		return logU + math.Log(tailIndex/(b.tailScale+distance))
	}
	if b.logs == nil {
		b.logs = make([]float64, len(b.below))
	}
	k, _ := b.locate(x)
	if b.logs[k] == 0 {
		b.logs[k] = math.Log((b.below[k+1] - b.below[k]) / b.width)
	}
	return b.logs[k]
}

func (b *bins) score(x float64) float64 {
	if !(x >= b.left && x <= b.right) {
		logU, _ := b.logTail(x)
		return math.Copysign(num.LogQuantile(logU), x-b.left)
	}
	k, within := b.locate(x)
	return num.Quantile(b.below[k] + within*(b.below[k+1]-b.below[k]))
}

func (b *bins) value(z float64) float64 {
	u := num.Phi(z)
	k := sort.SearchFloat64s(b.below, u) - 1
	if k >= 0 && k < len(b.below)-1 {
		return b.left + b.width*(float64(k)+(u-b.below[k])/(b.below[k+1]-b.below[k]))
	}
	distance := b.tailScale * math.Expm1((math.Log(b.below[0])-num.LogPhi(-math.Abs(z)))/tailIndex)
	if k < 0 {
		return b.left - distance
	}
	return b.right + distance
}

// LogDensity implements sdk.Marginal.
func (binned) LogDensity(p sdk.Params, x, out []float64) error {
	return apply(newBins, (*bins).logDensity, p, x, out)
}

// Normalize implements sdk.Marginal.
func (binned) Normalize(p sdk.Params, x, z []float64) error {
	return apply(newBins, (*bins).score, p, x, z)
}

// Invert implements sdk.MarginalInverter.
func (binned) Invert(p sdk.Params, z, x []float64) error {
	return apply(newBins, (*bins).value, p, z, x)
}
