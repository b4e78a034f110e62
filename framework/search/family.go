package search

import (
	"math"
	"slices"
	"sync"
)

// family is a child with its parents, and the scores of the sets next to them.
type family struct {
	child   int
	parents []int
	score   float64
	// dropping[k] is the score without parent k.
	dropping []float64
	// best holds the best additions, in order; all of them, if complete.
	best     []addition
	complete bool
	// turned[k] is what parent k would gain by this child, as long as its family is asked[k].
	turned []float64
	asked  []*family
}

type addition struct {
	column int
	score  float64
}

func (e *engine) family(child int, parents []int) *family {
	const ranks = 4
	f := &family{child: child, parents: parents, dropping: make([]float64, len(parents))}
	f.turned, f.asked = make([]float64, len(parents)), make([]*family, len(parents))
	f.rank(e, ranks)
	for k, parent := range parents {
		f.dropping[k] = math.Inf(-1)
		if !slices.Contains(e.Rules.Required[child], parent) {
			f.dropping[k] = e.score(child, without(parents, parent))
		}
	}
	return f
}

type ranking struct {
	candidates []int
	scores     []float64
}

var rankingPool = sync.Pool{New: func() any { return new(ranking) }}

// rank scores every addition, and keeps the best count.
func (f *family) rank(e *engine, count int) {
	r := rankingPool.Get().(*ranking)
	defer rankingPool.Put(r)
	r.candidates = r.candidates[:0]
	if e.room(f.parents) || e.Free != nil {
		r.candidates = e.Candidates(r.candidates, f.child, f.parents)
	}
	if !e.room(f.parents) {
		r.candidates = slices.DeleteFunc(r.candidates, func(column int) bool { return !e.free(column) })
	}
	r.scores = e.extend(f.child, f.parents, r.candidates, r.scores)
	f.score = r.scores[0]
	f.best = make([]addition, 0, min(count, len(r.candidates)))
	for _, k := range top(r.scores[1:], count) {
		f.best = append(f.best, addition{r.candidates[k], r.scores[1+k]})
	}
	f.complete = len(f.best) < count || len(f.best) == len(r.candidates)
}

// ranks reports whether best has an entry of that rank, after extending it if need be.
func (f *family) ranks(e *engine, rank int) bool {
	if rank == len(f.best) && !f.complete {
		f.rank(e, 4*rank)
	}
	return rank < len(f.best)
}

// gain returns what one more parent would add to the score.
func (f *family) gain(e *engine, column int) float64 {
	if k := slices.IndexFunc(f.best, func(a addition) bool { return a.column == column }); k >= 0 {
		return f.best[k].score - f.score
	}
	if f.complete && e.Offered == nil || !e.Rules.Allowed(f.child, column) || !e.room(f.parents) && !e.free(column) {
		return math.Inf(-1)
	}
	return e.extend(f.child, f.parents, []int{column}, nil)[1] - f.score
}

// turning returns what the family of parent k would gain by this child.
func (f *family) turning(e *engine, k int, parent *family) float64 {
	if f.asked[k] != parent {
		f.turned[k], f.asked[k] = parent.gain(e, f.child), parent
	}
	return f.turned[k]
}
