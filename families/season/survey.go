package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// tied is the share of the rows at one value that makes it a heavy point mass.
const tied = 0.25

// portrait is what quick tests show of a series. Most series of a wide file go no further.
type portrait struct {
	// clipped is the series without its wildest values, so that no few rows decide a test.
	clipped []float64
	// middle is its median, and mode the share of its commonest value.
	middle, mode, resolution float64
	// flag says that it holds at most two values, and far that some lie far from a level that is itself far from 0.
	flag, far bool
	// roughness is below 1 for a level that wanders, and offsets says that its pieces' levels differ.
	roughness float64
	offsets   bool
	// cycles are those that it shows, and lines the periods of its spectrum that are none of those.
	cycles []sdk.Cycle
	lines  []float64
}

func (f *fitter) survey(k *track) *learner {
	const sampled, farScales, awayScales = 128, 6, 3
	l := &learner{track: k, fitter: f}
	values := num.Observed(k.y)
	l.rows, l.flag = float64(len(values)), twoValued(values)
	l.clipped = slices.Clone(k.y)
	if !l.flag && l.findZeroRuns() {
		values = num.Observed(l.clipped)
	}
	l.roughness = math.Inf(1)
	if len(values) == 0 {
		return l
	}
	sample := num.Sample(values, sampled)
	n := len(sample)
	l.middle, l.mode, l.resolution = sample[n/2], modeShare(sample), num.Resolution(sample)
	spread := (sample[n-1-n/6] - sample[n/6]) / 2
	low, high := sample[min(1, n-1)], sample[max(n-2, 0)]
	low, high = low-(high-low)/4, high+(high-low)/4
	for i, x := range l.clipped {
		l.far = l.far || math.Abs(x-l.middle) > farScales*spread
		if x < low && low < high {
			l.clipped[i] = low
		} else if x > high && low < high {
			l.clipped[i] = high
		}
	}
	// What lies far from zero in a series of returns or of voltages is no typing error, but its tail.
	l.far = l.far && math.Abs(l.middle) > awayScales*spread
	if len(f.exogenous) > 0 {
		l.removeInputs(levelled{l.clipped, l.fresh()}, 0)
	}
	l.roughness, l.offsets = l.roughnessOf(l.clipped), l.hasOffsets()
	return l
}

func twoValued(x []float64) bool {
	var values []float64
	for _, v := range x {
		if !slices.Contains(values, v) {
			if values = append(values, v); len(values) > 2 {
				return false
			}
		}
	}
	return true
}

// modeShare returns the share of the commonest of some sorted values.
func modeShare(sorted []float64) float64 {
	run, longest := 0, 0
	for i, x := range sorted {
		run++
		if i > 0 && x != sorted[i-1] {
			run = 1
		}
		longest = max(longest, run)
	}
	return float64(longest) / float64(len(sorted))
}

// judge decides whether the series, one of so many, needs the filter. One that shows no season or level is
// decomposed only if it may hold a break or an effect.
func (l *learner) judge(f *fitter, lenient bool, among int) {
	const limit, errors = 3.5, 5.5
	l.lenient = lenient && l.mode < tied
	l.wanders = l.isWandering(l.roughness)
	l.wanted = len(l.cycles)+len(l.zeroRuns) > 0 || l.wanders || l.offsets
	switch imposed := f.periods != findPeriods && f.periods != noPeriods; {
	case l.flag || !imposed && !l.suits():
		l.wanted = false
	case l.wanted:
	case l.far || len(l.lines)+len(f.exogenous)+len(f.holidays) > 0 || l.keepsDays(l.y, l.clipped, limit, errors):
		l.entry = math.Log(float64(among) / falseAlarm)
		chooseLinks([]*learner{l}, len(l.y))
		l.decompose()
		l.wanted = len(l.effects)+len(l.breaks) > 0
	}
	l.clipped = nil
}

// isWandering judges a roughness. To take a steady level for one that wanders costs little where the series is
// filtered anyway, unless it is long.
func (l *learner) isWandering(roughness float64) bool {
	const leniency = 2.5
	return roughness < 1 || (l.lenient || l.short() && len(l.cycles) > 0) && roughness < leniency
}

// short reports whether there are too few rows to show that a level has no drift or memory.
func (l *learner) short() bool {
	const enough = 150
	return l.rows < enough
}

// suits reports whether the filter does the series more good than harm. It gives up a point mass, which for rain
// says more than a season does, unless the zeros keep to their slots, or the level or a count's season accounts
// for most of the variance.
func (l *learner) suits() bool {
	const most = 0.5
	if l.mode < tied || (l.wanders || l.offsets) && l.levelShare() > most {
		return true
	}
	if len(l.cycles) == 0 {
		return false
	}
	period := l.cycles[0].Steps
	if _, empty := l.countZeros(period).idle(); empty > l.mode/2 {
		return true
	}
	return l.support().Whole && newProfile(aroundMovingMean(l.clipped, period), l.clock.Steps, period).share > most
}

func (l *learner) support() sdk.Support { return l.training.Supports[l.variable] }

// keepsDays reports whether x stands out on some day of the month or of the year, time after time, by so many
// standard errors. No row counts for more than limit. tame is x without its wildest values.
func (l *learner) keepsDays(x, tame []float64, limit, errors float64) bool {
	if len(l.dates.Days) == 0 || l.periods == noPeriods {
		return false
	}
	mean, deviation := num.MeanDeviation(num.Observed(tame))
	memory := num.Autocorrelation(tame, mean, deviation*deviation, 1)
	deviation *= math.Sqrt(1 - memory*memory)
	z := make([]float64, len(x))
	for i := 1; i < len(z); i++ {
		z[i] = within((x[i]-mean-memory*(tame[i-1]-mean))/deviation, limit)
	}
	return terms.Recurring(z, l.clock, errors) != nil
}

// roughnessOf returns von Neumann's ratio Σ(Δm)²/Σ(m − mean)² of the means m of some 64 blocks of x, over a limit.
// The ratio is near 2 if memory is shorter than a block, whatever the noise, and near 6/blocks for a random walk.
func (l *learner) roughnessOf(x []float64) float64 {
	const blocks = 64
	// A long walk exceeds the first limit once in a hundred. Undated recordings are seldom walks and often slow, so
	// theirs is lower.
	limit, least := 0.55, 6
	if !l.dated && len(x) > 4*blocks {
		limit = 0.35
	}
	if !l.dated && len(l.pieces) > 2 {
		least = 50 // a short trial is all transient
	}
	var rough, total, count, walk float64
	for _, piece := range l.split(x) {
		if len(piece) < least {
			continue
		}
		size := max((len(piece)+blocks/2)/blocks, 1)
		means := num.Observed(terms.BlockMeans(piece, len(piece)/size))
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
	// More pieces give a surer ratio, so the limit falls toward a walk's own. That of a very short walk is higher.
	walk = min(walk/count, 2*limit)
	return rough / total / (walk + (max(limit, walk)-walk)/math.Sqrt(count))
}

// levelShare returns the share of the variance that lies between blocks of rows.
func (l *learner) levelShare() float64 {
	const blocks, leastRows, fewBlocks = 32, 8, 6
	var means []float64
	for _, x := range l.split(l.clipped) {
		count := max(len(x)/leastRows, min(len(x)/2, fewBlocks), 1)
		means = append(means, terms.BlockMeans(x, min(count, blocks))...)
	}
	_, between := num.MeanDeviation(num.Observed(means))
	_, total := num.MeanDeviation(num.Observed(l.clipped))
	return between * between / (total * total)
}

// hasOffsets reports whether the pieces' means differ by much more than their rows' scatter and memory explain.
func (l *learner) hasOffsets() bool {
	const blocks = 4
	if len(l.pieces) <= 2 {
		return false
	}
	var means []float64
	var inner, scatter float64
	for _, x := range l.split(l.clipped) {
		if x = num.Observed(x); len(x) < blocks {
			continue
		}
		mean, deviation := num.MeanDeviation(terms.BlockMeans(x, blocks))
		means = append(means, mean)
		inner += deviation * deviation / (blocks - 1)
		_, deviation = num.MeanDeviation(x)
		scatter += deviation * deviation
	}
	n := float64(len(means))
	if n < 2 {
		return false
	}
	_, deviation := num.MeanDeviation(means)
	between := deviation * deviation * n / (n - 1)
	least := 0.1
	if !l.dated { // small offsets among the repeats of an experiment are left to the process
		least = 2
	}
	return between > least*scatter/n && chanceOfF(between/(inner/n), n-1, n*(blocks-1)) < falseAlarm/30
}

// scalesDiffer reports whether the pieces' deviations do, typically by a factor of two or more.
func (l *learner) scalesDiffer() bool {
	var logs []float64
	for _, x := range l.split(l.y) {
		if _, deviation := num.MeanDeviation(num.Observed(x)); deviation > 0 {
			logs = append(logs, math.Log2(deviation))
		}
	}
	_, spread := num.MeanDeviation(logs)
	return spread > 1
}
