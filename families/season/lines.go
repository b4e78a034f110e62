package season

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// searchCycles returns the cycles of data without a calendar: the commonest periods
// at which a variable's spectrum has a line. A mere peak, as an autoregression or a
// brain rhythm has, keeps no phase and is no season.
func searchCycles(columns []*column) (cycles []sdk.Cycle) {
	const most, day, week = 4, 24, 7
	periods := make([]float64, len(columns))
	parallel.Each(len(columns), func(j int) { periods[j] = columns[j].period(falseAlarm / float64(len(columns))) })
	votes := map[float64]int{}
	for _, period := range periods {
		if period > 2*day && math.Mod(period, week) == 0 {
			period /= week
		}
		if period > 0 {
			votes[period]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b float64) int {
		return cmp.Or(votes[b]-votes[a], cmp.Compare(b, a))
	})
	for _, period := range ranked {
		// A period that divides a commoner one is a harmonic of it.
		known := slices.ContainsFunc(cycles, func(c sdk.Cycle) bool {
			ratio := c.Steps / period
			return ratio > 0.99 && math.Abs(ratio-math.Round(ratio)) < 0.01
		})
		if !known && len(cycles) < most {
			cycles = append(cycles, sdk.Cycle{Steps: period})
		}
	}
	// Most long cycles are days, so their week is tried too.
	if len(cycles) > 0 && (cycles[0].Steps >= day || slices.Contains(periods, week*cycles[0].Steps)) {
		cycles = append(cycles, sdk.Cycle{Steps: week * cycles[0].Steps})
	}
	slices.SortFunc(cycles, func(a, b sdk.Cycle) int { return cmp.Compare(a.Steps, b.Steps) })
	return slices.Compact(cycles)
}

// window is the most values that are transformed.
const window = 1024

// period returns the period, in steps, that best explains the column's lines, or 0.
func (c *column) period(limit float64) (best float64) {
	const harmonics, leastRepeats = 8, 3
	x, steps := c.x[c.longest], c.steps[c.longest]
	n := len(x)
	if n < 16 {
		return 0
	}
	// The last rows show short periods, and the means of blocks long ones.
	recent := min(n, window)
	frequencies := lines(whiten(c.blockMeans(x[n-recent:], recent)), limit)
	width := 1 / float64(recent)
	if blocks := window / 4; len(frequencies) == 0 && n >= 2*window {
		for _, f := range lines(whiten(c.blockMeans(x, blocks)), limit) {
			frequencies = append(frequencies, f/float64(n/blocks))
		}
		width = 1 / float64(n)
	}
	if len(frequencies) == 0 {
		return 0
	}
	used := min(n, int(16/width))
	white, p := whiten(c.blockMeans(x[n-used:], used)), c.latest(used)
	stride := max(math.Round((steps[n-1]-steps[0])/float64(n-1)), 1)
	most := 0.0
	try := func(rows, handicap float64) {
		if rows >= 2 && leastRepeats*rows <= float64(n) {
			if gain := p.testSlots(rows*stride).gain - handicap; gain > most {
				best, most = rows*stride, gain
			}
		}
	}
	for _, f := range frequencies {
		f = sharpen(white, f, width)
		for k := 1.0; k <= harmonics; k++ {
			if rows := math.Round(k / f); math.Abs(k/rows-f) < 0.5/float64(used) {
				try(rows, 0)
			}
		}
		try(1/f, 10)
	}
	return best
}

// whiten returns x less its mean and its regression on the row before, with 0 for gaps.
func whiten(x []float64) []float64 {
	mean, _ := num.MeanDeviation(num.Observed(x))
	for i, v := range x {
		if x[i] = v - mean; math.IsNaN(v) {
			x[i] = 0
		}
	}
	memory := num.Dot(x[1:], x[:len(x)-1]) / max(num.Dot(x, x), math.SmallestNonzeroFloat64)
	for i := len(x) - 1; i > 0; i-- {
		x[i] -= max(memory, 0) * x[i-1]
	}
	x[0] = 0
	return x
}

// transforms keeps the plans of each power of two.
var transforms [bits.UintSize]sync.Pool

func periodogram(x []float64) []float64 {
	order := bits.Len(uint(len(x) - 1))
	fft, ok := transforms[order].Get().(*fourier.FFT)
	if !ok {
		fft = fourier.NewFFT(1 << order)
	}
	defer transforms[order].Put(fft)
	padded := make([]float64, fft.Len())
	copy(padded, x)
	power := make([]float64, fft.Len()/2+1)
	for k, z := range fft.Coefficients(nil, padded) {
		power[k] = real(z)*real(z) + imag(z)*imag(z)
	}
	return power
}

// lines returns the lowest few frequencies at which the periodogram of x stands out
// from the median of its neighbours by more than chance allows.
func lines(x []float64, limit float64) (frequencies []float64) {
	const reach, most, leastRepeats = 14, 4, 3.5
	power := periodogram(x)
	size := 2 * float64(len(power)-1)
	threshold := 4 * num.Sum(power) / float64(len(power))
	var near []float64
	for k := int(math.Ceil(leastRepeats * size / float64(len(x)))); k < len(power) && len(frequencies) < most; k++ {
		if power[k] <= threshold || power[k] < power[k-1] || power[k] < power[min(k+1, len(power)-1)] {
			continue
		}
		near = append(append(near[:0], power[max(k-reach, 1):k-1]...), power[min(k+2, len(power)):min(k+reach, len(power))]...)
		slices.Sort(near)
		// An exponential exceeds r times the m-th least of n others with the chance
		// Π (n − i)/(n − i + r), over i < m.
		m := (len(near) + 1) / 2
		ratio, chance := power[k]/near[m-1], float64(len(power))
		for i := range m {
			chance *= float64(len(near)-i) / (float64(len(near)-i) + ratio)
		}
		if chance < limit {
			frequencies = append(frequencies, float64(k)/size)
		}
	}
	return frequencies
}

// sharpen returns the frequency, within width of f, at which x has the most power.
func sharpen(x []float64, f, width float64) float64 {
	lack := func(f float64) float64 { // minus the power, by Goertzel's recursion
		c := 2 * math.Cos(2*math.Pi*f)
		var a, b float64
		for _, v := range x {
			a, b = v+c*a-b, a
		}
		return c*a*b - a*a - b*b
	}
	spacing := 0.5 / float64(len(x))
	best, least := f, 0.0
	for trial := f - width; trial <= min(f+width, 0.5); trial += spacing {
		if value := lack(trial); value < least {
			best, least = trial, value
		}
	}
	best, _ = num.Minimize(lack, best-spacing, best+spacing, spacing/100)
	return best
}
