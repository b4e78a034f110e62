package network

import (
	"slices"

	"github.com/dcbn/dcbn/families/network/internal/reach"
	"github.com/dcbn/dcbn/framework/search"
	"github.com/dcbn/dcbn/sdk"
)

// reachBack gives the design the further lags at which one series acts on another, and surveys it again. What one
// round finds may lay bare more.
func (l *learner) reachBack() error {
	const rounds, mostColumns = 3, 4000
	for round := 0; round < rounds && l.declared.Reach > 1 && l.adapts() && len(l.design.Names) > 1; round++ {
		screen := reach.Screen{
			Adjusted: l.adjusted, Graph: l.causal.Start, Reach: l.declared.Reach,
			Allowed: func(child, variable int) bool { return l.causal.Rules.Allowed(child, len(l.design.Names)+variable) },
			Curves:  l.screened != nil,
		}
		storms := l.storms()
		for child := range l.design.Names {
			screen.Inflation = append(screen.Inflation, l.inflation(child)*storms)
		}
		var found []int
		found, l.far = screen.Run()
		room := mostColumns/len(l.design.Names) - 1 - len(l.design.Lags)
		if len(found) == 0 || room <= 0 {
			break
		}
		l.design = l.declared.Reaching(union(l.design.Lags, found[:min(len(found), room)]))
		if err := l.survey(); err != nil {
			return err
		}
	}
	return nil
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// relay returns a graph of one design's columns in those of another, which has all the lags that it uses.
func relay(graph search.Graph, from, to *sdk.Design) search.Graph {
	moved := make(search.Graph, len(graph))
	for child, parents := range graph {
		for _, parent := range parents {
			variable, lag := from.Source(parent)
			moved[child] = append(moved[child], (slices.Index(to.Lags, lag)+1)*len(graph)+variable)
		}
	}
	return moved
}

// usedLags returns the declared lags, and those of a graph's edges.
func (l *learner) usedLags(graph search.Graph, d *sdk.Design) (lags []int) {
	for _, parent := range slices.Concat(graph...) {
		if _, lag := d.Source(parent); lag > 0 {
			lags = append(lags, lag)
		}
	}
	return union(l.declared.Lags, lags)
}
