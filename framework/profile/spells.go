package profile

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// spells returns each column's evidence of calm and stormy spells, from the last rows of the set.
func spells(set *dataset.Set) []float64 {
	const enoughRows = 3000
	var spans []dataset.Span
	left := enoughRows
	for _, q := range slices.Backward(set.Sequences) {
		if left > 0 {
			spans = append(spans, dataset.Span{Start: max(q.Start, q.End-left), End: q.End})
			left -= q.End - q.Start
		}
	}
	evidence := make([]float64, len(set.Columns))
	parallel.EachBlock(len(evidence), 4, func(start, end int) {
		var test spellTest
		for j := start; j < end; j++ {
			evidence[j] = test.run(set.Columns[j], spans)
		}
	})
	return evidence
}

// spellLags is how far back a spell is looked for.
const spellLags = 20

// spellTest holds a variable's rough normal scores and their sizes, with zeros in gaps
// and between sequences.
type spellTest struct{ scores, sizes []float64 }

// run returns a z statistic for the autocorrelation of a variable's size, beyond the
// ρ² that a Gaussian copula with autocorrelation ρ would give it. It is NaN for a
// variable that is one-sided, as counts and amounts are, or that its own past predicts.
func (t *spellTest) run(x []float64, spans []dataset.Span) float64 {
	const leastRows, mostPredictable = 100, 0.15
	rows := t.score(x, spans)
	if rows < spellLags {
		return math.NaN()
	}
	chance := 3 * math.Sqrt(2*spellLags) / rows
	correlation := func(x []float64, lag int) float64 { return num.Dot(x[lag:], x[:len(x)-lag]) }
	var predictable, excess float64
	for lag := 1; lag <= spellLags; lag++ {
		rho := correlation(t.scores, lag)
		predictable += rho*rho - 1/rows
		if predictable > max(mostPredictable, chance) {
			return math.NaN()
		}
		// The first lag is left out: a sparse graph acts there, and a spell lasts longer.
		if lag > 1 {
			excess += correlation(t.sizes, lag) - rho*rho
		}
	}
	if rows < leastRows {
		return 0
	}
	return excess * math.Sqrt(rows/(spellLags-1))
}

// score fills the scores and the sizes, orthogonal and of unit length, and counts the
// rows. It returns 0 unless a good share of them lie on each side of the median.
func (t *spellTest) score(column []float64, spans []dataset.Span) (rows float64) {
	t.scores = t.scores[:0]
	for _, span := range spans {
		t.scores = append(t.scores, column[span.Start:span.End]...)
		for range spellLags {
			t.scores = append(t.scores, math.NaN())
		}
	}
	t.sizes = slices.Grow(t.sizes[:0], len(t.scores))[:len(t.scores)]
	sorted := num.Sample(num.Observed(t.scores[:len(t.scores)-spellLags]), 128)
	if len(sorted) == 0 {
		return 0
	}
	quantile := func(p float64) float64 { return sorted[int(p*float64(len(sorted)))] }
	median, low, high := quantile(0.5), quantile(0.1), quantile(0.9)
	if low == median || high == median {
		return 0
	}

	// Each side is measured in its own decile, and held to twice that.
	below, above := 1/(median-low), 1/(high-median)
	var sum, sumOfSizes float64
	for i, x := range t.scores {
		if !math.IsNaN(x) {
			size := (math.Abs(x-median)*(above+below) + (x-median)*(above-below)) / 2
			if size > 2 {
				size = 2
			}
			score := math.Copysign(size, x-median)
			t.scores[i], t.sizes[i] = score, size
			rows++
			sum += score
			sumOfSizes += size
		}
	}
	mean, meanSize := sum/rows, sumOfSizes/rows
	for i, score := range t.scores {
		if math.IsNaN(score) {
			t.scores[i], t.sizes[i] = 0, 0
		} else {
			t.scores[i], t.sizes[i] = score-mean, t.sizes[i]-meanSize
		}
	}
	floats.Scale(1/math.Sqrt(num.Dot(t.scores, t.scores)), t.scores)
	num.AddScaled(t.sizes, -num.Dot(t.sizes, t.scores), t.scores)
	floats.Scale(1/math.Sqrt(num.Dot(t.sizes, t.sizes)), t.sizes)
	return rows
}
