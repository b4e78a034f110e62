package season

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// profile is the mean of a series in each slot of a cycle.
type profile struct {
	means []float64
	// The rows scatter around their means with that variance and first autocorrelation. A slot has so many rows.
	variance, memory, cycles float64
	// share is the part of the whole variance that the means explain.
	share float64
}

// newProfile describes x, which has no level.
func newProfile(x, steps []float64, period float64) profile {
	p := profile{means: make([]float64, slots(period))}
	counts := make([]float64, len(p.means))
	var total, rows float64
	for i, v := range x {
		if !math.IsNaN(v) {
			at := slot(steps[i], period, len(counts))
			p.means[at] += v
			counts[at]++
			total += v * v
			rows++
		}
	}
	for at, count := range counts {
		p.means[at] /= max(count, 1)
	}
	var squares, products, before float64
	for i, v := range x {
		if !math.IsNaN(v) {
			v -= p.means[slot(steps[i], period, len(counts))]
			squares += v * v
			products += v * before
			before = v
		}
	}
	p.cycles = max(rows/float64(len(counts)), 1)
	p.variance = squares / max(rows-float64(len(counts)), 1)
	if squares > 0 {
		p.memory = within(products/squares, 0.98)
	}
	if total > 0 {
		p.share = 1 - p.variance*rows/total
	}
	floats.AddConst(-num.Sum(p.means)/float64(len(counts)), p.means)
	return p
}

// noise returns the variance of a slot's mean, as a harmonic sees it.
func (p profile) noise(harmonic int) float64 {
	turn := 2 * math.Pi * float64(harmonic) / float64(len(p.means))
	return p.variance / p.cycles * (1 - p.memory*p.memory) / (1 - 2*p.memory*math.Cos(turn) + p.memory*p.memory)
}

// shrink returns some means with each harmonic less its share of the profile's noise, so a smooth season stays
// smooth and a sharp one sharp. It also returns the number of parameters that they are worth.
func (p profile) shrink(means []float64) (shrunk []float64, parameters float64) {
	const strong = 20 // a neighbour counts for at most so many times the noise
	n := len(means)
	fft := fourier.NewFFT(n)
	waves := fft.Coefficients(nil, means)
	ratios := make([]float64, len(waves))
	for k, wave := range waves {
		ratios[k] = real(wave*cmplx.Conj(wave)) / max(float64(n)*p.noise(k), math.SmallestNonzeroFloat64)
	}
	waves[0] = 0
	for k := 1; k < len(waves); k++ {
		neighbours := min(ratios[max(k-1, 1)], strong) + min(ratios[min(k+1, len(waves)-1)], strong)
		kept := max(1-1/(ratios[k]/2+neighbours/4), 0)
		waves[k] *= complex(kept/float64(n), 0)
		parameters += 2 * kept
	}
	return fft.Sequence(nil, waves), min(parameters, float64(n-1))
}

// aroundMovingMean returns x less its mean over the nearest cycle of rows. At the ends that mean goes on in a line.
func aroundMovingMean(x []float64, period float64) []float64 {
	window := min(int(math.Round(period)), len(x))
	sums, counts := make([]float64, len(x)+1), make([]float64, len(x)+1)
	for i, v := range x {
		sums[i+1], counts[i+1] = sums[i], counts[i]
		if !math.IsNaN(v) {
			sums[i+1] += v
			counts[i+1]++
		}
	}
	last := len(x) - window
	mean := func(start int) float64 {
		return (sums[start+window] - sums[start]) / (counts[start+window] - counts[start])
	}
	rest, span := make([]float64, len(x)), min(window, last)
	for i, v := range x {
		wanted := i - window/2
		start := max(min(wanted, last), 0)
		rest[i] = v - mean(start)
		if inner := max(min(start, last-span), 0); start != wanted && span > 0 {
			rest[i] -= float64(wanted-start) * (mean(inner+span) - mean(inner)) / float64(span)
		}
	}
	return rest
}

// findChange returns the row from which x, which has no level, follows another profile than before, or 0. The two
// must differ by more than the noise does, which a season that changes by degrees seldom brings about.
func findChange(x, steps []float64, period float64) (row int) {
	const leastCycles, timesNoise, clearly = 3, 2, 50
	type tally struct{ sum, count, sumBefore, countBefore float64 }
	gain := func(t *tally) float64 {
		after := t.count - t.countBefore
		if after == 0 || t.countBefore == 0 {
			return 0
		}
		difference := (t.sum-t.sumBefore)/after - t.sumBefore/t.countBefore
		return difference * difference * after * t.countBefore / t.count
	}
	tallies := make([]tally, slots(period))
	var squares, rows float64
	for i, v := range x {
		if t := &tallies[slot(steps[i], period, len(tallies))]; !math.IsNaN(v) {
			t.sum += v
			t.count++
			squares += v * v
			rows++
		}
	}
	var explained, most, before, beforeBest float64
	for i, v := range x {
		if t := &tallies[slot(steps[i], period, len(tallies))]; !math.IsNaN(v) {
			explained -= gain(t)
			t.sumBefore += v
			t.countBefore++
			explained += gain(t)
			before++
		}
		if explained > most && min(before, rows-before) >= leastCycles*period {
			row, most, beforeBest = i+1, explained, before
		}
	}
	for _, t := range tallies {
		squares -= t.sum * t.sum / max(t.count, 1)
	}
	noise := (squares - most) / (rows - 2*float64(len(tallies)))
	if most > noise*max(timesNoise*beforeBest*(rows-beforeBest)/rows, clearly+5*float64(len(tallies))) {
		return row
	}
	return 0
}
