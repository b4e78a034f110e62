package relation

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
)

const (
	// mostRelated columns are searched for any linear relation, given spareRows more
	// rows than columns. Beyond that only copies, in any units, are found.
	mostRelated, spareRows = 256, 20
	// A column is a suspect if others leave this share of its deviation.
	suspect = 0.02
	// mostSlack is the share of its deviation by which a derived column may miss its function.
	mostSlack = 0.1
)

// finder holds the columns that are searched.
type finder struct {
	x               [][]float64
	rows            int
	mean, deviation []float64
	// observed holds the columns without their gaps.
	observed [][]float64
}

// Find returns, for each of the set's columns, how it follows from the others,
// or nil. observed holds the columns without their gaps, and mean and deviation
// describe those.
func Find(set *dataset.Set, observed [][]float64, mean, deviation []float64, exogenous []bool) []*Derivation {
	f := &finder{set.Columns, set.Rows(), mean, deviation, observed}
	found := make([]*Derivation, len(f.x))
	recordings, _ := set.Groups(dataset.Recording) // every sequence has this tag
	var moving []int
	for j := range found {
		found[j] = holding(f.x[j], recordings)
		if found[j] != nil && found[j].Varies && exogenous[j] {
			found[j] = nil // it can explain how recordings differ
		}
		if found[j] == nil {
			moving = append(moving, j)
		}
	}
	// Later columns are derived from earlier ones. A total comes after its parts,
	// and a share that is far from zero after those that might be drawn below it.
	slices.SortStableFunc(moving, func(a, b int) int {
		rank := func(j int) float64 {
			if exogenous[j] {
				return -1
			}
			return roundTo(math.Abs(f.mean[j])/f.deviation[j], 6)
		}
		return cmp.Compare(rank(a), rank(b))
	})
	for _, group := range f.relatable(moving) {
		f.relate(group, exogenous, found)
	}
	return found
}

// holding returns the derivation of a column that moves in no recording, or nil.
func holding(x []float64, recordings []dataset.Group) *Derivation {
	d, repeats, values := &Derivation{Empty: true}, 0, 0
	for _, recording := range recordings {
		first := true
		for _, span := range recording.Spans {
			for _, value := range x[span.Start:span.End] {
				switch {
				case math.IsNaN(value):
				case first:
					d = &Derivation{Intercept: value, Varies: d.Varies || !d.Empty && value != d.Intercept}
					first = false
					values++
				case value != d.Intercept:
					return nil
				default:
					repeats++
				}
			}
		}
	}
	if d.Varies && repeats < values { // mostly single rows, which cannot move
		return nil
	}
	return d
}

// completeRows returns up to so many rows, from all over the set, that have a
// value in each of the columns.
func (f *finder) completeRows(columns []int, most int) (rows []int) {
	gappy := slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return len(f.observed[j]) == f.rows })
	stride := 1
	if len(gappy) == 0 {
		stride = max(f.rows/most, 1)
	}
	for i := 0; i < f.rows; i += stride {
		if !slices.ContainsFunc(gappy, func(j int) bool { return math.IsNaN(f.x[j][i]) }) {
			rows = append(rows, i)
		}
	}
	thinned := make([]int, min(len(rows), most))
	for k := range thinned {
		thinned[k] = rows[k*len(rows)/len(thinned)]
	}
	return thinned
}

// relatable returns groups of columns to search for relations: all together if
// that can be done, and otherwise those that rise and fall in the same rows.
func (f *finder) relatable(columns []int) (groups [][]int) {
	need := len(columns) + spareRows
	if len(columns) <= mostRelated && len(f.completeRows(columns, need)) == need {
		return [][]int{columns}
	}
	places := map[string]int{}
	for _, j := range columns {
		x := f.observed[j]
		signs, direction := make([]int, min(len(x)-1, 64)), 0
		for k := range signs {
			sign := cmp.Compare(x[(k+1)*(len(x)-1)/len(signs)], x[k*(len(x)-1)/len(signs)])
			direction = cmp.Or(direction, sign)
			signs[k] = sign * direction
		}
		key := fmt.Sprint(signs)
		if place, seen := places[key]; seen && len(groups[place]) < mostRelated {
			groups[place] = append(groups[place], j)
			continue
		}
		places[key] = len(groups)
		groups = append(groups, []int{j})
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// relate finds the columns of a group that those before them determine.
func (f *finder) relate(group []int, exogenous []bool, found []*Derivation) {
	rows := f.completeRows(group, 2*len(group)+10*spareRows)
	if len(group) < 2 || len(rows) < 5 {
		return
	}
	moments := num.NewMoments(f.centred(group, rows))
	factor, _ := num.Cholesky(slices.Clone(moments.Cov), len(group))
	var free []int
	for k, j := range group {
		if !exogenous[j] && len(free) > 0 && factor.Diagonal(k) < suspect*f.deviation[j] {
			found[j] = f.simplest(j, num.Pick(group, free), linear.Regress(moments, k, free).Weights)
		}
		if found[j] == nil {
			free = append(free, k)
		}
	}
}

// simplest returns the derivation of column j from the fewest of the candidates,
// whose weights in a regression say how much each matters.
func (f *finder) simplest(j int, candidates []int, weights []float64) *Derivation {
	tried := 0
	for _, least := range []float64{1e-1, 1e-2, 1e-3, 1e-5} {
		var sources []int
		for k, source := range candidates {
			if math.Abs(weights[k])*f.deviation[source] > least*f.deviation[j] {
				sources = append(sources, source)
			}
		}
		if len(sources) == tried {
			continue
		}
		tried = len(sources)
		slices.Sort(sources)
		if d := f.verify(j, sources); d != nil {
			return d
		}
	}
	return nil
}

// centred returns some rows of the columns, less their means.
func (f *finder) centred(columns, rows []int) [][]float64 {
	picked := num.PickRows(num.Pick(f.x, columns), rows)
	for k, j := range columns {
		floats.AddConst(-f.mean[j], picked[k])
	}
	return picked
}

// verify returns the derivation of column j from the sources, with the fewest
// digits that serve, if it holds in every row to within their rounding.
func (f *finder) verify(j int, sources []int) *Derivation {
	family := append(slices.Clone(sources), j)
	rows := f.completeRows(family, f.rows)
	if len(rows) < len(family)+min(spareRows, 3*len(family)) {
		return nil
	}
	r := linear.Regress(num.NewMoments(f.centred(family, rows)), len(sources), num.Indices(len(sources)))
	deviation := f.deviation[j]
	slack := f.rounding(j)
	for k, source := range sources {
		slack += math.Abs(r.Weights[k]) * f.rounding(source)
	}
	slack = min(1.1*slack, mostSlack*deviation) + 1e-6*deviation
	if r.Deviation > slack {
		return nil
	}
	x, misses := f.x, make([]float64, len(rows))
	for _, digits := range []int{2, 4, 6, 15} {
		d := &Derivation{Sources: sources, Slack: slack}
		for _, weight := range r.Weights {
			d.Weights = append(d.Weights, roundTo(weight, digits))
		}
		for k, i := range rows {
			misses[k] = x[j][i] - d.Value(x, i)
		}
		mean := num.Sum(misses) / float64(len(rows))
		for _, d.Intercept = range []float64{0, roundTo(mean, digits), mean} {
			if max(floats.Max(misses)-d.Intercept, d.Intercept-floats.Min(misses)) <= slack {
				return d
			}
		}
	}
	return nil
}

// rounding returns half the last decimal place of a column: the most that writing
// it down has moved a value.
func (f *finder) rounding(j int) float64 {
	sample := num.Sample(f.observed[j], 256)
	largest := max(-sample[0], sample[len(sample)-1])
	for place := 1.0; place > 1e-7*largest; place /= 10 {
		finer := func(x float64) bool { return math.Abs(x/place-math.Round(x/place)) > 1e-6 }
		if !slices.ContainsFunc(sample, finer) {
			return place / 2
		}
	}
	return 5e-6 * largest // six significant digits, as many programs print
}

// roundTo rounds x to so many significant digits.
func roundTo(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}
