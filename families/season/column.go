package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// column is one variable's training rows, as the screen reads them.
type column struct {
	// x and steps are indexed [sequence][row].
	x, steps [][]float64
	// longest is the index of the longest sequence, and rows the count in all.
	longest, rows int
	dated         bool
	// sample holds values from all over. Tests clip values to low and high, so that
	// no few rows decide them.
	sample    []float64
	low, high float64
	// lines are those of its spectrum, if it has no dates.
	lines []line
	// flag says that it holds at most two values, and whole only whole numbers.
	flag, whole bool
}

func newColumn(t *sdk.Training, j int) *column {
	const sampled = 128
	c := &column{dated: len(t.Cycles) > 0, sample: make([]float64, 0, sampled)}
	for k, q := range t.Sequences {
		c.x, c.steps = append(c.x, q.X[j]), append(c.steps, q.Steps)
		c.rows += len(q.Steps)
		if len(q.Steps) > len(c.steps[c.longest]) {
			c.longest = k
		}
	}
	// One row from each of equal stretches, at a place that follows no period.
	count, k, before := min(sampled, c.rows), 0, 0
	for n := range count {
		start, end := n*c.rows/count, (n+1)*c.rows/count
		i := start + int(num.Golden(n)*float64(end-start))
		for i >= before+len(c.x[k]) {
			before += len(c.x[k])
			k++
		}
		if x := c.x[k][i-before]; !math.IsNaN(x) {
			c.sample = append(c.sample, x)
		}
	}
	c.low, c.high = fences(c.sample)
	c.flag, c.whole = c.twoValued(), t.Supports[j].Whole
	return c
}

// meanColumn returns the mean of many dated columns, each standardised; or nil.
func meanColumn(columns []*column) *column {
	const many = 10
	first := columns[0]
	if len(columns) < many || !first.dated {
		return nil
	}
	mean := &column{steps: first.steps, dated: true, low: math.Inf(-1), high: math.Inf(1)}
	for k, steps := range first.steps {
		sums := make([]float64, len(steps))
		for _, c := range columns {
			x := c.blockMeans(c.x[k], len(steps))
			centre, deviation := num.MeanDeviation(num.Observed(x))
			for i, v := range x {
				if deviation > 0 && !math.IsNaN(v) {
					sums[i] += (v - centre) / deviation
				}
			}
		}
		mean.x = append(mean.x, sums)
	}
	return mean
}

// fences returns bounds a little beyond the second least and second greatest value.
func fences(x []float64) (low, high float64) {
	least, greatest := math.Inf(1), math.Inf(-1)
	low, high = least, greatest
	for _, v := range x {
		if v < low {
			least, low = min(v, least), max(v, least)
		}
		if v > high {
			greatest, high = max(v, greatest), min(v, greatest)
		}
	}
	if !(high > low) {
		return math.Inf(-1), math.Inf(1)
	}
	margin := (high - low) / 4
	return low - margin, high + margin
}

func (c *column) twoValued() bool {
	var values []float64
	for _, x := range c.x {
		for _, v := range x {
			if !math.IsNaN(v) && !slices.Contains(values, v) {
				if values = append(values, v); len(values) > 2 {
					return false
				}
			}
		}
	}
	return true
}

// clip keeps NaN.
func (c *column) clip(x float64) float64 {
	if x < c.low {
		return c.low
	}
	if x > c.high {
		return c.high
	}
	return x
}

// modeShare returns the share of the commonest value.
func (c *column) modeShare() float64 {
	counts, most := map[float64]int{}, 0
	for _, x := range c.sample {
		counts[x]++
		most = max(most, counts[x])
	}
	return float64(most) / float64(max(len(c.sample), 1))
}

// phased returns the sequences that share a phase: all of them, given dates.
func (c *column) phased() (x, steps [][]float64) {
	if c.dated {
		return c.x, c.steps
	}
	return c.x[c.longest : c.longest+1], c.steps[c.longest : c.longest+1]
}

// repeats returns how often the rows go round a cycle. Sequences that are too
// short to compare its phases count for nothing.
func (c *column) repeats(period float64) (count float64) {
	_, all := c.phased()
	for _, steps := range all {
		if n := len(steps); n > 1 {
			if turns := (steps[n-1] - steps[0]) / float64(n-1) * float64(n) / period; turns >= 0.4 {
				count += turns
			}
		}
	}
	return count
}

// blockMeans returns the means of the clipped x over consecutive blocks of rows,
// which end with its last row. A block without a value has NaN.
func (c *column) blockMeans(x []float64, blocks int) []float64 {
	size := len(x) / blocks
	x = x[len(x)-blocks*size:]
	means := make([]float64, blocks)
	for b := range means {
		sum, count := 0.0, 0
		for _, v := range x[b*size : (b+1)*size] {
			if !math.IsNaN(v) {
				sum += c.clip(v)
				count++
			}
		}
		means[b] = sum / float64(count)
	}
	return means
}
