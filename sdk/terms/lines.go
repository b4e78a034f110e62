package terms

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/dcbn/dcbn/internal/num"
)

// Line is a frequency that keeps its phase, in cycles a row, and how far off it may be.
type Line struct{ Frequency, Tolerance float64 }

// HarmonicOf reports whether the line is a harmonic of a period, in rows.
func (l Line) HarmonicOf(period float64) bool {
	return math.Abs(max(math.Round(l.Frequency*period), 1)/period-l.Frequency) < l.Tolerance
}

// Search says how to look for lines. A mere peak, as an autoregression or a brain rhythm has, is none.
type Search struct {
	// Window is the most values that are transformed. The last so many rows show the short periods, and the
	// means of blocks of all rows the long ones.
	Window int
	// Chance is the number of false lines to expect, and Most that of the lines that each of the two looks gives.
	Chance float64
	Most   int
	// Known, if set, tells the lines that need not be found.
	Known func(Line) bool
}

// Lines returns those that some series of one length show together, the strongest first. Their rows are evenly
// spaced, with NaN for a gap.
func (s Search) Lines(series ...[]float64) (found []Line) {
	const fewestRows, windowsToSharpen = 16, 16
	n := len(series[0])
	look := func(rows, blocks int) {
		var long whitened
		for _, f := range s.peaks(whiten(series, rows, blocks).periodogram(), blocks) {
			line := Line{f / float64(rows/blocks), 1 / float64(rows)}
			seen := func(other Line) bool { return math.Abs(other.Frequency-line.Frequency) < 1/float64(s.Window) }
			if s.Known != nil && s.Known(line) || blocks < rows && slices.ContainsFunc(found, seen) {
				continue
			}
			if used := min(n, windowsToSharpen*rows); long == nil {
				long = whiten(series, used, used)
			}
			line = long.sharpen(line)
			if long.keepsPhase(line.Frequency, rows) && (blocks == rows || !long.alias(line.Frequency)) {
				found = append(found, line)
			}
		}
	}
	if recent := min(n, s.Window); recent >= fewestRows {
		look(recent, recent)
	}
	if n >= 2*s.Window {
		look(n, s.Window/4)
	}
	return found
}

// BlockMeans returns the means of x over so many consecutive blocks of equal length, which end with its last row.
// A block without a value has NaN.
func BlockMeans(x []float64, blocks int) []float64 {
	size := len(x) / blocks
	x = x[len(x)-blocks*size:]
	if size == 1 {
		return slices.Clone(x)
	}
	means := make([]float64, blocks)
	for b := range means {
		var sum, count float64
		for _, v := range x[b*size : (b+1)*size] {
			if !math.IsNaN(v) {
				sum += v
				count++
			}
		}
		means[b] = sum / count
	}
	return means
}

// whitened holds series of unit variance less their regression on the row before, with 0 for gaps.
type whitened [][]float64

// whiten takes the means of blocks of the last rows.
func whiten(series [][]float64, rows, blocks int) (all whitened) {
	for _, x := range series {
		x = BlockMeans(x[len(x)-rows:], blocks)
		mean, deviation := num.MeanDeviation(num.Observed(x))
		for i, v := range x {
			if x[i] = (v - mean) / deviation; math.IsNaN(x[i]) {
				x[i] = 0
			}
		}
		memory := max(num.Dot(x[1:], x)/max(num.Dot(x, x), 1), 0)
		for i := len(x) - 1; i > 0; i-- {
			x[i] -= memory * x[i-1]
		}
		x[0] = 0
		all = append(all, x)
	}
	return all
}

// transforms keeps the plans of each power of two.
var transforms [bits.UintSize]sync.Pool

// periodogram returns the sum of those of the series, from frequency 0 to ½.
func (w whitened) periodogram() []float64 {
	order := bits.Len(uint(len(w[0]) - 1))
	fft, ok := transforms[order].Get().(*fourier.FFT)
	if !ok {
		fft = fourier.NewFFT(1 << order)
	}
	defer transforms[order].Put(fft)
	padded, power := make([]float64, fft.Len()), make([]float64, fft.Len()/2+1)
	for _, x := range w {
		copy(padded, x)
		for k, z := range fft.Coefficients(nil, padded) {
			power[k] += real(z)*real(z) + imag(z)*imag(z)
		}
	}
	return power
}

// peaks returns the frequencies at which the periodogram of so many values stands out from the median of its
// neighbours by more than chance allows.
func (s Search) peaks(power []float64, values int) (frequencies []float64) {
	const reach, leastRepeats, timesMean = 14, 3.5, 4
	size := 2 * float64(len(power)-1)
	threshold := timesMean * num.Sum(power) / float64(len(power))
	var peaks []int
	var near []float64
	for k := int(math.Ceil(leastRepeats * size / float64(values))); k < len(power); k++ {
		if power[k] <= threshold || power[k] <= power[k-1] || power[k] < power[min(k+1, len(power)-1)] {
			continue
		}
		near = append(near[:0], power[max(k-reach, 1):k-1]...)
		near = append(near, power[min(k+2, len(power)):min(k+reach, len(power))]...)
		// An exponential exceeds r times the m-th least of n others with the chance Π (n − i)/(n − i + r), i < m.
		m := (len(near) + 1) / 2
		ratio, chance := power[k]/num.Ranked(near, m-1), float64(len(power))
		for i := range m {
			chance *= float64(len(near)-i) / (float64(len(near)-i) + ratio)
		}
		if chance < s.Chance {
			peaks = append(peaks, k)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return cmp.Compare(power[b], power[a]) })
	for _, k := range peaks[:min(len(peaks), s.Most)] {
		frequencies = append(frequencies, float64(k)/size)
	}
	return frequencies
}

// power returns that of the series at a frequency, by Goertzel's recursion.
func (w whitened) power(f float64) (sum float64) {
	c := 2 * math.Cos(2*math.Pi*f)
	for _, x := range w {
		var a, b float64
		for _, v := range x {
			a, b = v+c*a-b, a
		}
		sum += a*a + b*b - c*a*b
	}
	return sum
}

// sharpen moves a line, within its tolerance, to where the series have the most power.
func (w whitened) sharpen(l Line) Line {
	spacing := 0.5 / float64(len(w[0]))
	best, most := l.Frequency, 0.0
	for f := l.Frequency - l.Tolerance; f <= min(l.Frequency+l.Tolerance, 0.5); f += spacing {
		if power := w.power(f); power > most {
			best, most = f, power
		}
	}
	best, _ = num.Minimize(func(f float64) float64 { return -w.power(f) }, best-spacing, best+spacing, spacing/500)
	return Line{min(best, 0.5), spacing}
}

// keepsPhase reports whether a frequency adds up over stretches of so many rows, as it does not if the last
// stretch showed a burst of some rhythm.
func (w whitened) keepsPhase(f float64, rows int) bool {
	const coherence = 0.6
	n, apart := len(w[0]), 0.0
	for start := 0; start < n; start += rows {
		apart += whitened(num.Rows(w, start, min(start+rows, n))).power(f)
	}
	return w.power(f) > coherence*float64(n)/float64(rows)*apart
}

// alias reports whether a frequency that the means of blocks showed is lost among its neighbours in the rows
// themselves. It was then a quicker one.
func (w whitened) alias(f float64) bool {
	near := 0.0
	for _, turns := range []float64{-3, -2, 2, 3, 4, 5} {
		near += w.power(f + turns/float64(len(w[0])))
	}
	return w.power(f) < near
}
