package confound

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// offerSeasons offers a sinusoid for each line in the lasting variables' spectrum. The lines
// are sought in the longest recording, so a season needs no calendar.
func (t *trial) offerSeasons(recordings []recording, positions []float64) {
	const mostLines = 12
	if len(t.lasting) < 2 {
		return
	}
	longest := recordings[0]
	for _, r := range recordings {
		if r.end-r.start > longest.end-longest.start {
			longest = r
		}
	}
	steps := make([]float64, t.Whole.Rows())
	for i := range steps {
		steps[i] = t.step(i) - t.step(0)
	}
	steps = t.Sampled(steps)
	frequencies := lines(t.periodogram(longest, positions))
	for _, frequency := range frequencies[:min(len(frequencies), mostLines)] {
		wave := num.Columns(2, len(steps))
		for i, step := range steps {
			wave[0][i], wave[1][i] = math.Sincos(2 * math.Pi * frequency * step)
		}
		t.offerSeries("a season", wave)
	}
}

// padding is the least number of frequencies to each that the rows resolve.
const padding = 2

// periodogram returns the sum of the periodograms of some lasting variables, each scaled to
// unit variance, from frequency 0 to ½.
func (t *trial) periodogram(r recording, positions []float64) []float64 {
	const mostSteps, mostSeries = 1 << 15, 6
	span := int(min(floats.Max(positions[r.start:r.end])+1, mostSteps))
	size := 1 << bits.Len(uint(padding*span))
	fft, series := fourier.NewFFT(size), make([]float64, size)
	power, coefficients := make([]float64, size/2+1), make([]complex128, size/2+1)
	for _, x := range t.lasting[:min(len(t.lasting), mostSeries)] {
		x = slices.Clone(x)
		t.Remove(x)
		clear(series)
		for i := r.start; i < r.end; i++ {
			if at := int(positions[i]); at >= 0 && at < span {
				series[at] += x[i]
			}
		}
		scale := 1 / max(num.Dot(series, series), 1e-300)
		for k, c := range fft.Coefficients(coefficients, series) {
			power[k] += scale * real(c*cmplx.Conj(c))
		}
	}
	return power
}

// lines returns the frequencies of the peaks that stand out from both their sides, as no
// smooth spectrum's would, the highest first.
func lines(power []float64) (frequencies []float64) {
	const prominence, side, lowest = 8, 16 * padding, 4 * padding
	median := func(x []float64) float64 { return num.Sample(x, len(x))[len(x)/2] }
	var peaks []int
	for k := lowest; k < len(power)-1; k++ {
		if power[k] <= power[k-1] || power[k] < power[k+1] {
			continue
		}
		left, right := power[max(k-side, 0):k], power[k+1:min(k+1+side, len(power))]
		highest := power[k] > floats.Max(left[len(left)-lowest:]) && power[k] >= floats.Max(right[:min(lowest, len(right))])
		if highest && power[k] > prominence*max(median(left), median(right)) {
			peaks = append(peaks, k)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return cmp.Compare(power[b], power[a]) })
	for _, k := range peaks {
		// The vertex of the parabola through the amplitudes.
		left, top, right := math.Sqrt(power[k-1]), math.Sqrt(power[k]), math.Sqrt(power[k+1])
		shift := (right - left) / (2 * (2*top - left - right))
		frequencies = append(frequencies, (float64(k)+shift)/float64(2*(len(power)-1)))
	}
	return frequencies
}
