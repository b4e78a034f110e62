package season

import "math"

// profile is the mean of a series in each slot of a cycle, around its moving mean.
type profile struct {
	period float64
	means  []float64
	// reliability is the share of the means' variance that is not noise, and cycles
	// the number of values in a slot.
	reliability, cycles float64
	// share is the part of the variance around the moving mean that they explain.
	share float64
}

// newProfile describes the sequences x in n slots.
func newProfile(x, steps [][]float64, period float64, n int) profile {
	p := profile{period: period, means: make([]float64, n)}
	counts := make([]float64, n)
	var total, rows, explained, filled float64
	for k := range x {
		for i, v := range aroundMovingMean(x[k], int(math.Round(period))) {
			if !math.IsNaN(v) {
				at := slot(steps[k][i], period, n)
				p.means[at] += v
				counts[at]++
				total += v * v
				rows++
			}
		}
	}
	for at, count := range counts {
		if count > 0 {
			p.means[at] /= count
			explained += count * p.means[at] * p.means[at]
			filled++
		}
	}
	if explained > 0 && rows > filled {
		p.reliability = max(1-(total-explained)/(rows-filled)*filled/explained, 0)
		p.share = p.reliability * explained / total
		p.cycles = rows / period
	}
	return p
}

// aroundMovingMean returns x less its mean over the nearest window of rows.
func aroundMovingMean(x []float64, window int) []float64 {
	window = min(window, len(x))
	sums, counts := make([]float64, len(x)+1), make([]float64, len(x)+1)
	for i, v := range x {
		sums[i+1], counts[i+1] = sums[i], counts[i]
		if !math.IsNaN(v) {
			sums[i+1] += v
			counts[i+1]++
		}
	}
	rest := make([]float64, len(x))
	for i, v := range x {
		start := max(min(i-window/2, len(x)-window), 0)
		rest[i] = v - (sums[start+window]-sums[start])/(counts[start+window]-counts[start])
	}
	return rest
}

// shrunk returns the means, less their share of noise.
func (p profile) shrunk() []float64 {
	means := make([]float64, len(p.means))
	for k, mean := range p.means {
		means[k] = p.reliability * mean
	}
	return means
}

// subtract takes the profile out of x.
func (p profile) subtract(x, steps [][]float64) {
	for k := range x {
		for i := range x[k] {
			x[k][i] -= p.reliability * p.means[slot(steps[k][i], p.period, len(p.means))]
		}
	}
}

// emptyShare returns the share of a cycle's slots that only ever hold zero.
func (c *column) emptyShare(period float64) float64 {
	const leastVisits = 8
	x, steps := c.phased()
	z := countZeros(x, steps, period)
	empty := 0.0
	for at, visits := range z.visits {
		if visits >= leastVisits && !z.woke[at] {
			empty++
		}
	}
	return empty / float64(len(z.visits))
}

// profileShare returns the share of the column's variance that a season explains.
func (c *column) profileShare(period float64) float64 {
	x, steps := c.phased()
	return newProfile(x, steps, period, slots(period)).share
}
