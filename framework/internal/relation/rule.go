package relation

import (
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Rule keeps a column on one side of a base: of other columns, as a bar's high lies above its open and its close, or of
// its own last value, as a meter does. The model sees the offset from the base in the column's place, and so keeps the
// rule by keeping that offset's sign.
type Rule struct {
	// Bases are the columns that it lies beyond. A meter has none.
	Bases []int `json:"bases,omitempty"`
	// Side is 1 if it lies above, and −1 if below. It is 0 for a column that shares its bounds with its one base, as open
	// does with close, and so must stay near that; and for a meter that moves either way, but seldom.
	Side float64 `json:"side"`
	// Turn exceeds that of each base, and is 0 for a meter.
	Turn int `json:"turn,omitempty"`
	// Relative makes the offset log(value/base), and not their difference.
	Relative bool `json:"relative,omitempty"`
	// Support is what the column itself can hold.
	Support sdk.Support `json:"support,omitzero"`
	// Start is its first training value, and Pace the mean size of its changes.
	Start float64 `json:"start"`
	Pace  float64 `json:"pace"`
}

// Meter reports whether the base is the column's own last value.
func (r *Rule) Meter() bool { return r != nil && len(r.Bases) == 0 }

// Describe puts the rule of the named column into words, given the names of all.
func (r *Rule) Describe(name string, names []string) string {
	bases := strings.Join(num.Pick(names, slices.Sorted(slices.Values(r.Bases))), ", ")
	switch {
	case r.Meter() && r.Side > 0:
		return name + " never falls"
	case r.Meter() && r.Side == 0:
		return name + " is held between rare moves"
	case r.Meter():
		return name + " never rises"
	case r.Side > 0:
		return name + " ≥ " + bases
	case r.Side < 0:
		return name + " ≤ " + bases
	}
	return name + " stays near " + bases
}

// Valid reports whether a rule that was read from a file can be built after its bases.
func (r *Rule) Valid(all Rules) bool {
	later := func(j int) bool {
		return j < 0 || j >= len(all) || all[j].Meter() || all[j] != nil && all[j].Turn >= r.Turn
	}
	sided := math.Abs(r.Side) == 1 || r.Side == 0 && len(r.Bases) <= 1
	return r.Pace > 0 && sided && !slices.ContainsFunc(r.Bases, later)
}

// Add returns the value at an offset from the base.
func (r *Rule) Add(base, offset float64) float64 {
	if r.Relative {
		return base * math.Exp(offset)
	}
	return base + offset
}

// offset is the inverse of Add.
func (r *Rule) offset(base, value float64) float64 {
	if r.Relative {
		return math.Log(value / base)
	}
	return value - base
}

// base returns the outermost of the bases in row i that have a value, and whether all have.
func (r *Rule) base(x [][]float64, i int) (base float64, whole bool) {
	base, whole = math.NaN(), true
	for _, j := range r.Bases {
		if value := x[j][i]; math.IsNaN(value) {
			whole = false
		} else if !(r.Side*base > r.Side*value) {
			base = value
		}
	}
	return base, whole
}

// Offsets sets y to those of column j of a sequence x, and returns the rows that break the rule. Those get NaN, as do
// the rows whose base is unknown. last is the column's value in the row before the first, or NaN.
func (r *Rule) Offsets(y []float64, x [][]float64, j int, last float64) (broken []int) {
	// Rounding makes equal differences of decimals equal, and so shows their grid.
	digits := math.Pow(10, max(8-math.Ceil(math.Log10(math.Abs(r.Start)/1000+r.Pace)), 0))
	base, whole := last, true
	for i, value := range x[j] {
		if !r.Meter() {
			base, whole = r.base(x, i)
		}
		y[i] = r.offset(base, value)
		if !r.Relative {
			y[i] = math.Round(y[i]*digits) / digits
		}
		breaks := r.Side*y[i] < 0 || r.Relative && value <= 0
		if breaks {
			broken = append(broken, i)
		}
		if breaks || !whole || math.IsInf(y[i], 0) {
			y[i] = math.NaN()
		}
		if whole = !math.IsNaN(value); whole {
			base = value
		}
	}
	return broken
}

// Complete turns the log densities of the offsets y of a sequence into those of its values x. A value without an offset
// gets a Cauchy density about the last one, so that every model scores the same cells.
func (r *Rule) Complete(logDensity, x, y []float64, mean, deviation float64) {
	last, scale := mean, deviation
	for i, value := range x {
		switch {
		case math.IsNaN(value):
			scale += r.Pace
			continue
		case math.IsNaN(y[i]):
			logDensity[i] = -math.Log(math.Pi*scale) - 2*math.Log(math.Hypot(1, (value-last)/scale))
		case r.Relative:
			logDensity[i] -= math.Log(value)
		}
		last, scale = value, r.Pace
	}
}

// Rules holds the rule of each column, or nil for one without.
type Rules []*Rule

// InTurn returns the columns that have a rule, each after its bases.
func (rules Rules) InTurn() (columns []int) {
	for j, r := range rules {
		if r != nil {
			columns = append(columns, j)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return rules[a].Turn - rules[b].Turn })
	return columns
}

// Build turns the offsets in column j of x into values, once its bases hold theirs. The rows interleave some paths, and
// last holds a meter's value before the first on each.
func (r *Rule) Build(x [][]float64, j int, last []float64) {
	for i, offset := range x[j] {
		var base float64
		switch {
		case !r.Meter():
			base, _ = r.base(x, i)
		case i < len(last):
			base = last[i]
		default:
			base = x[j][i-len(last)]
		}
		x[j][i] = r.Support.Nearest(r.Add(base, offset))
	}
}
