package scenario

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
)

// Leveler turns changes back into levels, such as returns into prices. It is in the
// model's order.
type Leveler struct {
	// Levels are the last that were seen, Ages rows ago.
	Levels  []float64
	Ages    []int
	Changes []dataset.Change

	unseen func() ([][]float64, error)
}

// NewLeveler returns nil unless the history was made returns or differences.
func NewLeveler(h *model.History) *Leveler {
	if h == nil || h.Levels == nil {
		return nil
	}
	l := &Leveler{Levels: slices.Clone(h.Levels), Ages: h.Ages}
	l.Changes, _ = h.Set.Options.Changes(h.Set.Names)
	l.unseen = sync.OnceValues(func() ([][]float64, error) { return h.Unseen(context.Background()) })
	return l
}

// Start returns the level of variable j that a path starts from. A stale one has moved
// by a draw of the changes that nobody saw, or is NaN if those cannot be drawn.
func (l *Leveler) Start(j, path int) float64 {
	if l.Ages[j] == 0 {
		return l.Levels[j]
	}
	unseen, err := l.unseen()
	if err != nil {
		return math.NaN()
	}
	return l.Changes[j].Next(l.Levels[j], unseen[j][path%len(unseen[j])])
}

// Accumulate turns the changes of variable j, on interleaved paths, into levels.
func (l *Leveler) Accumulate(j int, x []float64, paths int) {
	for i, change := range x {
		if i < paths {
			x[i] = l.Changes[j].Next(l.Start(j, i), change)
		} else {
			x[i] = l.Changes[j].Next(x[i-paths], change)
		}
	}
}
