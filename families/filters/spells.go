package filters

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Adapt implements sdk.Adapter. It chooses its variables only if asked to.
func (f volatility) Adapt(o sdk.Options, t *sdk.Training) (a sdk.Adapted, err error) {
	if !o.Bool("where_needed") {
		return a, sdk.ErrUnsupported
	}
	var sequences [][][]float64
	for _, q := range t.Sequences {
		sequences = append(sequences, q.X)
	}
	a.Variables = withSpells(sequences)
	if len(a.Variables) == 0 {
		return a, nil
	}
	a.Returns = true
	a.Findings = []sdk.Finding{{What: "calm and stormy spells", Variables: a.Variables}}
	for s, x := range sequences {
		sequences[s] = num.Pick(x, a.Variables)
	}
	a.Params, err = f.Fit(o, sequences)
	return a, err
}

// withSpells returns the variables that behave like returns: they go either way, and their
// past says little of the next value but much of its size. Where a third of such series
// show spells, the rest are taken to have them too, since a scale that is followed in one
// asset and not in its hedge is worse than either.
func withSpells(sequences [][][]float64) []int {
	const enoughRows, likely, certain = 3000, 3, 5
	sequences = sample(sequences, enoughRows)
	evidence := make([]float64, len(sequences[0]))
	parallel.EachBlock(len(evidence), 4, func(start, end int) {
		var test spellTest
		for j := start; j < end; j++ {
			evidence[j] = test.run(sequences, j)
		}
	})
	above := func(least float64) []int {
		return slices.DeleteFunc(num.Indices(len(evidence)), func(j int) bool { return !(evidence[j] > least) })
	}
	all, shown := above(math.Inf(-1)), len(above(likely))
	if shown >= 2 && 3*shown >= len(all) {
		return all
	}
	return above(certain)
}

// spellLags is how far back a spell is looked for.
const spellLags = 20

// spellTest holds a variable's rough normal scores and their sizes, with zeros in gaps
// and between sequences.
type spellTest struct{ scores, sizes []float64 }

// run returns a z statistic for the autocorrelation of variable j's size, beyond the
// ρ² that a Gaussian copula with autocorrelation ρ would give it. It is NaN for a
// variable that is one-sided, as counts and amounts are, or that its own past predicts.
func (t *spellTest) run(sequences [][][]float64, j int) float64 {
	const leastRows, mostPredictable = 100, 0.15
	rows := t.score(sequences, j)
	if rows < leastRows {
		return math.NaN()
	}
	correlation := func(x []float64, lag int) float64 { return floats.Dot(x[lag:], x[:len(x)-lag]) }
	var predictable, excess float64
	for lag := 1; lag <= spellLags; lag++ {
		rho := correlation(t.scores, lag)
		predictable += rho*rho - 1/rows
		if predictable > mostPredictable {
			return math.NaN()
		}
		// The first lag is left out: a sparse graph acts there, and a spell lasts longer.
		if lag > 1 {
			excess += correlation(t.sizes, lag) - rho*rho
		}
	}
	return excess * math.Sqrt(rows/(spellLags-1))
}

// score fills the scores and the sizes, orthogonal and of unit length, and counts the
// rows. It returns 0 unless a good share of them lie on each side of the median.
func (t *spellTest) score(sequences [][][]float64, j int) (rows float64) {
	t.scores = t.scores[:0]
	for _, s := range sequences {
		t.scores = append(t.scores, s[j]...)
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
	floats.Scale(1/math.Sqrt(floats.Dot(t.scores, t.scores)), t.scores)
	floats.AddScaled(t.sizes, -floats.Dot(t.sizes, t.scores), t.scores)
	floats.Scale(1/math.Sqrt(floats.Dot(t.sizes, t.sizes)), t.sizes)
	return rows
}
