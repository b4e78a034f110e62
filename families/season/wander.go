package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// roughness is below 1 for a level that wanders. It is von Neumann's ratio
// Σ(Δm)²/Σ(m − mean)² of the means m of some 64 blocks, seasons apart, over a
// limit. The ratio is near 2 if memory is shorter than a block, whatever the noise,
// and near 6/blocks for a random walk.
func (c *column) roughness(cycles []sdk.Cycle) float64 {
	const blocks = 64
	// A walk exceeds the first limit once in a hundred. Undated recordings are seldom
	// walks and often slow, so theirs is lower.
	limit, least := 0.55, 8
	if !c.dated && c.rows > 4*blocks {
		limit = 0.35
	}
	if !c.dated && len(c.x) > 1 {
		least = 50 // a short trial is all transient
	}
	sequences := c.x
	if len(cycles) > 0 {
		sequences = c.withoutSeasons(cycles)
	}
	var rough, total, count, walk float64
	for _, x := range sequences {
		if len(x) < least {
			continue
		}
		size := (len(x) + blocks/2) / blocks
		means := num.Observed(c.blockMeans(x, len(x)/max(size, 1)))
		_, deviation := num.MeanDeviation(means)
		if len(means) < least || !(deviation > 0) {
			continue
		}
		for b := 1; b < len(means); b++ {
			change := (means[b] - means[b-1]) / deviation
			rough += change * change
		}
		total += float64(len(means))
		walk += 12 / float64(len(means))
		count++
	}
	if count == 0 {
		return math.Inf(1)
	}
	// More sequences give a surer ratio, so the limit falls toward a walk's own.
	walk = min(walk/count, limit)
	return rough / total / (walk + (limit-walk)/math.Sqrt(count))
}

// levelShare returns the share of the variance that lies between blocks of rows.
func (c *column) levelShare() float64 {
	const blocks, leastRows = 32, 8
	var means, rows []float64
	for _, x := range c.x {
		means = append(means, c.blockMeans(x, max(min(blocks, len(x)/leastRows), 1))...)
		rows = append(rows, c.blockMeans(x, len(x))...)
	}
	_, between := num.MeanDeviation(num.Observed(means))
	_, total := num.MeanDeviation(num.Observed(rows))
	return between * between / (total * total)
}

// withoutSeasons returns the sequences less the cycles' profiles.
func (c *column) withoutSeasons(cycles []sdk.Cycle) [][]float64 {
	const coarse = 12
	rest := make([][]float64, len(c.x))
	for k, x := range c.x {
		for _, v := range x {
			rest[k] = append(rest[k], c.clip(v))
		}
	}
	for _, cycle := range cycles {
		n := slots(cycle.Steps)
		if smooth(cycle.Steps, c.repeats(cycle.Steps)) {
			n = coarse
		}
		if c.dated {
			newProfile(rest, c.steps, cycle.Steps, n).subtract(rest, c.steps)
			continue
		}
		for k := range rest {
			newProfile(rest[k:k+1], c.steps[k:k+1], cycle.Steps, n).subtract(rest[k:k+1], c.steps[k:k+1])
		}
	}
	return rest
}

// hasOffsets reports whether the sequences' means differ by much more than their
// rows' scatter and memory explain.
func (c *column) hasOffsets() bool {
	const blocks = 4
	if len(c.x) < 2 {
		return false
	}
	var means []float64
	var within, scatter float64
	for _, x := range c.x {
		if len(x) < blocks {
			continue
		}
		parts := num.Observed(c.blockMeans(x, blocks))
		if len(parts) < blocks {
			continue
		}
		mean, deviation := num.MeanDeviation(parts)
		means = append(means, mean)
		within += deviation * deviation / (blocks - 1)
		_, deviation = num.MeanDeviation(num.Observed(c.blockMeans(x[:min(len(x), 256)], min(len(x), 256))))
		if deviation > 0 {
			scatter += deviation * deviation
		}
	}
	n := float64(len(means))
	if n < 2 {
		return false
	}
	_, deviation := num.MeanDeviation(means)
	between := deviation * deviation * n / (n - 1)
	// Recordings without dates are often repeats of one experiment, and small offsets
	// among them are left to the process.
	least := 0.1
	if !c.dated {
		least = 2
	}
	return between > least*scatter/n && chanceOfF(between/(within/n), n-1, n*(blocks-1)) < falseAlarm/30
}
