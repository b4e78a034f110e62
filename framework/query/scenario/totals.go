package scenario

import (
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
)

// A Move works on a price as its total change since the last level seen, which any number can be.
// These methods take a nil Leveler, which leaves every variable as it is.

// only returns a leveler of the variables to keep.
func (l *Leveler) only(keep []bool) *Leveler {
	kept := *l
	kept.Changes = make([]dataset.Change, len(l.Changes))
	for j, change := range l.Changes {
		if keep[j] {
			kept.Changes[j] = change
		}
	}
	return &kept
}

func (l *Leveler) takes(j int) bool { return l != nil && l.Changes[j] != "" }

// Total returns the change of variable j from its last level to this one.
func (l *Leveler) Total(j int, level float64) float64 {
	if !l.takes(j) {
		return level
	}
	return l.Changes[j].Between(l.Levels[j], level)
}

// totals returns the running totals of the changes x of variable j, on interleaved paths.
func (l *Leveler) totals(j int, x []float64, paths int) []float64 {
	if !l.takes(j) {
		return x
	}
	totals := slices.Clone(x)
	for i := range totals {
		totals[i] += l.totalBefore(j, totals, i, paths)
	}
	return totals
}

// fromTotals sets x to the changes that have these totals.
func (l *Leveler) fromTotals(j int, totals, x []float64, paths int) {
	if !l.takes(j) {
		return
	}
	for i, total := range totals {
		x[i] = total - l.totalBefore(j, totals, i, paths)
	}
}

func (l *Leveler) totalBefore(j int, totals []float64, i, paths int) float64 {
	if i < paths {
		return l.Total(j, l.Start(j, i))
	}
	return totals[i-paths]
}
