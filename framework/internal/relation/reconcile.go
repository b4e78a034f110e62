package relation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
)

// A value whose base is unknown has no offset, so the model draws its row without it. What follows brings such draws
// into line with the value, and keeps the rules.

// Anchor returns the column from which column j is built in the end.
func (rules Rules) Anchor(j int) int {
	for rules[j] != nil && !rules[j].Meter() {
		j = rules[j].Bases[0]
	}
	return j
}

// Groups returns the columns that are ordered, by their anchors. Each group starts with that, and goes on in turn.
func (rules Rules) Groups() (groups [][]int) {
	for _, j := range rules.InTurn() {
		if anchor := rules.Anchor(j); anchor != j {
			at := slices.IndexFunc(groups, func(group []int) bool { return group[0] == anchor })
			if at < 0 {
				at, groups = len(groups), append(groups, []int{anchor})
			}
			groups[at] = append(groups[at], j)
		}
	}
	return groups
}

// Reconcile conditions the draws of one row of a group, as [variable][draw], on its known values. Each of those moves
// the draws by their regression on it, as in an ensemble Kalman filter. A draw that then breaks a rule gives way to one
// that does not.
func (rules Rules) Reconcile(group []int, draws [][]float64, known func(j int) float64) {
	const negligible = 1e-9
	n := len(draws[group[0]])
	misses := make([]float64, n)
	for _, j := range group {
		value := known(j)
		if math.IsNaN(value) {
			continue
		}
		floats.ScaleTo(misses, -1, draws[j])
		floats.AddConst(value, misses)
		_, deviation := num.MeanDeviation(misses)
		for _, other := range group {
			if deviation > negligible*math.Abs(value) {
				num.AddScaled(draws[other], -stat.Covariance(draws[other], misses, nil)/stat.Variance(misses, nil), misses)
			}
		}
		num.Fill(draws[j], value)
	}
	var kept, broken []int
	for i := range n {
		if rules.mend(group, draws, i, func(j int) bool { return math.IsNaN(known(j)) }) {
			broken = append(broken, i)
		} else {
			kept = append(kept, i)
		}
	}
	for k := 0; k < len(broken) && kept != nil; k++ {
		for _, j := range group {
			draws[j][broken[k]] = draws[j][kept[int(num.Golden(k)*float64(len(kept)))]]
		}
	}
}

// Carry keeps the order in rows x that have moved from before. A cell that was left as it was keeps its offset, and one
// that was moved pushes its bases out of its way.
func (rules Rules) Carry(before, x [][]float64) {
	for _, group := range rules.Groups() {
		moved := make([]bool, len(x))
		for i := range x[0] {
			for _, j := range group[1:] {
				r := rules[j]
				if moved[j] = x[j][i] != before[j][i]; !moved[j] {
					from, _ := r.base(before, i)
					to, _ := r.base(x, i)
					x[j][i] = r.Add(to, r.offset(from, x[j][i]))
				}
				x[j][i] = r.Support.Nearest(x[j][i])
			}
			rules.mend(group, x, i, func(j int) bool { return !moved[j] })
		}
	}
}

// mend moves the free cells of a draw the least that keeps the rules, and reports whether it broke any.
func (rules Rules) mend(group []int, draws [][]float64, i int, free func(j int) bool) (broke bool) {
	for _, j := range slices.Backward(group[1:]) {
		for _, base := range rules[j].Bases {
			if rules[j].Side*(draws[j][i]-draws[base][i]) < 0 && free(base) {
				draws[base][i], broke = draws[j][i], true
			}
		}
	}
	for _, j := range group[1:] {
		if base, _ := rules[j].base(draws, i); rules[j].Side*(draws[j][i]-base) < 0 && free(j) {
			draws[j][i], broke = base, true
		}
	}
	return broke
}

// Bridge turns the drawn offsets of a meter's gap, and of the row after it, into values that lead from one reading to
// the next. It scales them to their known sum, which is exact for gamma increments. Either reading may be NaN. If the
// offsets are all 0 or of either sign, it moves once, at the share u of the way.
func (r *Rule) Bridge(offsets []float64, from, to, u float64) {
	total, sum := r.offset(from, to), num.Sum(offsets)
	switch {
	case math.IsNaN(from):
		from = r.Add(to, -sum)
	case math.IsNaN(total):
	case sum == 0 || r.Side == 0:
		clear(offsets)
		offsets[int(u*float64(len(offsets)))] = total
	default:
		floats.Scale(total/sum, offsets)
	}
	floats.CumSum(offsets, offsets)
	for k, offset := range offsets {
		if offsets[k] = r.Support.Nearest(r.Add(from, offset)); r.Side*(offsets[k]-to) > 0 { // by rounding
			offsets[k] = to
		}
	}
}
