package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// evidence is an F test of some terms, in a regression of a series on its own
// previous rows.
type evidence struct {
	// chance is the p-value, and share what the terms explain beyond chance.
	chance, share float64
	// gain is the terms' worth by BIC, in nats.
	gain float64
}

var noEvidence = evidence{chance: 1, gain: math.Inf(-1)}

// compare tests the fall in the sum of squares that some terms bring, with free
// degrees of freedom left.
func compare(without, with, terms, free float64) evidence {
	if !(free >= 2 && terms >= 1 && without > 0 && with < without) {
		return noEvidence
	}
	with = max(with, 1e-12*without)
	rows := free + terms
	return evidence{
		chance: chanceOfF((without-with)/terms/(with/free), terms, free),
		share:  1 - with/free/(without/rows),
		gain:   (rows*math.Log(without/with) - terms*math.Log(rows)) / 2,
	}
}

func chanceOfF(f, terms, free float64) float64 {
	if !(f > 0) {
		return 1
	}
	return mathext.RegIncBeta(free/2, terms/2, free/(free+terms*f))
}

// pairs holds rows with the two before each, standardised within their sequence.
type pairs struct {
	now, before, earlier, steps []float64
	sequences                   float64
}

// add takes in one sequence, which it standardises in place.
func (p *pairs) add(x, steps []float64) {
	mean, deviation := num.MeanDeviation(num.Observed(x))
	if !(deviation > 0) {
		return
	}
	p.sequences++
	for _, column := range []*[]float64{&p.now, &p.before, &p.earlier, &p.steps} {
		*column = slices.Grow(*column, len(x))
	}
	for i := range x {
		x[i] = (x[i] - mean) / deviation
		if i > 0 && !math.IsNaN(x[i]+x[i-1]) {
			earlier := x[max(i-2, 0)]
			if math.IsNaN(earlier) {
				earlier = x[i-1]
			}
			p.now, p.steps = append(p.now, x[i]), append(p.steps, steps[i])
			p.before, p.earlier = append(p.before, x[i-1]), append(p.earlier, earlier)
		}
	}
}

// past returns the earlier rows to regress on. The second keeps a rhythm from passing
// for a season, but in a short series it would hide a true one.
func (p *pairs) past() [][]float64 {
	const long = 150
	if len(p.now) < long {
		return [][]float64{p.before}
	}
	return [][]float64{p.before, p.earlier}
}

// latest returns the pairs of up to so many of the last rows that share a phase.
func (c *column) latest(rows int) *pairs {
	p := &pairs{}
	x, steps := c.phased()
	for k := len(x) - 1; k >= 0 && len(p.now) < rows/2; k-- {
		n := min(len(x[k]), rows)
		p.add(c.blockMeans(x[k], len(x[k]))[len(x[k])-n:], steps[k][len(x[k])-n:])
	}
	return p
}

// testTable tests for a mean in each slot of the cycle, or failing that a scale.
func (c *column) testTable(period float64) evidence {
	const leastForScale, manySlots = 0.04, 31
	p := c.latest(max(2000, int(12*period)))
	inMean := p.testSlots(period)
	if period > manySlots && inMean.share < leastForScale { // a smooth season is lost among so many
		if e := c.testWaves(period); e.share > inMean.share && e.chance < 1e-4 {
			inMean = e
		}
	}
	if inMean.chance < 1e-6 && inMean.share > leastForScale {
		return inMean
	}
	for i := range p.now {
		p.now[i], p.before[i], p.earlier[i] = math.Abs(p.now[i]), math.Abs(p.before[i]), math.Abs(p.earlier[i])
	}
	if inScale := p.testSlots(period); inScale.share > leastForScale && inScale.chance < 1e-6 {
		return inScale
	}
	return inMean
}

// testSlots compares a mean for each slot with one for all.
func (p *pairs) testSlots(period float64) evidence {
	if len(p.now) == 0 {
		return noEvidence
	}
	without, _ := p.squares(0)
	with, filled := p.squares(period)
	return compare(without, with, filled-1, float64(len(p.now))-filled-p.sequences)
}

// squares returns what a mean for each slot and the rows before leave unexplained,
// and the number of slots that have rows.
func (p *pairs) squares(period float64) (left, filled float64) {
	columns := append(p.past(), p.now)
	n := len(columns)
	sums := make([][4]float64, slots(period)) // of each column, and of 1
	for i, step := range p.steps {
		sum := &sums[slot(step, period, len(sums))]
		for c, column := range columns {
			sum[c] += column[i]
		}
		sum[n]++
	}
	gram := num.Gram(columns)
	for _, sum := range sums {
		if sum[n] > 0 {
			for k := range gram {
				gram[k] -= sum[k/n] * sum[k%n] / sum[n]
			}
			filled++
		}
	}
	for c := range n { // a series without noise leaves nothing but rounding
		gram[c*(n+1)] += 1e-10 * float64(len(p.now))
	}
	factor, _ := num.Cholesky(gram, n)
	return factor.Diagonal(n-1) * factor.Diagonal(n-1), filled
}

// testWaves tests for the first harmonics of a long cycle, in the means of some 26
// blocks a cycle.
func (c *column) testWaves(period float64) evidence {
	const perCycle = 26
	p := &pairs{}
	sequences, steps := c.phased()
	for k, x := range sequences {
		if n := len(x); n > 1 {
			stride := (steps[k][n-1] - steps[k][0]) / float64(n-1)
			blocks := n / max(min(int(period/perCycle/max(stride, 1)), n), 1)
			size := n / blocks
			p.add(c.blockMeans(x, blocks), num.Thin([][]float64{steps[k][n-blocks*size:]}, size/2, size)[0])
		}
	}
	if len(p.now) == 0 {
		return noEvidence
	}
	terms := num.Columns(5, len(p.now))
	for i, step := range p.steps {
		terms[0][i] = (step - p.steps[0]) / period
		terms[1][i], terms[2][i] = math.Sincos(2 * math.Pi * step / period)
		terms[3][i], terms[4][i] = math.Sincos(4 * math.Pi * step / period)
	}
	e := p.testTerms(terms[:1], terms[1:3])
	if both := p.testTerms(terms[:1], terms[1:]); both.chance < e.chance {
		e = both
	}
	// A random walk that goes round few cycles mimics a slow wave, and its F is not
	// Fisher's (Enders and Lee, 2012).
	if repeats := c.repeats(period); repeats < 8 {
		e.chance = math.Pow(e.chance, 0.5+repeats/16)
	}
	return e
}

// testTerms tests what some regressors add to the rows before and those given.
func (p *pairs) testTerms(given, terms [][]float64) evidence {
	ones := make([]float64, len(p.now))
	num.Fill(ones, 1)
	columns := slices.Concat([][]float64{ones}, p.past(), given, terms, [][]float64{p.now})
	n := len(columns)
	factor, _ := num.Cholesky(num.Gram(columns), n)
	with := factor.Diagonal(n-1) * factor.Diagonal(n-1)
	gained := factor.Row(n - 1)[n-1-len(terms):]
	return compare(with+num.Dot(gained, gained), with, float64(len(terms)), float64(len(p.now)-n+2)-p.sequences)
}

// drivers holds the responses to the exogenous series, as [sequence][row].
type drivers struct {
	count int
	known []*knownRows
}

func newDrivers(t *sdk.Training) drivers {
	if len(t.Exogenous) == 0 {
		return drivers{}
	}
	m := &model{exogenous: exogenousMeans(t)}
	return drivers{count: len(t.Exogenous), known: m.readTraining(t)}
}

// actingOn returns the exogenous series whose responses explain some of the column.
func (d drivers) actingOn(c *column, limit float64) (acting []int) {
	if d.count == 0 {
		return nil
	}
	p := &pairs{}
	var rows [][]float64
	for k, x := range c.x {
		positions := make([]float64, len(x))
		for i := range positions {
			positions[i] = float64(len(rows) + i)
		}
		p.add(c.blockMeans(x, len(x)), positions)
		rows = append(rows, d.known[k].regressors...)
	}
	if len(p.now) == 0 {
		return nil
	}
	terms := num.Columns(responses, len(p.now))
	for e := range d.count {
		for i, position := range p.steps {
			for k := range terms {
				terms[k][i] = rows[int(position)][responses*e+k]
			}
		}
		if min(p.testTerms(nil, terms).chance, p.testTerms(nil, terms[:1]).chance) < limit/float64(2*d.count) {
			acting = append(acting, e)
		}
	}
	return acting
}
