package relation

import (
	"cmp"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// risk is the chance of finding a rule where there is none.
const risk = 1e-3

// A wall shows only if several rows would otherwise have crossed it.
const several = 3

// FindRules returns the rules that some columns of the set keep in every row, and that chance would not explain. It is
// nil if there is none. mean holds that of each column, and meters says whether to look for those.
func FindRules(set *dataset.Set, columns []int, mean []float64, meters bool) Rules {
	rules := make(Rules, len(set.Columns))
	if meters {
		parallel.Each(len(columns), func(k int) {
			j := columns[k]
			if rules[j] = findMeter(set, j, len(columns)); rules[j] == nil {
				rules[j] = findHeld(set, j)
			}
		})
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return rules[j] != nil })
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(mean[a], mean[b]) })
	for _, group := range orderedGroups(set.Columns, columns) {
		rules.arrange(set, group)
	}
	if rules.InTurn() == nil {
		return nil
	}
	return rules
}

// overshoot returns the share of values of one sign that their normal law would put beyond 0. It is large where they
// press toward that, as against a wall.
func overshoot(x []float64) float64 {
	mean, spread := num.Sum(x)/float64(len(x)), 0.0
	for _, value := range x {
		spread += math.Abs(value-mean) * math.Sqrt(math.Pi/2) / float64(len(x))
	}
	return num.Phi(-math.Abs(mean) / spread)
}

// fit completes the rule of column j, and returns the training rows' offsets. They are relative if that makes them
// clearly likelier under a Laplace law.
func (r *Rule) fit(set *dataset.Set, j int) []float64 {
	const clearly = 0.01 // nats a row
	x := num.Observed(set.Columns[j])
	r.Start, r.Pace = x[0], meanSize(changes(set, j))
	plain, plainCost := r.offsetsOf(set, j)
	if slices.Min(x) <= 0 || !slices.ContainsFunc(x, func(value float64) bool { return value != math.Trunc(value) }) {
		return plain
	}
	r.Relative = true
	relative, relativeCost := r.offsetsOf(set, j)
	logs := num.NewLogSum()
	for _, value := range x {
		logs.Add(value)
	}
	gain := plainCost - relativeCost - logs.Total()/float64(len(x))
	if r.Relative = gain > clearly && len(relative) == len(plain); r.Relative {
		return relative
	}
	return plain
}

// offsetsOf returns the training rows' offsets, and the mean log of their scale. Meters run at their own pace in each
// sequence, and so get a scale for each.
func (r *Rule) offsetsOf(set *dataset.Set, j int) (offsets []float64, cost float64) {
	y, _ := r.Over(set, j)
	offsets = num.Observed(y)
	if !r.Meter() {
		return offsets, math.Log(meanSize(offsets))
	}
	for _, q := range set.Sequences {
		if own := num.Observed(y[q.Start:q.End]); meanSize(own) > 0 {
			cost += math.Log(meanSize(own)) * float64(len(own)) / float64(len(offsets))
		}
	}
	return offsets, cost
}

// Over is Offsets for each sequence of a set.
func (r *Rule) Over(set *dataset.Set, j int) (y []float64, broken []int) {
	y = make([]float64, set.Rows())
	for _, q := range set.Sequences {
		for _, row := range r.Offsets(y[q.Start:q.End], num.Rows(set.Columns, q.Start, q.End), j, math.NaN()) {
			broken = append(broken, q.Start+row)
		}
	}
	return y, broken
}

// changes returns those of column j from one row to the next.
func changes(set *dataset.Set, j int) (all []float64) {
	for _, q := range set.Sequences {
		for i := q.Start + 1; i < q.End; i++ {
			all = append(all, set.Columns[j][i]-set.Columns[j][i-1])
		}
	}
	return num.Observed(all)
}

func meanSize(x []float64) (size float64) {
	for _, value := range x {
		size += math.Abs(value) / float64(len(x))
	}
	return size
}

// orderedGroups returns the groups that a chain of bound pairs joins. The columns ascend by their means, and so do
// those of each group. A column is tried with its nearest neighbours alone.
func orderedGroups(x [][]float64, columns []int) (groups [][]int) {
	const neighbours = 32
	tests := float64(len(columns) * min(len(columns)/2, neighbours))
	lower := make([][]int, len(columns))
	parallel.Each(len(columns), func(k int) {
		for i := max(k-neighbours, 0); i < k; i++ {
			if bound(x[columns[i]], x[columns[k]], tests) {
				lower[k] = append(lower[k], i)
			}
		}
	})
	label := num.Indices(len(columns))
	for k := range columns {
		for _, i := range lower[k] {
			for other, old := 0, label[i]; other < k; other++ {
				if label[other] == old {
					label[other] = k
				}
			}
		}
	}
	groups = make([][]int, len(columns))
	for k, j := range columns {
		groups[label[k]] = append(groups[label[k]], j)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// ordered reports whether low ≤ high wherever both have a value, and they have one together.
func ordered(low, high []float64) (met bool) {
	for i, value := range low {
		if value > high[i] {
			return false
		}
		met = met || value <= high[i]
	}
	return met
}

// bound reports whether low ≤ high is a rule. Columns that merely lie apart keep their order when one is a few rows
// late, so that must often break it. Columns that merely move together leave room between them, so their distance must
// press toward 0, in proportion to their size too, unless it is less than a row's move.
func bound(low, high []float64, tests float64) bool {
	const few, mostlyOverlapping = 4, 1.0 / 3
	if !ordered(low, high) || crossings(low, high, few) < math.Log(tests/risk) {
		return false
	}
	var distances, shares []float64
	signed := false
	for i, value := range low {
		if distance := high[i] - value; distance > 0 { // a tie may be a shared night, or a shared code for a gap
			distances = append(distances, distance)
			shares = append(shares, distance/(math.Abs(value)+math.Abs(high[i])))
			signed = signed || value < 0
		}
	}
	if crossings(low, high, 1) > mostlyOverlapping*float64(len(low)) {
		return true
	}
	presses := func(x []float64) bool { return independent(x)*overshoot(x) >= max(several, math.Log(tests)) }
	return presses(distances) && (signed || presses(shares))
}

// crossings counts the rows that break the order if one column is late, as the mean of the two ways to be so.
func crossings(low, high []float64, late int) (count float64) {
	for i := late; i < len(low); i++ {
		if low[i] > high[i-late] || low[i-late] > high[i] {
			count += 0.5
		}
	}
	return count
}

// independent returns the number of independent values that x is worth.
func independent(x []float64) float64 {
	mean, deviation := num.MeanDeviation(x)
	rho := max(num.Autocorrelation(x, mean, deviation*deviation, 1), 0)
	return float64(len(x)) * (1 - rho) / (1 + rho)
}

// arrange gives a rule to each column of a group but its anchor. It works outward from that: first through the columns
// beside it, then those above, then those below, so that each is bounded on one side alone by those before it.
func (rules Rules) arrange(set *dataset.Set, group []int) {
	x, anchor := set.Columns, anchorOf(set, group)
	var beside, above, below []int
	for _, j := range group {
		switch {
		case j == anchor:
		case ordered(x[anchor], x[j]):
			above = append(above, j)
		case ordered(x[j], x[anchor]):
			below = append(below, j)
		default:
			beside = append(beside, j)
		}
	}
	slices.Reverse(below)
	placed := []int{anchor}
	for _, j := range slices.Concat(beside, above, below) {
		r := &Rule{Side: 1, Turn: len(placed)}
		if slices.Contains(below, j) {
			r.Side = -1
		}
		beyond := func(a, b int) bool { return r.Side > 0 && ordered(x[b], x[a]) || r.Side < 0 && ordered(x[a], x[b]) }
		for _, base := range placed {
			if beyond(j, base) && !slices.ContainsFunc(r.Bases, func(k int) bool { return beyond(k, base) }) {
				r.Bases = append(slices.DeleteFunc(r.Bases, func(k int) bool { return beyond(base, k) }), base)
			}
		}
		if r.Bases == nil {
			r.Side, r.Bases = 0, []int{anchor}
		}
		// The model would lose the values that have no offset.
		if offsets := r.fit(set, j); r.Pace > 0 && !num.Constant(offsets) && 2*len(offsets) > len(num.Observed(x[j])) {
			rules[j] = r
			placed = append(placed, j)
		}
	}
}

// anchorOf returns the column whose last value lies nearest to the group's next row: a bar's close. One with long gaps
// does badly.
func anchorOf(set *dataset.Set, group []int) int {
	misses := make([]float64, len(group))
	parallel.Each(len(group), func(k int) {
		own := set.Columns[group[k]]
		last, _ := num.MeanDeviation(num.Observed(own))
		for i := 1; i < len(own); i++ {
			if !math.IsNaN(own[i-1]) {
				last = own[i-1]
			}
			for _, j := range group {
				if miss := math.Abs(set.Columns[j][i] - last); !math.IsNaN(miss) {
					misses[k] += miss
				}
			}
		}
	})
	return group[slices.Index(misses, slices.Min(misses))]
}
