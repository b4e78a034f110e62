package spectrum

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// A delay of h rows turns the phase of a cross-spectrum, and a window that averages
// over the turning keeps only the share exp(−2(πhr/T)²) of it. So delays are found
// first, and taken out while the spectrum is smoothed.

// echo is a lag at which series i follows series j ≤ i beyond doubt, and the nats that it is worth.
type echo struct {
	lag  int
	nats float64
}

// findEchoes returns those of each pair, from the transform of its fine bins.
func (s *sample) findEchoes() [][]echo {
	m, bins, rows := len(s.coefficients), s.fineBins, float64(s.rows)
	reach := min(bins, s.longest) / 4
	// By chance, a square passes this at some lag of some pair in under 1% of data sets.
	threshold := 2 * math.Log(100*float64((2*reach+1)*len(s.fine)))
	shapes, variances := s.shapes()
	turns := make([]complex128, 2*reach+1) // the bins' centres lie half a bin up
	for k := range turns {
		turns[k] = cmplx.Rect(2/rows, math.Pi*float64(k-reach)/float64(2*bins))
	}
	echoes := make([][]echo, len(s.fine))
	parallel.Each(m, func(i int) {
		fft, circle := fourier.NewCmplxFFT(2*bins), make([]complex128, 2*bins)
		for j := range i + 1 {
			clear(circle)
			copy(circle, s.fine[pairAt(i, j)])
			fft.Sequence(circle, circle)
			bartlett := max(num.Dot(shapes[i], shapes[j]), 1) // what autocorrelation adds to the variance
			kappa := s.dispersion(i, j)
			for k, turn := range turns {
				lag := k - reach
				covariance := real(turn * circle[(lag+2*bins)%(2*bins)])
				square := min(covariance*covariance/(variances[i]*variances[j]), 0.999)
				if rows*square > threshold*bartlett*max(kappa.instant, kappa.lagged) && (i != j || lag > 0) {
					found := &echoes[pairAt(i, j)]
					*found = append(*found, echo{lag, -rows / 2 * math.Log1p(-square) / bartlett})
				}
			}
		}
	})
	return echoes
}

// shapes returns each series' variance, and its spectrum in the fine bins, scaled so
// that the dot product of two is the mean product of the spectra over that of the variances.
func (s *sample) shapes() (shapes [][]float64, variances []float64) {
	counts := s.counts(s.edges(s.fineBins))
	shapes = num.Columns(len(s.coefficients), s.fineBins)
	for j, shape := range shapes {
		variance := 0.0
		for _, power := range s.fine[pairAt(j, j)] {
			variance += 2 * real(power) / float64(s.rows)
		}
		for b, power := range s.fine[pairAt(j, j)] {
			if counts[b] > 0 {
				shape[b] = real(power) / variance / math.Sqrt(counts[b]*float64(s.rows)/2)
			}
		}
		variances = append(variances, variance)
	}
	return shapes, variances
}

// lost returns the nats of the echoes that a window misses, if it is centred on a delay.
// width is its r/T.
func lost(echoes []echo, delay int, width float64) (nats float64) {
	for _, e := range echoes {
		turns := math.Pi * float64(e.lag-delay) * width
		missed := -math.Expm1(-2 * turns * turns)
		nats += e.nats * missed * missed
	}
	return nats
}

// hidden returns the most that a narrower window could gain from the echoes of all pairs, and of any one.
func (sm *smoother) hidden() (all, most float64) {
	for _, echoes := range sm.echoes {
		nats := lost(echoes, 0, sm.width())
		all += nats
		most = max(most, nats)
	}
	return all, most
}

func (sm *smoother) width() float64 { return sm.r / float64(sm.rows) }

// delay returns the lag on which to centre a window for a pair: none, that of its
// strongest echo or their mean, whichever loses least. weight is the worth of the echoes.
func (s *sample) delay(i, j int, width float64) (lag int, weight float64) {
	echoes := s.echoes[pairAt(i, j)]
	if i == j || len(echoes) == 0 {
		return 0, 0
	}
	strongest, moment := echoes[0], 0.0
	for _, e := range echoes {
		weight += e.nats
		moment += e.nats * float64(e.lag)
		if e.nats > strongest.nats {
			strongest = e
		}
	}
	for _, other := range []int{int(math.Round(moment / weight)), strongest.lag} {
		if lost(echoes, other, width) < lost(echoes, lag, width) {
			lag = other
		}
	}
	return lag, weight
}

// align moves each series in time, so that the pairs' delays are least in the sense of
// weighted squares. No coherence depends on that. Around loops delays need not add up,
// so it is done only if a typical window then misses clearly less.
func (s *sample) align() {
	const width = 0.04 // reaches about four lags
	m := len(s.coefficients)
	laplacian, exact := make([]float64, m*m), make([]float64, m)
	for i := range m {
		laplacian[i*m+i] += 1e-2 // settles the shift that all series have in common
		for j := range i {
			lag, weight := s.delay(i, j, width)
			laplacian[i*m+j] = -weight
			laplacian[i*m+i] += weight
			laplacian[j*m+j] += weight
			exact[i] += weight * float64(lag)
			exact[j] -= weight * float64(lag)
		}
	}
	factor, _ := num.Cholesky(laplacian, m)
	factor.Forward(exact)
	factor.Backward(exact)
	shifts := make([]int, m)
	var before, after float64
	for i := range m {
		shifts[i] = int(math.Round(exact[i] - exact[0]))
		for j := range i {
			before += lost(s.echoes[pairAt(i, j)], 0, width)
			after += lost(s.echoes[pairAt(i, j)], shifts[i]-shifts[j], width)
		}
	}
	if after < before/2 {
		s.shift(shifts)
	}
}

// shift moves each series so many rows earlier.
func (s *sample) shift(shifts []int) {
	s.shifts = shifts
	parallel.Each(len(shifts), func(i int) {
		for k, frequency := range s.frequency {
			s.coefficients[i][k] *= cmplx.Rect(1, 2*math.Pi*frequency*float64(shifts[i]))
		}
		for j := range i {
			for k := range s.echoes[pairAt(i, j)] {
				s.echoes[pairAt(i, j)][k].lag -= shifts[i] - shifts[j]
			}
		}
	})
	s.addUpFinely()
}

// advanced returns a cross-spectrum at evenly spaced frequencies, with its first series so many rows earlier.
func advanced(cross []complex128, lag int) []complex128 {
	if lag == 0 {
		return cross
	}
	angle := math.Pi * float64(lag) / float64(len(cross))
	turn, step := cmplx.Rect(1, angle/2), cmplx.Rect(1, angle)
	turned := make([]complex128, len(cross))
	for h, value := range cross {
		turned[h] = value * turn
		turn *= step
	}
	return turned
}
