package kind

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Kind is what a column's training rows show that it can hold.
type Kind struct {
	Support sdk.Support
	// Step is that of its grid, if the grid is too coarse for a density.
	Step   float64
	Masses []PointMass
	// Levels are all its values, ascending, if it has only a few and is not just 0 or 1.
	Levels []float64
}

// Of says what a column can hold, as in "counts" or "never negative, with a
// point mass at 0". NaN marks a gap.
func Of(x []float64) string {
	if x = num.Observed(x); num.Constant(x) {
		return "constant"
	}
	return Describe(Find(x, PointMasses(x)))
}

// Real describes a column that can hold any number.
const Real = "real"

// Describe puts a kind into words.
func Describe(k Kind) string {
	if k.Levels != nil {
		return "one of " + strings.ReplaceAll(strings.Trim(fmt.Sprint(k.Levels), "[]"), " ", ", ")
	}
	s, masses := k.Support, k.Masses
	text := Real
	if s.Whole {
		text = "whole"
	}
	switch {
	case k.Binary():
		return fmt.Sprintf("%g or %g", *s.Low, *s.High)
	case s.Low != nil && s.High != nil:
		text += fmt.Sprintf(" from %g to %g", *s.Low, *s.High)
	case s.Low != nil && *s.Low == 0 && s.Whole:
		return "counts"
	case s.Low != nil && *s.Low == 0:
		text = "never negative"
	case s.Low != nil:
		text += fmt.Sprintf(" from %g up", *s.Low)
	case s.High != nil:
		text += fmt.Sprintf(" up to %g", *s.High)
	}
	switch len(masses) {
	case 0:
		return text
	case 1:
		return fmt.Sprintf("%s, with a point mass at %g", text, masses[0].Value)
	}
	return text + ", with point masses"
}

// Find reads a column without gaps, whose point masses are given.
func Find(x []float64, masses []PointMass) Kind {
	k := Kind{Step: coarseStep(x), Masses: slices.Clone(masses)}
	k.Support.Whole = !slices.ContainsFunc(x, func(value float64) bool { return value != math.Trunc(value) })
	if !slices.ContainsFunc(x, func(value float64) bool { return value < 0 }) {
		k.Support.Low = new(0.0)
	}
	grid := k.Step
	if grid == 0 && k.Support.Whole {
		grid = 1
	}
	binary := !slices.ContainsFunc(x, func(value float64) bool { return value != 0 && value != 1 })
	if binary {
		k.Support.High = new(1.0)
	} else if k.Levels = findLevels(x); k.Levels != nil {
		k.Support.Low, k.Support.High = new(k.Levels[0]), new(slices.Max(k.Levels))
	}
	for i := range k.Masses {
		m := &k.Masses[i]
		if m.clips(x) && m.Bound < 0 {
			k.Support.Low = new(m.Value)
		} else if m.clips(x) {
			k.Support.High = new(m.Value)
		}
		if grid > 0 {
			m.Low, m.High = m.Value-grid/2, m.Value+grid/2
		}
		if i > 0 {
			m.Low = max(m.Low, k.Masses[i-1].High)
		}
	}
	return k
}

// Binary reports whether the column holds two whole numbers alone.
func (k Kind) Binary() bool {
	s := k.Support
	return s.Whole && s.Low != nil && s.High != nil && *s.High-*s.Low == 1
}

// OnSide returns the kind of a column that is never negative if side is 1, and never positive if it is −1.
func (k Kind) OnSide(side float64) Kind {
	if side > 0 && k.Support.Low == nil {
		k.Support.Low = new(0.0)
	}
	if side < 0 && k.Support.High == nil {
		k.Support.High = new(0.0)
	}
	return k
}

// clips reports whether the column runs into the mass again and again as into a
// limit. A reading that stuck once, or the largest of some counts, is none.
func (m PointMass) clips(x []float64) bool {
	const fewestSpells = 5
	if m.Bound == 0 || !m.heaped {
		return false
	}
	spells := 0
	for i, value := range x {
		if value == m.Value && (i == 0 || x[i-1] != value) {
			spells++
		}
	}
	return spells >= fewestSpells
}

// coarseStep returns the step of the grid that x lies on, or 0 if it has none or
// moves so many steps from row to row that a density serves.
func coarseStep(x []float64) float64 {
	const mostSteps, tolerance = 8, 1e-3
	if !num.Repeats(x, 256) {
		return 0
	}
	step, moved := math.Inf(1), 0.0
	for i := 1; i < len(x); i++ {
		if change := math.Abs(x[i] - x[i-1]); change > 0 {
			step = min(step, change)
			moved += change
		}
	}
	// Every change is a multiple of the step, so that is at most the least change.
	for _, step := range []float64{step, min(step, 1)} {
		offGrid := func(value float64) bool {
			place := (value - x[0]) / step
			return math.Abs(place-math.Round(place)) > tolerance
		}
		if !slices.ContainsFunc(x, offGrid) && moved/float64(len(x)) <= mostSteps*step && !math.IsInf(step, 1) {
			return step
		}
	}
	return 0
}
