package query

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// relation ties a derived column, the first of its terms, to its sources:
// Σ weight·value = total[row]. A price enters by its log.
type relation struct {
	terms []term
	total []float64
}

type term struct {
	variable          int
	weight, deviation float64
	log               bool
	support           sdk.Support
}

func (t term) of(value float64) float64 {
	if t.log {
		value = math.Log(value)
	}
	return t.weight * value
}

// plus returns the value at which the term is more by so much.
func (t term) plus(value, more float64) float64 {
	if t.log {
		return value * math.Exp(more/t.weight)
	}
	return t.support.Nearest(value + more/t.weight)
}

func relationsOf(m *model.Model, set *dataset.Set, changes []dataset.Change) (relations []relation) {
	changes = slices.Concat(changes, make([]dataset.Change, len(m.Variables)))
	for j, v := range m.Variables {
		if v.Derived == nil || v.Derived.Empty {
			continue
		}
		var r relation
		weights := slices.Concat([]float64{-1}, v.Derived.Weights)
		for k, i := range slices.Concat([]int{j}, v.Derived.Sources) {
			t := term{variable: i, weight: -weights[k], deviation: m.Variables[i].Deviation}
			t.log = changes[i] == dataset.LogReturns
			if changes[i] == "" {
				t.support = m.Variables[i].Range()
			}
			r.terms = append(r.terms, t)
		}
		r.total = slices.Repeat([]float64{v.Derived.Intercept}, set.Rows())
		if changes[j] != "" {
			r.carryTotal(set, v.Derived.Intercept, math.NaN())
		} else if len(r.terms) == 1 {
			r.carryTotal(set, 0, v.Derived.Intercept)
		}
		relations = append(relations, r)
	}
	return relations
}

// faint reports whether the relation says too little of a term to solve for it: the
// rounding of the others would swamp it.
func (r relation) faint(t term) bool {
	const least = 0.05
	return t.variable != r.terms[0].variable && math.Abs(t.weight)*t.deviation < least*r.terms[0].deviation
}

// sum returns that of the terms in a row.
func (r relation) sum(x [][]float64, row int) (sum float64) {
	for _, t := range r.terms {
		sum += t.of(x[t.variable][row])
	}
	return sum
}

// carryTotal takes the total from the nearest complete row of the sequence, if it has
// one, and lets it grow by drift in each step.
func (r relation) carryTotal(set *dataset.Set, drift, otherwise float64) {
	for _, q := range set.Sequences {
		num.Fill(r.total[q.Start:q.End], otherwise)
		from := q.Start
		for row := q.Start; row < q.End; row++ {
			if sum := r.sum(set.Columns, row); !math.IsNaN(sum) {
				for ; from <= row; from++ {
					r.total[from] = sum - drift*float64(row-from)
				}
			} else if from > q.Start {
				r.total[row], from = r.total[row-1]+drift, row+1
			}
		}
	}
}

// unknown returns the terms whose cells in a row are gaps.
func (r relation) unknown(x [][]float64, row int) (unknown []term) {
	for _, t := range r.terms {
		if math.IsNaN(x[t.variable][row]) {
			unknown = append(unknown, t)
		}
	}
	return unknown
}

// deduce fills each gap that is the only one among the terms of its row. It reports
// whether any row has several.
func (r relation) deduce(x [][]float64) (tangled bool) {
	for row, total := range r.total {
		unknown := r.unknown(x, row)
		if tangled = tangled || len(unknown) > 1; len(unknown) == 1 && !r.faint(unknown[0]) {
			t := unknown[0]
			x[t.variable][row] = 1
			x[t.variable][row] = t.plus(1, total-r.sum(x, row))
		}
	}
	return tangled
}

// impose makes the relation hold in each draw, and among the medians.
// A derived gap takes up what the sum misses, as far as its bounds allow. The sources'
// gaps share the rest.
func (r relation) impose(table gapTable) {
	for row, total := range r.total {
		movable := slices.DeleteFunc(r.unknown(table.values, row), r.faint)
		if len(movable) == 0 || math.IsNaN(total) {
			continue
		}
		own, turns := r.terms[0], [][]term{movable}
		if movable[0].variable == own.variable {
			table.values[own.variable][row] = 1
			if own.support.Low == nil && own.support.High == nil {
				movable = movable[:1]
			}
			turns = [][]term{movable[:1], movable[1:]}
		}
		gaps := map[int]*Gap{}
		for _, t := range r.terms {
			gaps[t.variable] = table.at(kalman.Cell{Variable: t.variable, Row: row})
		}
		for _, turn := range turns {
			r.mend(total, turn, func(j int) *float64 { return &gaps[j].Quantiles[median] })
			for draw := range table.ask.Draws {
				r.mend(total, turn, func(j int) *float64 { return &gaps[j].Draws[draw] })
			}
		}
		for _, t := range movable {
			g := gaps[t.variable]
			g.summarize(table.ask.Quantiles)
			table.gaps[kalman.Cell{Variable: t.variable, Row: row}] = g
		}
	}
}

// mend shares what the cells miss of the total among the movable ones, by their variances.
func (r relation) mend(total float64, movable []term, cell func(variable int) *float64) {
	variance := func(t term) float64 { return math.Pow(t.weight*t.deviation, 2) + math.SmallestNonzeroFloat64 }
	take := func(t term, share float64) {
		miss := total
		for _, other := range r.terms {
			miss -= other.of(*cell(other.variable))
		}
		*cell(t.variable) = t.plus(*cell(t.variable), share*miss)
	}
	for k, t := range movable {
		rest := 0.0
		for _, other := range movable[k:] {
			rest += variance(other)
		}
		take(t, variance(t)/rest)
	}
	for _, t := range movable { // what a bound kept the last from taking
		take(t, 1)
	}
}

// summarize takes the mean and the interval from the draws, and keeps the median.
func (g *Gap) summarize(levels []float64) {
	if len(g.Draws) == 0 {
		g.Mean = g.Quantiles[median]
		num.Fill(g.Quantiles, g.Mean)
		return
	}
	sorted := slices.Sorted(slices.Values(g.Draws))
	mean, deviation := num.MeanDeviation(sorted)
	g.Mean, g.Error = mean, deviation/math.Sqrt(float64(len(sorted)))
	g.Quantiles[0] = min(stat.Quantile(levels[0], stat.Empirical, sorted, nil), g.Quantiles[median])
	g.Quantiles[2] = max(stat.Quantile(levels[2], stat.Empirical, sorted, nil), g.Quantiles[median])
}
