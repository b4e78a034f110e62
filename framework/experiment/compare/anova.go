package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/num"
)

// The designs. Units are paired if at least half of them are in several conditions.
const (
	Paired       = "paired"
	Nested       = "nested"
	Unreplicated = "unreplicated"
)

// layout is how the units lie in the conditions.
type layout struct {
	cells  []cell
	units  []int
	design string
}

func newLayout(cells []cell, conditions int) layout {
	l := layout{cells: cells, units: make([]int, conditions), design: Nested}
	visits, repeated := map[string]int{}, 0
	for _, c := range cells {
		l.units[c.condition]++
		visits[c.unit]++
		if visits[c.unit] == 2 {
			repeated++
		}
	}
	switch {
	case slices.Min(l.units) < 2:
		l.design = Unreplicated
	case repeated >= 2 && 2*repeated >= len(visits):
		l.design = Paired
	}
	return l
}

// fewestValues counts those of the smallest cell.
func (l layout) fewestValues() int {
	fewest := math.MaxInt
	for _, c := range l.cells {
		fewest = min(fewest, c.set.Rows()*len(c.set.Names))
	}
	return fewest
}

// compare returns each condition's mean of a measure, and the p-value of their being
// equal, or nil if the design gives none. Cells whose measure is NaN are left out.
func (l layout) compare(measure func(cell) float64) (means []float64, p *float64) {
	groups := make([][]float64, len(l.units))
	var values []float64
	var conditions []int
	var units []string
	for _, c := range l.cells {
		if value := measure(c); !math.IsNaN(value) {
			groups[c.condition] = append(groups[c.condition], value)
			values = append(values, value)
			conditions = append(conditions, c.condition)
			units = append(units, c.unit)
		}
	}
	for _, group := range groups {
		means = append(means, stat.Mean(group, nil))
	}
	value := math.NaN()
	switch l.design {
	case Paired:
		value = withinUnits(values, conditions, units)
	case Nested:
		value = welch(groups)
	}
	if math.IsNaN(value) {
		return means, nil
	}
	return means, &value
}

// fTest returns the chance of a ratio of mean squares this large, or NaN if it is undefined.
func fTest(between, betweenDF, within, withinDF float64) float64 {
	ratio := between / betweenDF / (max(within, 1e-30) / withinDF)
	if !(betweenDF > 0 && withinDF > 0) || math.IsNaN(ratio) {
		return math.NaN()
	}
	return distuv.F{D1: betweenDF, D2: withinDF}.Survival(max(ratio, 0))
}

// welch is Welch's (1951) analysis of variance, which lets the groups differ in
// size and spread. For two groups it is his t test.
func welch(groups [][]float64) float64 {
	k := float64(len(groups))
	means := make([]float64, len(groups))
	weights := make([]float64, len(groups))
	total := 0.0
	for a, group := range groups {
		var variance float64
		means[a], variance = stat.MeanVariance(group, nil)
		weights[a] = float64(len(group)) / max(variance, 1e-30)
		total += weights[a]
	}
	grand := stat.Mean(means, weights)
	var between, lambda float64
	for a, group := range groups {
		rest := 1 - weights[a]/total
		between += weights[a] * (means[a] - grand) * (means[a] - grand)
		lambda += rest * rest / float64(len(group)-1)
	}
	df := (k*k - 1) / (3 * lambda)
	return fTest(between, k-1, df*(1+2*(k-2)*lambda/(k*k-1)), df)
}

// deviations returns each value less the mean of those with its label, and the number of labels.
func deviations(values []float64, labels []string) (rest []float64, distinct int) {
	groups := map[string][]float64{}
	for i, label := range labels {
		groups[label] = append(groups[label], values[i])
	}
	rest = make([]float64, len(values))
	for i, label := range labels {
		rest[i] = values[i] - stat.Mean(groups[label], nil)
	}
	return rest, len(groups)
}

func squares(x []float64) float64 { return num.Dot(x, x) }

// oneWay is the classical analysis of variance between the labels.
func oneWay(values []float64, labels []string) float64 {
	rest, k := deviations(values, labels)
	n := float64(len(values))
	return fTest(n*stat.PopVariance(values, nil)-squares(rest), float64(k-1), squares(rest), n-float64(k))
}

// withinUnits tests the conditions in the model value = unit + condition + error,
// in which a unit may lack some conditions. For two it is the paired t test.
func withinUnits(values []float64, conditions []int, units []string) float64 {
	y, distinct := deviations(values, units)
	if len(y) == 0 || slices.Max(conditions) == 0 {
		return math.NaN()
	}
	x := mat.NewDense(len(y), slices.Max(conditions), nil)
	for a := range slices.Max(conditions) {
		indicator := make([]float64, len(y))
		for i, condition := range conditions {
			if condition == a {
				indicator[i] = 1
			}
		}
		column, _ := deviations(indicator, units)
		x.SetCol(a, column)
	}
	var svd mat.SVD
	if !svd.Factorize(x, mat.SVDThin) {
		return math.NaN()
	}
	var basis mat.Dense
	svd.UTo(&basis)
	rank, explained := svd.Rank(1e-9), 0.0
	for k := range rank {
		along := mat.Dot(basis.ColView(k), mat.NewVecDense(len(y), y))
		explained += along * along
	}
	return fTest(explained, float64(rank), squares(y)-explained, float64(len(y)-distinct-rank))
}
