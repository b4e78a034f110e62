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
	parallel.Each(len(columns), func(j int) {
		c := columns[j]
		c.lines = c.findLines(falseAlarm / float64(len(columns)))
		periods[j] = c.period()
	})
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

// line is a frequency, in cycles a row, and how far off it may be.
type line struct{ frequency, tolerance float64 }

// harmonicOf reports whether the line is a harmonic of a period, in rows.
func (l line) harmonicOf(period float64) bool {
	return math.Abs(max(math.Round(l.frequency*period), 1)/period-l.frequency) < l.tolerance
}

// findLines returns those of the longest sequence. Its last rows show short periods, and
// the means of its blocks long ones.
func (c *column) findLines(limit float64) (found []line) {
	x := c.x[c.longest]
	look := func(rows, blocks int) {
		var white []float64
		for _, f := range peaks(whiten(c.blockMeans(x[len(x)-rows:], blocks)), limit) {
			if white == nil {
				used := min(len(x), 16*rows)
				white = whiten(c.blockMeans(x[len(x)-used:], used))
			}
			f = sharpen(white, f/float64(rows/blocks), 1/float64(rows))
			if keepsPhase(white, f, rows) {
				found = append(found, line{f, 0.5 / float64(len(white))})
			}
		}
	}
	if recent := min(len(x), window); recent >= 16 {
		look(recent, recent)
	}
	if len(x) >= 2*window {
		look(len(x), window/4)
	}
	return found
}

// period returns the period, in steps, that has the most of the column's lines among
// its harmonics, and of those the best by BIC. Without lines it is 0.
func (c *column) period() (best float64) {
	// A period that is not whole must be better by unround nats.
	const harmonics, leastRepeats, unround, mostRows = 8, 3, 10, 16 * window
	lines := c.lines
	if len(lines) == 0 {
		return 0
	}
	p, n, stride := c.latest(mostRows), float64(len(c.x[c.longest])), c.stride()
	mostLines, mostGain := 0, math.Inf(-1)
	try := func(period, handicap float64) {
		count := len(slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !l.harmonicOf(period) }))
		if period < 2 || leastRepeats*period > n || count < mostLines {
			return
		}
		if gain := p.testSlots(period*stride).gain - handicap; count > mostLines || gain > mostGain {
			best, mostLines, mostGain = period*stride, count, gain
		}
	}
	for _, l := range lines {
		for order := 1.0; order <= harmonics; order++ {
			if period := math.Round(order / l.frequency); l.harmonicOf(period) {
				try(period, 0)
			}
		}
		try(1/l.frequency, unround)
	}
	return best
}

// suggests reports whether the column's dates or its lines suggest a period, in steps.
func (c *column) suggests(period float64) bool {
	return c.dated || slices.ContainsFunc(c.lines, func(l line) bool { return l.harmonicOf(period / c.stride()) })
}

// stride returns the steps from one row of the longest sequence to the next.
func (c *column) stride() float64 {
	steps := c.steps[c.longest]
	return max(math.Round((steps[len(steps)-1]-steps[0])/float64(max(len(steps)-1, 1))), 1)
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

// peaks returns the lowest few frequencies at which the periodogram of x stands out
// from the median of its neighbours by more than chance allows.
func peaks(x []float64, limit float64) (frequencies []float64) {
	const reach, most, leastRepeats = 14, 4, 3.5
	power := periodogram(x)
	size := 2 * float64(len(power)-1)
	threshold := 4 * num.Sum(power) / float64(len(power))
	var near []float64
	for k := int(math.Ceil(leastRepeats * size / float64(len(x)))); k < len(power) && len(frequencies) < most; k++ {
		if power[k] <= threshold || power[k] < power[k-1] || power[k] < power[min(k+1, len(power)-1)] {
			continue
		}
		near = append(near[:0], power[max(k-reach, 1):k-1]...)
		near = append(near, power[min(k+2, len(power)):min(k+reach, len(power))]...)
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

// powerAt returns the power of x at a frequency, by Goertzel's recursion.
func powerAt(x []float64, f float64) float64 {
	c := 2 * math.Cos(2*math.Pi*f)
	var a, b float64
	for _, v := range x {
		a, b = v+c*a-b, a
	}
	return a*a + b*b - c*a*b
}

// sharpen returns the frequency, within width of f, at which x has the most power.
func sharpen(x []float64, f, width float64) float64 {
	spacing := 0.5 / float64(len(x))
	best, most := f, 0.0
	for trial := f - width; trial <= min(f+width, 0.5); trial += spacing {
		if power := powerAt(x, trial); power > most {
			best, most = trial, power
		}
	}
	best, _ = num.Minimize(func(f float64) float64 { return -powerAt(x, f) }, best-spacing, best+spacing, spacing/100)
	return best
}

// keepsPhase reports whether a frequency adds up over the stretches of x, as it does not
// if the last stretch showed a burst of some rhythm.
func keepsPhase(x []float64, f float64, rows int) bool {
	var apart, stretches float64
	for stretch := range slices.Chunk(x, rows) {
		apart += powerAt(stretch, f)
		stretches += float64(len(stretch)) / float64(rows)
	}
	return powerAt(x, f) > 0.6*stretches*apart
}
