package sdk

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// Mass is the interval of normal scores that a tied value covers. Mid, its
// median, stands for it as a parent and in the search.
type Mass struct{ Low, Mid, High float64 }

// Ties say which scores of one variable are known only within an interval. The
// zero value has none.
type Ties struct {
	// Masses are the variable's point masses, ascending.
	Masses []Mass
	// Shift, if set, holds for each row how much lower the masses lie.
	Shift []float64
	// Cells, if set, holds the interval of each row's own value, or zero.
	Cells []Mass
}

// None reports whether no score is tied.
func (t *Ties) None() bool { return t.Masses == nil && t.Cells == nil }

// Find returns the interval that the score z stands for in row i, if any.
func (t *Ties) Find(i int, z float64) (m Mass, tied bool) {
	if t.Cells != nil && t.Cells[i] != (Mass{}) {
		return t.Cells[i], true
	}
	shift := 0.0
	if t.Shift != nil {
		shift = t.Shift[i]
	}
	for _, m := range t.Masses {
		low, high := m.Low-shift, m.High-shift
		if z < low {
			break
		}
		if z < high && shift == 0 {
			return m, true
		}
		if z < high {
			return Mass{Low: low, Mid: min(num.Between(low, high, 0.5), math.Nextafter(high, low)), High: high}, true
		}
	}
	return Mass{}, false
}

// Snap moves a score that was drawn for row i to the Mid of its interval.
func (t *Ties) Snap(i int, z float64) float64 {
	if t.None() {
		return z
	}
	if m, tied := t.Find(i, z); tied {
		return m.Mid
	}
	return z
}

// SliceTies returns the ties of the rows from start up to end.
func SliceTies(ties []Ties, start, end int) []Ties {
	sliced := make([]Ties, len(ties))
	for j, t := range ties {
		if t.Shift != nil {
			t.Shift = t.Shift[start:end]
		}
		if t.Cells != nil {
			t.Cells = t.Cells[start:end]
		}
		sliced[j] = t
	}
	return sliced
}
