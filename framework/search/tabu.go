package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

type tabu struct{}

func (tabu) Info() sdk.Info {
	return methodInfo("tabu", "greedy search that walks on past a maximum, with random restarts, as in the paper",
		sdk.Option{
			Name: "restarts", Doc: "times to disturb the best graph and search again", Default: 10.0,
			Integer: true, Min: 0, Max: 1e6,
		},
		sdk.Option{
			Name:    "length",
			Doc:     "moves for which an edge may not change again, and moves without a new best before a search ends",
			Default: 10.0, Integer: true, Min: 1, Max: 1e6,
		},
	)
}

func (tabu) search(e *engine, o sdk.Options) (Graph, error) {
	random := rand.New(rand.NewPCG(e.Seed, 1))
	c := e.climb()
	best, most := c.walk(o.Int("length"))
	for restart := 0; restart < o.Int("restarts") && e.err() == nil; restart++ {
		c = newClimber(e, best)
		c.disturb(random)
		if g, score := c.walk(o.Int("length")); score > most+tolerance {
			best, most = g, score
		}
	}
	return best, nil
}

// walk takes the best move even when it loses, unless it touches an edge that
// one of the last length moves did. It returns the best graph seen.
func (c *climber) walk(length int) (best Graph, most float64) {
	best, most = slices.Clone(c.graph), c.total()
	var recent [][2]int
	pair := func(m move) [2]int { return [2]int{min(m.parent, m.child), max(m.parent, m.child)} }
	for idle, total := 0, most; idle < length && c.err() == nil; idle++ {
		m, ok := c.best(math.Inf(-1), func(m move) bool {
			return total+m.gain <= most+tolerance && slices.Contains(recent, pair(m))
		})
		if !ok {
			break
		}
		c.apply(m)
		recent = append(recent[max(len(recent)-length+1, 0):], pair(m))
		total = c.total()
		if total > most+tolerance {
			best = slices.Clone(c.graph)
			most = total
			idle = -1
		}
	}
	return best, most
}

// disturb removes or reverses some edges at random.
func (c *climber) disturb(random *rand.Rand) {
	for range min(len(c.graph), 20) {
		var moves []move
		c.moves(random.IntN(len(c.graph)), func(m move) bool {
			if m.kind != add && m.gain > math.Inf(-1) && c.acyclic(m) {
				moves = append(moves, m)
			}
			return false
		})
		if len(moves) > 0 {
			c.apply(moves[random.IntN(len(moves))])
		}
	}
}
