package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// describe sets the numbers that need no search: the drift, where a sequence
// starts, and the typical error.
func (l *learner) describe() {
	rest := l.unexplained()
	l.findDrift(rest)
	all := num.Observed(slices.Concat(rest...))
	l.centre, l.reach = robustMoments(all)
	changes := make([]float64, 0, len(all))
	for i := 1; i < len(all); i++ {
		changes = append(changes, all[i]-all[i-1])
	}
	_, change := robustMoments(changes)
	l.typical, l.opening = max(change, 1e-9*math.Abs(l.centre), 1e-100), 1
	l.floor = 1e-3 * l.typical
	for range 2 {
		l.measure(l.run(l.logits, false))
	}
}

// robustMoments returns the mean and deviation of x, clipped far beyond its central 98%.
func robustMoments(x []float64) (mean, deviation float64) {
	if len(x) == 0 {
		return 0, 1
	}
	sample := num.Sample(x, 500)
	outer := (len(sample) + 90) / 100
	low, high := sample[outer], sample[len(sample)-1-outer]
	if low >= high {
		return num.MeanDeviation(x)
	}
	clipped := make([]float64, len(x))
	for i, v := range x {
		clipped[i] = max(min(v, 2*high-low), 2*low-high)
	}
	return num.MeanDeviation(clipped)
}

// findDrift estimates the slope from the changes between blocks of whole cycles,
// with more weight on the later ones, and shrinks it by their scatter.
func (l *learner) findDrift(rest [][]float64) {
	const blocks, significant, shrinkage = 24, 2.5, 5
	l.drift, l.shape.trends = 0, false
	if !l.shape.wanders {
		return
	}
	cycle := max(int(math.Round(l.first.period)), 1)
	all := &column{low: math.Inf(-1), high: math.Inf(1)}
	var slopes, weights []float64
	for _, x := range rest {
		size := cycle * max(len(x)/blocks/cycle, 1)
		count := len(x) / size
		if count < 2 {
			continue
		}
		means := all.blockMeans(x[len(x)-count*size:], count)
		for b := 1; b < count; b++ {
			if slope := (means[b] - means[b-1]) / float64(size); !math.IsNaN(slope) {
				slopes, weights = append(slopes, slope), append(weights, float64(size)*(0.25+float64(b)/float64(count)))
			}
		}
	}
	if len(slopes) < 3 {
		return
	}
	mean, deviation := num.MeanDeviation(slopes)
	t := math.Abs(mean) / deviation * math.Sqrt(float64(len(slopes)-1))
	if t > significant {
		l.drift = num.Dot(slopes, weights) / num.Sum(weights) * (1 - shrinkage/(t*t))
		l.shape.trends = true
	}
}

// measure sets the typical error, the floor and the opening's factor from a trace
// without forecasts.
func (l *learner) measure(t *trace) {
	var opening, later struct{ sum, count float64 }
	for _, r := range t.rows {
		part := &later
		if r.opening {
			part = &opening
		}
		part.sum += r.size(2 * farthest)
		part.count++
	}
	typical := (later.sum + opening.sum) / (later.count + opening.count)
	if later.count > opening.count/2 {
		typical = later.sum / later.count
	}
	if typical > 1e-3*l.typical { // a series without noise keeps some
		l.typical = typical
	}
	if opening.count > 0 {
		l.opening = max(opening.sum/opening.count/l.typical, 1)
	}
	level, _ := l.link.restore(l.centre, 1)
	l.floor = max(0.02*l.typical, 0.1*min(l.resolution/l.link.slope(level), 3*l.typical), 1e-9*l.reach)
}

// spreads returns the mean size of the errors in each slot over that of all, shrunk
// toward 1 by the share of their differences that is noise.
func (t *trace) spreads(l *learner) []float64 {
	const noise = 1.2 // the variance of an error's size over its mean, with some to spare
	sums, counts := make([]float64, len(l.spreads)), make([]float64, len(l.spreads))
	for _, r := range t.rows {
		if r.kind == counted {
			at := l.places[r.sequence][r.row].first
			sums[at] += r.size(farOut) + l.floor
			counts[at]++
		}
	}
	mean := num.Sum(sums) / num.Sum(counts)
	var between, filled float64
	for at, count := range counts {
		if count > 0 {
			sums[at] = math.Log(sums[at] / count / mean)
			between += sums[at]*sums[at] - noise/count
			filled++
		}
	}
	between = max(between/max(filled, 1), 0)
	for at, count := range counts {
		sums[at] = math.Exp(sums[at] * between * count / (between*count + noise))
	}
	return sums
}
