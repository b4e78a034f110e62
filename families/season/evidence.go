package season

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/terms"
)

// evidence is a test of a season, in a regression of a series on its own previous rows.
type evidence struct {
	// chance is the p-value, and share what the season explains beyond chance.
	chance, share float64
}

var noEvidence = evidence{chance: 1}

// compare tests the fall in the sum of squares that some regressors bring, with free degrees of freedom left.
func compare(without, with, regressors, free float64) evidence {
	if !(free >= 2 && regressors >= 1 && without > 0 && with < without) {
		return noEvidence
	}
	with = max(with, 1e-12*without)
	return evidence{
		chance: chanceOfF((without-with)/regressors/(with/free), regressors, free),
		share:  1 - with/free/(without/(free+regressors)),
	}
}

func chanceOfF(f, regressors, free float64) float64 {
	if !(f > 0) {
		return 1
	}
	return mathext.RegIncBeta(free/2, regressors/2, free/(free+regressors*f))
}

// lagged holds standardised rows with those before them.
type lagged struct {
	// columns are the earlier rows, and then the rows themselves.
	columns [][]float64
	steps   []float64
}

// newLagged takes the row before and, in a long series, the one before that. The second keeps a rhythm from
// passing for a season, but in a short series it would hide a true one.
func newLagged(x, steps []float64) *lagged {
	const long = 150
	lags := 1
	if len(x) > long {
		lags = 2
	}
	mean, deviation := num.MeanDeviation(num.Observed(x))
	p := &lagged{columns: num.Columns(lags+1, len(x)), steps: make([]float64, 0, len(x))}
	for i := lags; i < len(x) && deviation > 0; i++ {
		if math.IsNaN(x[i] + x[i-1] + x[i-lags]) {
			continue
		}
		for k, column := range p.columns {
			column[len(p.steps)] = (x[i-lags+k] - mean) / deviation
		}
		p.steps = append(p.steps, steps[i])
	}
	p.columns = num.Rows(p.columns, 0, len(p.steps))
	return p
}

// testTable tests the last rows of x for a mean in each slot of a cycle, or failing that for a scale.
func testTable(x, steps []float64, period float64) evidence {
	const leastRows, cycles, leastShare, sure = 2000, 12, 0.04, 1e-6
	start := max(len(x)-max(leastRows, int(cycles*period)), 0)
	p := newLagged(x[start:], steps[start:])
	if len(p.steps) == 0 {
		return noEvidence
	}
	inMean := p.testSlots(period)
	if inMean.chance < sure && inMean.share > leastShare {
		return inMean
	}
	for _, column := range p.columns {
		for i, v := range column {
			column[i] = math.Abs(v)
		}
	}
	if inScale := p.testSlots(period); inScale.chance < sure && inScale.share > leastShare {
		return inScale
	}
	return inMean
}

// testSlots compares a mean for each slot with one for all.
func (p *lagged) testSlots(period float64) evidence {
	n, rows := len(p.columns), float64(len(p.steps))
	var total [4]float64
	sums := make([][4]float64, slots(period)) // of each column, and of 1
	for i, step := range p.steps {
		sum := &sums[slot(step, period, len(sums))]
		for c, column := range p.columns {
			sum[c] += column[i]
			total[c] += column[i]
		}
		sum[n]++
	}
	total[n] = rows
	gram := num.Gram(p.columns)
	left := func(sums ...[4]float64) (squares, filled float64) {
		centred := slices.Clone(gram)
		for _, sum := range sums {
			if sum[n] > 0 {
				for k := range centred {
					centred[k] -= sum[k/n] * sum[k%n] / sum[n]
				}
				filled++
			}
		}
		for c := range n { // a series without noise leaves nothing but rounding
			centred[c*(n+1)] += 1e-10 * rows
		}
		factor, _ := num.Cholesky(centred, n)
		return factor.Diagonal(n-1) * factor.Diagonal(n-1), filled
	}
	without, _ := left(total)
	with, filled := left(sums...)
	return compare(without, with, filled-1, rows-filled-float64(n-1))
}

// testWaves tests for the first harmonics of a long cycle, in the means of some 26 blocks a cycle.
func testWaves(x, steps []float64, period, repeats float64) evidence {
	const perCycle, manyRepeats = 26, 8
	blocks := len(x) / max(int(float64(len(x))/repeats/perCycle), 1)
	size := len(x) / blocks
	p := newLagged(terms.BlockMeans(x, blocks), num.Thin([][]float64{steps[len(x)-blocks*size:]}, size/2, size)[0])
	n, last := len(p.steps), len(p.columns)-1
	if n == 0 {
		return noEvidence
	}
	rows := &terms.Rows{Steps: p.steps}
	line := terms.Term{Kind: terms.Trend, Index: 1, From: slices.Min(p.steps), To: slices.Max(p.steps) + 1}
	given := slices.Concat(p.columns[:last], line.Columns(rows), [][]float64{slices.Repeat([]float64{1}, n)})
	candidates := []terms.Candidate{terms.Forced(given...)}
	without, best := terms.Select(p.columns[last], candidates, float64(n)), noEvidence
	for _, harmonic := range terms.Harmonics(period, 2) {
		candidates = append(candidates, terms.Forced(harmonic.Columns(rows)...))
		with := terms.Select(p.columns[last], candidates, float64(n))
		if e := compare(without.Squares, with.Squares, without.Free-with.Free, with.Free); e.chance < best.chance {
			best = e
		}
	}
	// A random walk that goes round few cycles mimics a slow wave, and its F is not Fisher's (Enders and Lee, 2012).
	best.chance = math.Pow(best.chance, min(0.5+repeats/(2*manyRepeats), 1))
	return best
}
