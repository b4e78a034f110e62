package cointegration

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// table holds the wandering variables: where each level stood before a row, and its residual in that row. Both have
// mean square 1, and a residual is 0 in a gap.
type table struct {
	variables         []int
	levels, residuals [][]float64
	// levelUnits and residualUnits are what they were divided by.
	levelUnits, residualUnits []float64
	// moments are those of the levels and then the residuals, about 0.
	moments []float64
	rows    float64
}

// newTable takes the variables whose levels wander and whose residuals do not.
func newTable(training *sdk.Training) *table {
	const persistent, wildest = 0.7, 5
	t := &table{}
	for j := range training.Names {
		values := joined(training, func(q sdk.Sequence) []float64 { return q.Values[j] })
		if !training.Changes[j] && !wanders(num.Observed(values)) {
			continue
		}
		residuals := slices.Clone(joined(training, func(q sdk.Sequence) []float64 { return q.X[j] }))
		mean, deviation := num.MeanDeviation(num.Observed(residuals))
		if !(deviation > 0) || num.Autocorrelation(residuals, mean, deviation*deviation, 1) > persistent {
			continue
		}
		away := make([]float64, 0, len(residuals))
		for _, q := range training.Sequences {
			var room [levelSize]float64
			for _, value := range q.Values[j] {
				away = append(away, level(room[:]).away())
				level(room[:]).follow(value, training.Changes[j])
			}
		}
		for i, e := range residuals {
			residuals[i] = max(-wildest*deviation, min(e-mean, wildest*deviation))
			if math.IsNaN(e) {
				residuals[i] = 0
			}
		}
		t.variables = append(t.variables, j)
		t.levels, t.levelUnits = append(t.levels, away), append(t.levelUnits, normalize(away))
		t.residuals, t.residualUnits = append(t.residuals, residuals), append(t.residualUnits, normalize(residuals))
		t.rows = float64(len(away))
	}
	return t
}

// joined returns a column of all sequences, without a copy if there is one.
func joined(training *sdk.Training, column func(sdk.Sequence) []float64) (all []float64) {
	if len(training.Sequences) == 1 {
		return column(training.Sequences[0])
	}
	for _, q := range training.Sequences {
		all = append(all, column(q)...)
	}
	return all
}

// wanders reports whether the means of blocks of x stay near those before them, by von Neumann's ratio.
func wanders(x []float64) bool {
	const blocks = 64
	if len(x) < 2 {
		return false
	}
	var means []float64
	for block := range slices.Chunk(x, (len(x)+blocks-1)/blocks) {
		means = append(means, stat.Mean(block, nil))
	}
	moves := floats.Distance(means[1:], means[:len(means)-1], 2)
	return moves*moves < stat.Variance(means, nil)*float64(len(means))
}

// normalize divides x by its root mean square, and returns that.
func normalize(x []float64) float64 {
	unit := max(floats.Norm(x, 2)/math.Sqrt(float64(len(x))), 1e-300)
	floats.Scale(1/unit, x)
	return unit
}

func (t *table) measure() {
	t.moments = num.Gram(slices.Concat(t.levels, t.residuals))
	floats.Scale(1/t.rows, t.moments)
}

// remeasure brings the moments of one residual up to date.
func (t *table) remeasure(i int) {
	size, at := 2*len(t.levels), len(t.levels)+i
	for k, product := range num.Cross(nil, slices.Concat(t.levels, t.residuals), t.residuals[i:i+1]) {
		t.moments[at*size+k] = product / t.rows
		t.moments[k*size+at] = product / t.rows
	}
}

func (t *table) ofLevels(i, j int) float64 { return t.moments[i*2*len(t.levels)+j] }

func (t *table) ofResiduals(i, j int) float64 { return t.ofLevels(len(t.levels)+i, len(t.levels)+j) }

func (t *table) ofBoth(level, residual int) float64 { return t.ofLevels(level, len(t.levels)+residual) }
