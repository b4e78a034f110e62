package spectrum

import (
	"math"
	"math/cmplx"
	"sync"

	"github.com/dcbn/dcbn/internal/num"

	"gonum.org/v1/gonum/floats"
)

// smoother applies the circular window W(j) ∝ exp(−j²/2r²) to the periodogram.
// It first adds the periodogram up in bins of about 0.6·r, which samples the
// smoothed spectrum at H ≈ 4·df frequencies.
type smoother struct {
	*sample
	r float64
	// df is the window's degrees of freedom over the whole circle, T·W(0), and
	// effective the number of equal ordinates that it is worth.
	df, effective float64
	// counts holds the weight of the coefficients in each bin.
	counts []float64
	taps   []window
	// pairs holds the bins' sums and the smoothed spectrum of each pair, on demand.
	pairs []func() (raw, smooth []complex128)
}

// window is the weights of the bins from first on, for one frequency.
type window struct {
	first   int
	weights []float64
}

func newSmoother(s *sample, r float64) *smoother { return newFineSmoother(s, r, 0) }

// newFineSmoother has at least so many bins.
func newFineSmoother(s *sample, r float64, least int) *smoother {
	sm, edges := binned(s, r, least)
	bins := len(sm.counts)
	sm.taps = sm.windows(bins)
	// Wrap one window round the circle, to count what a wide one overlaps.
	middle, circle := sm.taps[bins/2], make([]float64, 2*bins)
	for k, w := range middle.weights {
		circle[k%len(circle)] += w / num.Sum(middle.weights)
	}
	sm.df = floats.Max(circle) * float64(len(circle))
	sm.effective = num.Sum(sm.counts) / float64(bins) / num.Dot(circle, circle)
	for i := range s.coefficients {
		for j := range i + 1 {
			sm.pairs = append(sm.pairs, sync.OnceValues(func() (raw, smooth []complex128) {
				raw = s.addUp(i, j, edges)
				return raw, apply(sm.taps, raw)
			}))
		}
	}
	return sm
}

// binned returns a smoother that has nothing but its bins, at least so many, and their edges.
func binned(s *sample, r float64, least int) (*smoother, []int) {
	edges := s.edges(binCount(max(float64(s.rows)/2/(0.7*r), float64(least))))
	return &smoother{sample: s, r: r, counts: s.counts(edges)}, edges
}

// centre is the frequency of sample h of n.
func centre(h, n int) float64 { return (float64(h) + 0.5) / float64(2*n) }

// fold maps a bin of the whole circle to its own or its mirror image.
func fold(b, bins int) (bin int, mirrored bool) {
	if b >= 0 && b < bins {
		return b, false
	}
	b = (b%(2*bins) + 2*bins) % (2 * bins)
	if b >= bins {
		return 2*bins - 1 - b, true
	}
	return b, false
}

// windows returns the weights for n evenly spaced frequencies.
func (sm *smoother) windows(n int) []window {
	bins := len(sm.counts)
	width := sm.r / float64(sm.rows) * float64(2*bins)
	width = math.Sqrt(width*width - 1.0/12) // the bins smooth a little by themselves
	reach := int(4*width) + 1
	taps := make([]window, n)
	for h := range taps {
		at := centre(h, n)*float64(2*bins) - 0.5
		w := window{int(math.Round(at)) - reach, make([]float64, 2*reach+1)}
		total := 0.0
		for k := range w.weights {
			offset := (float64(w.first+k) - at) / width
			bin, _ := fold(w.first+k, bins)
			w.weights[k] = math.Exp(-offset * offset / 2)
			total += w.weights[k] * sm.counts[bin]
		}
		floats.Scale(1/total, w.weights)
		taps[h] = w
	}
	return taps
}

func apply(taps []window, raw []complex128) []complex128 {
	smooth := make([]complex128, len(taps))
	for h, w := range taps {
		var sum complex128
		if w.first >= 0 && w.first+len(w.weights) <= len(raw) {
			for k, c := range raw[w.first:][:len(w.weights)] {
				sum += scale(c, w.weights[k])
			}
		} else {
			for k, weight := range w.weights {
				bin, mirrored := fold(w.first+k, len(raw))
				if c := raw[bin]; mirrored {
					sum += scale(cmplx.Conj(c), weight)
				} else {
					sum += scale(c, weight)
				}
			}
		}
		smooth[h] = sum
	}
	return smooth
}

// matrix gives the lower triangle of a Hermitian matrix at many frequencies:
// entry (i, j), for i ≥ j.
type matrix func(i, j int) []complex128

func (sm *smoother) raw(i, j int) []complex128 {
	raw, _ := sm.pairs[pairAt(i, j)]()
	return raw
}

func (sm *smoother) smooth(i, j int) []complex128 {
	_, smooth := sm.pairs[pairAt(i, j)]()
	return smooth
}

// at returns the smoothed spectrum at n evenly spaced frequencies.
func (sm *smoother) at(n int) matrix {
	taps := sm.windows(n)
	return func(i, j int) []complex128 { return apply(taps, sm.raw(i, j)) }
}

// rows returns the matrix at its frequencies from start up to end.
func (f matrix) rows(start, end int) matrix {
	return func(i, j int) []complex128 { return f(i, j)[start:end] }
}
