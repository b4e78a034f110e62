package graph

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// Positions hold the x and y of variables, such as cells or stations, by name. y rises upward.
type Positions map[string][2]float64

// Check reports positions that are for none of the names.
func (p Positions) Check(names []string) error {
	if len(p) == 0 || len(p.Lacks(names)) < len(names) {
		return nil
	}
	return fmt.Errorf("no variable has a position: the positions are for names such as %q, and the variables are like %q",
		slices.Min(slices.Collect(maps.Keys(p))), names[0])
}

// Lacks returns the names that have no position.
func (p Positions) Lacks(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, placed := p[name]
		return placed
	})
}

// Layout fits the names' positions, undistorted, into the square from 0 to 1. Those without one stand in a row beneath.
func (p Positions) Layout(names []string) Positions {
	const beneath = -0.12
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	layout := Positions{}
	for _, name := range names {
		if at, placed := p[name]; placed {
			layout[name] = at
			low = [2]float64{min(low[0], at[0]), min(low[1], at[1])}
			high = [2]float64{max(high[0], at[0]), max(high[1], at[1])}
		}
	}
	span := max(high[0]-low[0], high[1]-low[1], math.SmallestNonzeroFloat64)
	for name, at := range layout {
		layout[name] = [2]float64{(at[0] - low[0]) / span, (at[1] - low[1]) / span}
	}
	unplaced := p.Lacks(names)
	for k, name := range unplaced {
		layout[name] = [2]float64{float64(k) / float64(len(unplaced)), beneath}
	}
	return layout
}
