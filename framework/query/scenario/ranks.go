package scenario

import (
	"math/rand/v2"
	"sort"
	"sync"

	"github.com/dcbn/dcbn/internal/num"
)

// ranks are the sorted draws of one cell, with the normal score of each. Between draws the
// score is linear in the value, and beyond them it goes on along the line from the median.
type ranks struct{ draws, scores []float64 }

func newRanks(draws []float64) ranks { return ranksIn(draws, num.Order(draws)) }

// ranksIn is newRanks for draws whose order is known.
func ranksIn(draws []float64, order []int32) ranks {
	return ranks{num.Pick(draws, order), rankScores(len(draws))}
}

var scoresByCount sync.Map

func rankScores(n int) []float64 {
	if scores, ok := scoresByCount.Load(n); ok {
		return scores.([]float64)
	}
	scores := make([]float64, n)
	for i := range scores {
		scores[i] = num.Quantile((float64(i) + 0.5) / float64(n))
	}
	scoresByCount.Store(n, scores)
	return scores
}

func (r ranks) constant() bool { return r.draws[0] == r.draws[len(r.draws)-1] }

// score returns the normal score of x. If several draws equal x, it is that of a random one
// of them or, without random, of the middle one.
func (r ranks) score(x float64, random *rand.Rand) float64 {
	return r.scoreFrom(sort.SearchFloat64s(r.draws, x), x, random)
}

// scoreFrom is score, given the first draw that is not below x.
func (r ranks) scoreFrom(first int, x float64, random *rand.Rand) float64 {
	if first == len(r.draws) || r.draws[first] != x {
		return interpolate(r.draws, r.scores, first, x)
	}
	rest := r.draws[first+1:]
	if len(rest) == 0 || rest[0] != x {
		return r.scores[first]
	}
	ties := 1 + sort.Search(len(rest), func(i int) bool { return rest[i] > x })
	if random == nil {
		return r.scores[first+ties/2]
	}
	return r.scores[first+random.IntN(ties)]
}

// value is the inverse of score.
func (r ranks) value(score float64) float64 {
	return interpolate(r.scores, r.draws, sort.SearchFloat64s(r.scores, score), score)
}

// interpolate returns the y of an x that lies before xs[above].
func interpolate(xs, ys []float64, above int, x float64) float64 {
	near, far := above-1, above
	switch above {
	case 0:
		near, far = 0, len(xs)/2
	case len(xs):
		far = len(xs) / 2
	}
	if xs[near] == xs[far] {
		return ys[near]
	}
	return ys[near] + (x-xs[near])/(xs[far]-xs[near])*(ys[far]-ys[near])
}
