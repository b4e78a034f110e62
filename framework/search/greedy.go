package search

import (
	"github.com/dcbn/dcbn/internal/num"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

type greedy struct{}

func (greedy) Info() sdk.Info {
	return methodInfo("greedy", "add, delete or reverse the edge that gains most, until none does")
}

func (greedy) search(e *engine, _ sdk.Options) (Graph, error) { return e.climb().graph, nil }

// climb returns a local maximum. Costly scores differ enough from those behind
// Start that a fresh climb may end higher.
func (e *engine) climb() *climber {
	if e.Start != nil && !e.Costly {
		c := newClimber(e, e.Start)
		c.climb()
		return c
	}
	c := newClimber(e, e.Rules.Required)
	c.climb()
	if e.Start != nil {
		scores := make([]float64, len(e.Start))
		parallel.Each(len(scores), func(child int) { scores[child] = e.score(child, e.Start[child]) })
		if num.Sum(scores) > c.total()+tolerance {
			c = newClimber(e, e.Start)
			c.climb()
		}
	}
	return c
}
