package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// fit estimates the model of the variables that have these shapes, and corrects the
// shapes to what it kept.
func fit(t *sdk.Training, shapes []*shape) *model {
	// cells is plenty for a few rates of each series, which are pooled besides.
	const cells = 200000
	m := &model{dated: len(t.Cycles) > 0, waves: harmonics(shapes), end: math.Inf(-1)}
	if slices.ContainsFunc(shapes, func(s *shape) bool { return len(s.exogenous) > 0 }) {
		m.exogenous = exogenousMeans(t)
	}
	rows := 0
	for _, q := range t.Sequences {
		m.starts = append(m.starts, q.Steps[0])
		m.end = max(m.end, q.Steps[len(q.Steps)-1])
		m.middle += num.Sum(q.Steps)
		rows += len(q.Steps)
	}
	m.middle /= float64(rows)
	slices.Sort(m.starts)
	m.starts = slices.Compact(m.starts)

	known := m.readTraining(t)
	learners := make([]*learner, len(shapes))
	each := func(f func(*learner)) { parallel.Each(len(learners), func(j int) { f(learners[j]) }) }
	parallel.Each(len(shapes), func(j int) {
		learners[j] = newLearner(t, m, known, shapes[j], min(max(cells/len(shapes), 500), 6000))
	})
	each((*learner).chooseLink)
	each((*learner).regress)
	each((*learner).choosePace)
	each((*learner).share)
	if lend(m, t.Cycles, learners); len(m.loans) > 0 {
		copy(known, m.readTraining(t))
		each((*learner).place)
	}
	pools := newPools(learners)
	for _, p := range pools {
		p.explore()
	}
	each((*learner).regress)
	each((*learner).judgeSecond)
	for _, p := range pools {
		p.improve(p.members)
		p.improve(p.members)
	}
	each((*learner).judgeWalk)
	each((*learner).finish)
	for _, l := range learners {
		m.series = append(m.series, l.series)
	}
	return m
}

// harmonics returns the frequencies that the shapes' waves need.
func harmonics(shapes []*shape) (waves []float64) {
	for _, s := range shapes {
		for _, c := range s.waves {
			waves = append(waves, frequencies(c)...)
		}
	}
	slices.Sort(waves)
	return slices.Compact(waves)
}

func frequencies(c sdk.Cycle) (f []float64) {
	const most = 8
	for k := 1.0; k <= most && 2*k < c.Steps; k++ {
		f = append(f, k/c.Steps)
	}
	return f
}

func exogenousMeans(t *sdk.Training) []float64 {
	means := make([]float64, len(t.Exogenous))
	for e := range means {
		var sum, count float64
		for _, q := range t.Sequences {
			x := num.Observed(q.Exogenous[e])
			sum += num.Sum(x)
			count += float64(len(x))
		}
		means[e] = sum / max(count, 1)
	}
	return means
}

// readTraining returns the known rows of each sequence, with an entry for each row.
func (m *model) readTraining(t *sdk.Training) []*knownRows {
	known := make([]*knownRows, len(t.Sequences))
	for k, q := range t.Sequences {
		read := m.read(&sdk.Run{States: num.Columns(1, m.sharedSize()), X: q.X, Known: q.Known})
		known[k] = &knownRows{dated: m.dated, entries: read.steps, regressors: num.Pick(read.regressors, read.index), loans: num.Pick(read.loans, read.index)}
	}
	return known
}

// learner fits one series.
type learner struct {
	series
	shape *shape
	model *model
	// y holds the variable's sequences, x the same on the link's scale, and steps,
	// known and places describe their rows.
	y, x, steps [][]float64
	known       []*knownRows
	places      [][]place
	// stretches are the rows that the rates are fitted to.
	stretches []stretch
	// panel says that its sequences run side by side in time.
	panel      bool
	resolution float64
	logits     logits
	// tangent describes the likelihood around logits, and target is where the pool
	// would have them.
	tangent *tangent
	target  logits
	pool    *pool
}

// stretch is the last rows of a sequence.
type stretch struct{ sequence, start int }

// newLearner prepares to fit the rates to about so many rows.
func newLearner(t *sdk.Training, m *model, known []*knownRows, s *shape, rows int) *learner {
	const settlingRows = 50
	l := &learner{shape: s, model: m, known: known, logits: usualLogits(s)}
	low, high, total := math.Inf(1), math.Inf(-1), 0
	for _, q := range t.Sequences {
		l.y, l.steps = append(l.y, q.X[s.variable]), append(l.steps, q.Steps)
		low, high = min(low, q.Steps[0]), max(high, q.Steps[len(q.Steps)-1])
		total += len(q.Steps)
	}
	l.panel = float64(total) > 1.2*(high-low+1)
	l.loose = s.wanders || s.offset
	if s.offset && (l.panel || !m.dated) {
		l.settling = settlingRows
	}
	l.resolution = num.Resolution(num.Observed(slices.Concat(l.y...)))
	l.first = table{period: s.first.Steps, trained: make([]float64, slots(s.first.Steps))}
	l.second = table{period: s.second.Steps, trained: make([]float64, slots(s.second.Steps))}
	l.shared = make([]float64, len(l.first.trained))
	l.spreads = slices.Repeat([]float64{1}, len(l.first.trained))
	l.findIdle(t.Supports[s.variable])
	l.place()

	rows = max(rows, int(8*s.first.Steps), int(min(4.5*s.second.Steps, 20000)))
	if l.panel {
		rows *= 2
	}
	for k, left := len(l.y)-1, rows; k >= 0 && left > rows/4; k-- {
		n := min(len(l.y[k]), rows)
		l.stretches = append(l.stretches, stretch{k, len(l.y[k]) - n})
		left -= len(num.Observed(l.y[k][len(l.y[k])-n:]))
	}
	return l
}

func (l *learner) place() {
	l.places = nil
	for _, known := range l.known {
		l.places = append(l.places, known.places(&l.series))
	}
}

// chooseLink takes the link under which the usual rates give the data the highest
// likelihood, and the plain scale unless another is clearly better.
func (l *learner) chooseLink() {
	const clearly = 1
	y := num.Observed(slices.Concat(l.y...))
	candidates := []link{0}
	if mean, _ := num.MeanDeviation(y); len(y) > 0 && slices.Min(y) >= 0 && mean > 0 {
		small := max(min(slices.Min(y), mean)/10, 2*l.resolution)
		if slices.Min(y) == 0 {
			small = max(small, mean/10)
		}
		candidates = append(candidates, link(small))
		if mean > 3*small {
			candidates = append(candidates, link(mean))
		}
	}
	best, least := link(0), math.Inf(1)
	for _, c := range candidates {
		l.setLink(c)
		if len(l.shape.exogenous) > 0 { // or their effects would pass for skew
			l.regress()
		}
		loss := l.run(l.logits, false).loss() + l.logJacobian()
		if c == 0 {
			loss -= clearly
		}
		if loss < least {
			best, least = c, loss
		}
	}
	if best != l.link {
		l.setLink(best)
	}
}

// choosePace starts a wandering level slow if that is clearly better, as it is for
// a trend with noise around it. The search would take long to get there.
func (l *learner) choosePace() {
	const slow, clearly = 0.01, 5
	other := l.logits
	other.set(levelGain, slow)
	other.set(firstLag, bounds[firstLag].usual)
	if l.shape.wanders && l.logits.rates()[levelGain] > 5*slow &&
		l.run(other, true).loss()+clearly < l.run(l.logits, true).loss() {
		l.logits = other
	}
}

// logJacobian returns Σ log dy/dx over the rows that the loss counts.
func (l *learner) logJacobian() float64 {
	sum := num.NewLogSum()
	for _, y := range l.run(l.logits, false).values(l) {
		sum.Add(l.link.slope(y))
	}
	return sum.Total()
}

func (l *learner) setLink(c link) {
	l.link, l.weights = c, nil
	l.place()
	l.x = clone(l.y)
	for _, x := range l.x {
		for i, y := range x {
			x[i] = c.apply(y)
		}
	}
	l.describe()
}

// clone copies sequences of any lengths.
func clone(sequences [][]float64) [][]float64 {
	copies := make([][]float64, len(sequences))
	for k, x := range sequences {
		copies[k] = slices.Clone(x)
	}
	return copies
}

// unexplained returns the sequences less the effect of the regressors.
func (l *learner) unexplained() [][]float64 {
	rest := clone(l.x)
	for k, x := range rest {
		for i := range x {
			x[i] -= l.places[k][i].effect
		}
	}
	return rest
}

// detrended takes out the drift as well.
func (l *learner) detrended() [][]float64 {
	rest := l.unexplained()
	for _, x := range rest {
		for i := range x {
			x[i] -= l.drift * (float64(i) - float64(len(x))/2)
		}
	}
	return rest
}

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

// measure sets the typical error, the floor and the opening's factor from a trace.
func (l *learner) measure(t *trace) {
	var sums, counts [2]float64
	for _, r := range t.rows {
		if r.kind == counted || r.kind == early {
			k := 0
			if r.opening {
				k = 1
			}
			sums[k] += r.size(2*farthest)
			counts[k]++
		}
	}
	typical := (sums[0] + sums[1]) / (counts[0] + counts[1])
	if counts[0] > counts[1]/2 {
		typical = sums[0] / counts[0]
	}
	if typical > 1e-3*l.typical {
		l.typical = typical
	}
	if counts[1] > 0 {
		l.opening = max(sums[1]/counts[1]/l.typical, 1)
	}
	level, _ := l.link.restore(l.centre, 1)
	l.floor = max(0.02*l.typical, 0.1*min(l.resolution/l.link.slope(level), 3*l.typical), 1e-9*l.reach)
}

// judgeSecond drops a second season on trial that does not clearly pay.
func (l *learner) judgeSecond() {
	const clearly = 3
	if !l.shape.onTrial {
		return
	}
	without := *l
	without.second = table{trained: make([]float64, 1)}
	if len(l.idle) > len(l.first.trained) {
		return
	}
	without.place()
	if without.run(l.logits, true).loss() < l.run(l.logits, true).loss()+clearly {
		*l, l.shape.second = without, sdk.Cycle{}
	}
}

// short reports whether there are too few rows to show that a level has no drift or
// memory. Most that wander have some.
func (l *learner) short() bool {
	const enough = 150
	return len(slices.Concat(l.y...)) < enough
}

// judgeWalk makes a wandering level a plain random walk, unless its other rates are
// worth their number.
func (l *learner) judgeWalk() {
	if !l.shape.wanders || l.first.period > 0 || l.short() {
		return
	}
	walk := l.logits
	walk.set(levelGain, 0.999)
	walk.set(slopeGain, 1e-9)
	for _, k := range []int{swingWeight, firstLag, secondLag} {
		walk.set(k, 0)
	}
	// The margin grows faster than BIC's, as forecasts count each row several times.
	fitted := l.run(l.logits, true)
	logRows := math.Log(float64(len(fitted.rows))/2 + 1)
	if l.run(walk, true).loss() < fitted.loss()+0.4*logRows*logRows {
		l.logits = walk
	}
}

// finish fixes the rates, and trains the tables that new rows start from.
func (l *learner) finish() {
	l.rates = l.logits.rates()
	rest, steps := l.detrended(), l.steps
	for k, x := range rest {
		for i := range x {
			x[i] -= l.borrowed(&l.places[k][i])
		}
	}
	if !l.model.dated {
		last := l.stretches[0].sequence
		rest, steps = rest[last:last+1], steps[last:last+1]
	}
	for _, season := range []struct {
		*table
		gain float64
	}{{&l.first, l.rates[firstGain]}, {&l.second, l.rates[secondGain]}} {
		if season.period == 0 {
			continue
		}
		// The table is of the last cycles, as many as the recursion remembers.
		recent, recentSteps := slices.Clone(rest), slices.Clone(steps)
		for k, x := range rest {
			start := max(len(x)-int(season.period*min(max(2/season.gain, 4), 1000)), 0)
			recent[k], recentSteps[k] = x[start:], steps[k][start:]
		}
		p := newProfile(recent, recentSteps, season.period, len(season.trained))
		p.subtract(rest, steps)
		season.trained, season.cycles = p.shrunk(), math.Floor(max(p.cycles, 1))
		if l.panel {
			season.cycles = min(season.cycles, 2)
		}
	}
	if !l.loose && l.first.period > 0 {
		l.centre, _ = robustMoments(num.Observed(slices.Concat(rest...)))
	}
	l.findOutset(rest[0])
	l.findLean()
}

// findOutset sets where the level begins, given the first sequence without its
// seasons and drift.
func (l *learner) findOutset(rest []float64) {
	rows, first := float64(len(rest)), num.Observed(rest)
	l.outset = l.centre
	if len(first) > 0 {
		l.outset, _ = robustMoments(first[:min(int(1/max(l.rates[levelGain], 0.02)), len(first))])
		l.outset -= l.drift * rows / 2
	}
	if steps := l.steps[0]; len(steps) > 1 && l.model.dated { // an undated recording may start anywhere
		l.incline = l.drift * float64(len(steps)-1) / max(steps[len(steps)-1]-steps[0], 1)
	}
}

// findLean sets the lean to all of the residuals' mean if that is within a standard
// error and a half, and to less of it beyond.
func (l *learner) findLean() {
	const errors = 1.5
	if l.shape.trends || l.shape.wanders && l.short() {
		return
	}
	t := l.runAll()
	var residuals []float64
	for _, r := range t.rows {
		mean, scale := l.link.restore(r.mean, r.scale)
		residuals = append(residuals, within((l.y[r.sequence][r.row]-mean)/scale, farOut))
	}
	if len(residuals) < 2 {
		return
	}
	mean, deviation := num.MeanDeviation(residuals)
	if chance := errors * errors * deviation * deviation / float64(len(residuals)); mean != 0 {
		l.lean = mean * min(chance/(mean*mean), 1)
	}
}
