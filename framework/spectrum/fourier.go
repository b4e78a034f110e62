package spectrum

import (
	"math"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
)

// transformer returns the function that gives Σ x(t)·exp(−2πikt/n) for k up to
// n/2. It is not safe for concurrent use. gonum's FFT takes n·p steps for a prime
// factor p, so for a large one this is Bluestein's convolution with a chirp.
func transformer(n int) func(x []float64) []complex128 {
	if smooth(n, 100) {
		fft := fourier.NewFFT(n)
		return func(x []float64) []complex128 { return fft.Coefficients(nil, x) }
	}
	size := 1 << bits.Len(uint(n+n/2))
	chirp := make([]complex128, n)
	kernel := make([]complex128, size)
	work := make([]complex128, size)
	for t := range chirp {
		chirp[t] = cmplx.Rect(1, -math.Pi*float64(t*t%(2*n))/float64(n))
		kernel[(size-t)%size] = cmplx.Conj(chirp[t])
		if t <= n/2 {
			kernel[t] = cmplx.Conj(chirp[t])
		}
	}
	fft := fourier.NewCmplxFFT(size)
	fft.Coefficients(kernel, kernel)
	return func(x []float64) []complex128 {
		clear(work)
		for t, value := range x {
			work[t] = complex(value, 0) * chirp[t]
		}
		fft.Coefficients(work, work)
		for k := range work {
			work[k] *= kernel[k]
		}
		fft.Sequence(work, work)
		out := make([]complex128, n/2+1)
		for k := range out {
			out[k] = work[k] * chirp[k] * complex(1/float64(size), 0)
		}
		return out
	}
}

// smooth reports whether n has no prime factor above most.
func smooth(n, most int) bool {
	for p := 2; p <= most; p++ {
		for n%p == 0 {
			n /= p
		}
	}
	return n == 1
}

// padded returns the length to which zeros extend a long sequence for a quick FFT.
// That samples the same periodogram a few percent more densely.
func padded(n int) int {
	for n > 1000 && !smooth(n, 5) {
		n++
	}
	return n
}

// Periodogram returns the one-sided power spectral density of x about its mean,
// without a taper, at the frequencies k·rate/len(x).
func Periodogram(x []float64, rate float64) []float64 {
	n := len(x)
	power := make([]float64, n/2+1)
	for k, c := range transformer(n)(x)[1:] {
		power[k+1] = 2 * abs2(c) / (float64(n) * rate)
		if 2*(k+1) == n {
			power[k+1] /= 2
		}
	}
	return power
}

func abs2(c complex128) float64 { return real(c)*real(c) + imag(c)*imag(c) }

func scale(c complex128, by float64) complex128 { return complex(real(c)*by, imag(c)*by) }
