package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// learner fits one series.
type learner struct {
	series
	portrait
	*track
	*fitter
	// offered are the cycles that the rows go round often enough.
	offered []sdk.Cycle
	// wanted says that it needs the filter, wanders that its level does not return to a mean, and lenient that most
	// levels of its group do not.
	wanted, wanders, lenient bool
	// inPanel says that it is one of several recordings, whose levels or scales differ.
	inPanel bool
	// entry is what the first of a family of terms pays, where nothing else has shown that the series needs any.
	entry float64

	// x is the series on the link's scale.
	x []float64
	// levels are its values without the seasons and the effects.
	levels []float64
	// ruptures are its breaks, zeroRuns those of them that are zeros, and changedRow the first of a later profile.
	ruptures, zeroRuns []rupture
	changedRow         int
	// raw is the first season's profile before it is shrunk, and parameters holds what each table's is worth.
	raw        profile
	parameters [2]float64
	// driftVariance is that of the drift, and trends says that it is clearly not 0.
	driftVariance float64
	trends        bool

	// The rates are fitted to the rows from fitFrom on, whose places are known.
	fitFrom int
	known   []place
	logits  logits
	// tangent describes the likelihood around logits, and target is where the pool would have them.
	tangent *tangent
	target  logits
	pool    *pool
}

// describe sets the numbers that follow from the parts without a search: the breaks, the drift, and where a
// sequence starts.
func (l *learner) describe(p *parts) {
	const edge = 5
	steps := l.clock.Steps
	l.start, l.end = slices.Min(steps), slices.Max(steps)
	if len(l.zeroRuns) > 0 && l.zeroRuns[0].kind == unlaunched {
		l.start = steps[l.zeroRuns[0].end]
	}
	l.findIdle()
	l.roughness = l.roughnessOf(p.rest.x)
	l.wanders = l.isWandering(l.roughness)
	l.loose = l.wanders || l.offsets || l.changedRow > 0 ||
		slices.ContainsFunc(l.ruptures, func(b rupture) bool { return b.kind == shift })
	if l.wanders && !slices.ContainsFunc(l.effects, isTransition) {
		l.drift, l.driftVariance = p.rest.drift()
	}
	levels := num.Observed(floats.AddTo(make([]float64, len(steps)), p.rest.x, p.steps))
	if len(levels) == 0 {
		levels = []float64{0}
	}
	l.levels = levels
	l.outset, l.reach = num.MeanDeviation(levels)
	l.outcome = l.outset
	if n := min(edge, 1+len(levels)/20); l.loose && l.ordered() {
		l.outcome = num.Median(levels[len(levels)-n:])
	}
	if l.link.form == logarithm { // the scale of y is linear in this, and must leave y positive
		l.reach = min(l.reach, 0.25)
	}
	l.breaks = nil
	for _, b := range l.ruptures {
		size := 0.0
		if b.kind == change {
			size = l.sizeOfChange(p, b)
		}
		l.breaks = append(l.breaks, accident{b.kind, steps[b.start], steps[b.end-1], size})
	}
	l.typical = newCompact(p.rest.x, p.floor).scatter
	l.floor, l.alarm = 1e-3*l.typical, leastAlarm
	l.inflation, l.ceiling = 1, math.Inf(1)
	if !l.loose {
		l.alarm = math.Inf(1)
	}
}

// sizeOfChange returns how far the first rows of a temporary change lie from those before it.
func (l *learner) sizeOfChange(p *parts, b rupture) float64 {
	const rows = 5
	x := l.unexplained(p, nil)
	size := num.Median(x[b.start:min(b.start+rows, b.end)]) - num.Median(x[max(b.start-rows, 0):b.start])
	if math.IsNaN(size) {
		return 0
	}
	return size
}

// leastAlarm is the least size, in scales, of the errors that make a shift in level.
const leastAlarm = 4

// prepare gets ready to fit the rates to about so many rows, and chooses where their search starts.
func (l *learner) prepare(rows int) {
	const cycles, secondCycles, mostRows, clearly = 8, 3, 10000, 1
	rows = max(rows, int(cycles*l.first.period), int(min(secondCycles*l.second.period, mostRows)))
	l.fitFrom = max(len(l.y)-rows, 0)
	l.derive(l.dated)
	l.known = l.places(l.clock)
	candidates, least := paces(l.first.period, l.wanders), math.Inf(1)
	scatter, typical := l.typical, l.typical
	for k, at := range candidates {
		l.typical = scatter
		l.findOutset(at)
		l.measure(l.run(at, false))
		if len(candidates) == 1 {
			l.logits, typical = at, l.typical
		} else if loss := l.run(at, true).loss() + clearly*float64(k); loss < least {
			l.logits, least, typical = at, loss, l.typical
		}
	}
	l.typical = typical
	l.findOutset(l.logits)
}

// findOutset sets the first level of a loose series, by smoothing backward from its first break.
func (l *learner) findOutset(at logits) {
	if !l.loose || !l.ordered() {
		return
	}
	levels := l.levels
	if k := slices.IndexFunc(l.ruptures, func(b rupture) bool { return b.kind == shift }); k >= 0 {
		levels = levels[:min(len(levels), l.ruptures[k].start)]
	}
	kept, weight := 1-at.rates()[levelGain], 1.0
	var sum, total float64
	for i := 0; i < len(levels) && weight > num.Singular; i++ {
		sum += weight * (levels[i] - l.drift*float64(i))
		total += weight
		weight *= kept
	}
	l.outset = sum / total
}

// measure sets the typical error, and what is counted in its units, from a trace without forecasts.
func (l *learner) measure(t *trace) {
	var sum, count float64
	for _, r := range t.rows {
		sum += r.size(2*farthest) / l.known[r.row].size / r.widening
		count++
	}
	if typical := sum / count; typical > 1e-3*l.typical { // a series without noise keeps some
		l.typical = typical
	}
	rounding := l.resolution / l.link.slope(l.middle)
	l.floor = max(0.02*l.typical, 0.1*min(rounding, 3*l.typical), 1e-9*l.reach)
	for _, table := range []*table{&l.first, &l.second} {
		_, deviation := num.MeanDeviation(append(table.profile, 0))
		table.strength = min(math.Pow(deviation/l.deviation(), 2), unknown/100)
	}
}

// deviation returns that of a normal error of the typical size.
func (l *learner) deviation() float64 { return math.Sqrt(math.Pi/2) * l.typical }

// finish fixes the rates, and measures what they leave of all the training rows.
func (l *learner) finish() {
	const leastCeiling = 5
	l.judgeWalk()
	l.leavePast()
	l.findOutset(l.logits)
	l.measure(l.run(l.logits, false))
	l.fitFrom = 0
	t := l.run(l.logits, false)
	l.rates = l.logits.rates()
	var taken, sizes, run, steepest float64
	for k, r := range t.rows {
		u := (r.x - r.mean) / r.scale
		taken += l.temper(u, 1)
		steepest = max(steepest, r.scale/r.widening/l.known[r.row].size/l.typical)
		sizes += min(math.Abs(u), largestSize)
		if k+shiftAfter <= len(t.rows) {
			run = max(run, t.least(k, k+shiftAfter))
		}
	}
	n := max(float64(len(t.rows)), 1)
	l.ceiling = max(steepest, leastCeiling)
	l.lean, l.alarm = taken/n, max(leastAlarm, 2*run)
	for _, k := range []int{spreadWeight, surgeWeight} {
		l.rates[k] = min(l.rates[k], bounds[k].high/max(sizes/n, 1))
	}
	for k, rate := range l.rates { // short numbers halve the file of a large panel
		l.rates[k] = math.Trunc(rate*1e6) / 1e6
	}
	l.grain = 0.4 * min(l.resolution, 2*l.typical*l.link.slope(l.middle))
	l.driftDoubt = (l.driftVariance + l.transitionVariance()) / math.Pow(l.deviation(), 2)
	l.inflation = l.optimism()
	l.findKnee()
	l.known, l.x, l.levels = nil, nil, nil
}

// findKnee puts the link's at the highest value, moved by all that the drift will yet add as it fades.
func (l *learner) findKnee() {
	if l.link.form == plain {
		return
	}
	y := slices.Clone(l.y)
	blank(y, l.ruptures)
	highest := slices.Max(append(num.Observed(y), l.middle))
	growth := max(l.drift, 0) * math.Pi * l.rows
	l.link.knee, _ = l.link.restore(l.link.apply(highest)+growth, 0)
}

// optimism returns how much larger new errors are than those of the rows that were fitted. A parameter takes one
// row's worth from those, and adds as much to the new (Akaike's final prediction error). The link, the rates and the
// scale count for a few.
func (l *learner) optimism() float64 {
	const others = 3
	k := float64(others)
	if l.dated {
		k += l.parameters[0] + l.parameters[1]
	}
	for _, e := range l.effects {
		k += float64(e.term.Width())
		if isTransition(e) {
			k += 2 // its middle and its width
		}
	}
	return math.Sqrt((l.rows + k) / max(l.rows-k, l.rows/3))
}

// judgeWalk makes a wandering level a plain random walk, unless its other rates are worth their number.
func (l *learner) judgeWalk() {
	if !l.wanders || l.first.period > 0 || l.short() {
		return
	}
	walk := l.logits
	walk.set(levelGain, 0.999)
	for _, k := range []int{slopeGain, swingWeight, firstLag, secondLag} {
		walk.set(k, 0)
	}
	// The margin grows faster than BIC's, as forecasts count each row several times.
	fitted := l.run(l.logits, true)
	logRows := math.Log(float64(len(fitted.rows))/2 + 1)
	if l.run(walk, true).loss() < fitted.loss()+0.4*logRows*logRows {
		l.logits = walk
	}
}

// leavePast makes a steady series without a table a plain regression with a constant scale. Its own past is then the
// process's to describe, and shows in the graph. So is that of a steady series with floods: in the recursion they
// would multiply each other, and under a copula they keep to their marginal.
func (l *learner) leavePast() {
	const wild = 25
	if l.wanders || l.offsets || l.first.period > 0 && (l.link.form != logarithm || l.largestResidual() < wild) {
		return
	}
	for _, k := range []int{
		levelGain, slopeGain, firstGain, secondGain, echoWeight, ringWeight, swingWeight, firstLag, secondLag,
		spreadWeight, surgeWeight,
	} {
		l.logits.set(k, 0)
	}
}

// largestResidual returns that of the rows that the rates were fitted to, in the data's units.
func (l *learner) largestResidual() (largest float64) {
	for _, r := range l.run(l.logits, false).rows {
		mean, scale := l.link.restore(r.mean, r.scale)
		largest = max(largest, (l.y[r.row]-mean)/scale)
	}
	return largest
}
