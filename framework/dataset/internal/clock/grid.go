package clock

import (
	"math"
	"slices"
)

// InferGrid finds the rhythm of recordings that may lack any number of rows: the longest step that all are multiples
// of. It is not Regular if there is none.
func InferGrid(recordings [][]float64, axis Axis) Rhythm {
	times := slices.Compact(slices.Sorted(slices.Values(slices.Concat(recordings...))))
	all := [][]float64{times}
	r := Infer(all, axis)
	steps := differences(all, r.local(axis).Wall)
	if len(steps) == 0 {
		return r
	}
	if grid := (Rhythm{Dated: true, Unit: axis.Unit, Step: 30 * Day}); axis.Dated && steps[0] >= 28*Day &&
		grid.inferMonths(all, nil, axis) && grid.holdsAll(times, axis) {
		grid.Months = int(commonStep(differences(all, func(t float64) float64 { return float64(monthOf(axis.Wall(t))) })))
		return grid
	}
	step := commonStep(steps)
	if !axis.Dated && step != math.Trunc(step) || axis.Dated && step < Second {
		r.Open = nil
		return r
	}
	r = Rhythm{Dated: axis.Dated, Unit: axis.Unit, Zone: r.Zone, Step: step, Regular: true, ByWall: r.ByWall}
	r.align(all, r.local(axis))
	return r
}

// commonStep returns the greatest common divisor.
func commonStep(steps []float64) (divisor float64) {
	for _, step := range steps {
		for step > 0 {
			divisor, step = step, math.Mod(divisor, step)
		}
	}
	return divisor
}

// holdsAll reports whether each time is on the day of the month that the rhythm names.
func (r Rhythm) holdsAll(times []float64, axis Axis) bool {
	return !slices.ContainsFunc(times, func(t float64) bool { return r.After(t, 0, axis) != t })
}
