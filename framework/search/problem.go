package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// tolerance is the least gain, in nats, that counts. The scores of equivalent
// graphs differ by less.
const tolerance = 1e-5

// Where max_parents is not set, a child may have publishedParents. In an Open problem it may
// have one for every rowsPerParent rows, up to mostParents.
const publishedParents, rowsPerParent, mostParents = 4, 15, 32

// Method is a way to search. Every method has the options max_parents and
// shortlist.
type Method interface {
	sdk.Family
	search(e *engine, o sdk.Options) (Graph, error)
}

// Methods returns all of them.
func Methods() []sdk.Family { return []sdk.Family{auto{}, greedy{}, tabu{}, order{}, exact{}} }

// MaxParents returns the bound that a method's options set. It is negative if they set none.
func MaxParents(o sdk.Options) int { return o.Int("max_parents") }

// Greedy returns hill climbing with the given bound.
func Greedy(maxParents int) registry.Chosen[Method] {
	return registry.Chosen[Method]{Family: greedy{}, Options: sdk.Options{"max_parents": float64(maxParents)}}
}

// Thorough returns the default method with the given bound.
func Thorough(maxParents int) registry.Chosen[Method] {
	return registry.Chosen[Method]{Family: auto{}, Options: Greedy(maxParents).Options}
}

func methodInfo(name, summary string, options ...sdk.Option) sdk.Info {
	return sdk.Info{Kind: sdk.KindSearch, Name: name, Version: "1", Summary: summary, Options: append([]sdk.Option{
		{
			Name: "max_parents", Default: -1.0, Integer: true, Min: -1, Max: mostParents,
			Doc: "most parents of a variable; -1 leaves that to the score, and means 4 in the published methods",
		},
		{
			Name: "shortlist", Default: 4.0, Integer: true, Min: 0, Max: 10000,
			Doc: "candidates that the Gaussian score offers a costly copula, beside the Gaussian graph's own; " +
				"0 keeps that graph",
		},
	}, options...)}
}

// Tolls adds to out what an edge from each of the columns costs beyond its score, in nats for independent rows.
type Tolls func(child int, columns []int, out []float64)

// Problem is what a Method works on.
type Problem struct {
	Rules *Rules
	// Likelihoods compete: a set of parents gets the best of their scores.
	Likelihoods []sdk.Likelihood
	Scorer      registry.Chosen[sdk.Scorer]
	Rows        int
	// EffectiveRows is by child, and may be nil.
	EffectiveRows []float64
	// Offered, unless nil, holds the few columns among which each child's further parents are sought.
	Offered Graph
	// Tolls may be nil.
	Tolls Tolls
	// Surcharge is a toll on every edge.
	Surcharge float64
	// Open leaves the number of parents to the score, unless max_parents is set.
	Open bool
	// Free, unless nil, marks the variables that do not count toward max_parents.
	Free []bool
	// Costly says that a score takes a pass over the rows.
	Costly bool
	// Start, unless nil, is a good graph within the rules.
	Start Graph
	Seed  uint64
}

// Search returns the best graph that the method finds.
func (p *Problem) Search(ctx context.Context, method registry.Chosen[Method]) (Graph, error) {
	e := p.engine(ctx, method.Options.Int("max_parents"))
	for _, required := range p.Rules.Required {
		if e.count(required) > e.maxParents {
			return nil, fmt.Errorf("a variable has %d required parents, but max_parents is %d", len(required), e.maxParents)
		}
	}
	g, err := method.Family.search(e, method.Options)
	if err != nil {
		return nil, err
	}
	return g, e.err()
}

// Sketch returns a quick first graph: a climb, with few parents unless max_parents is set.
func (p *Problem) Sketch(ctx context.Context, maxParents int) (Graph, error) {
	return p.Search(ctx, Greedy(p.SketchBound(maxParents)))
}

// SketchBound returns the most parents that Sketch gives a child.
func (p *Problem) SketchBound(maxParents int) int {
	if maxParents < 0 && p.Open {
		return p.firstBound()
	}
	return maxParents
}

// Best returns the position of the likelihood that scores a family best, and
// that score.
func (p *Problem) Best(ctx context.Context, child int, parents []int) (best int, score float64, err error) {
	score = math.Inf(-1)
	for k := range p.Likelihoods {
		one := *p
		one.Likelihoods = p.Likelihoods[k : k+1]
		e := one.engine(ctx, 0)
		if s := e.score(child, parents); s > score+tolerance {
			best, score = k, s
		}
		if err := e.err(); err != nil {
			return 0, 0, err
		}
	}
	return best, score, nil
}

// engine scores sets of parents. After a failure every score is -Inf, which
// ends any search, and err has the cause.
type engine struct {
	*Problem
	ctx        context.Context
	maxParents int
	// unbounded says that nobody asked for maxParents.
	unbounded bool
	// budget is the effort that a walker over orderings may still spend.
	budget  int
	failure atomic.Pointer[error]
}

func (p *Problem) engine(ctx context.Context, maxParents int) *engine {
	e := &engine{Problem: p, ctx: ctx, maxParents: maxParents, unbounded: maxParents < 0 && p.Open, budget: math.MaxInt}
	if e.unbounded {
		e.maxParents = max(min(p.Rows/rowsPerParent, mostParents), p.firstBound())
	} else if maxParents < 0 {
		e.maxParents = publishedParents
	}
	return e
}

// count returns the number of parents that count toward the bound.
func (e *engine) count(parents []int) int {
	count := len(parents)
	for k := 0; e.Free != nil && k < len(parents); k++ {
		if e.free(parents[k]) {
			count--
		}
	}
	return count
}

func (e *engine) free(column int) bool { return e.Free != nil && e.Free[column%len(e.Free)] }

// room reports whether a child with these parents may take another.
func (e *engine) room(parents []int) bool { return e.count(parents) < e.maxParents }

func (e *engine) err() error {
	if failure := e.failure.Load(); failure != nil {
		return *failure
	}
	return e.ctx.Err()
}

var scratchPool = sync.Pool{New: func() any { return new([]float64) }}

// extend returns the score of the parents, then of the parents with each
// candidate. It reuses the storage of out.
func (e *engine) extend(child int, parents, candidates []int, out []float64) []float64 {
	n := 1 + len(candidates)
	out = slices.Grow(out[:0], n)[:n]
	room := scratchPool.Get().(*[]float64)
	defer scratchPool.Put(room)
	*room = slices.Grow((*room)[:0], 5*n)
	all := (*room)[:5*n]
	scores := all[4*n:]
	evidence := sdk.Evidence{
		Fits: sdk.Fits{LogLik: all[:n], Validation: all[n : 2*n], Params: all[2*n : 3*n]}, Parents: all[3*n : 4*n],
		Rows: float64(e.Rows), EffectiveRows: float64(e.Rows), Candidates: float64(max(e.Rules.Columns-1, 1)),
	}
	if e.EffectiveRows != nil {
		evidence.EffectiveRows = e.EffectiveRows[child]
	}
	clear(evidence.Validation)
	num.Fill(evidence.Parents, float64(len(parents)+1))
	evidence.Parents[0]--
	for k, likelihood := range e.Likelihoods {
		err := e.err()
		if err == nil {
			err = likelihood.Extend(sdk.Query{Child: child, Parents: parents, Candidates: candidates}, evidence.Fits)
		}
		if err == nil {
			err = e.Scorer.Family.Score(e.Scorer.Options, evidence, scores)
		}
		if err != nil {
			failure := err
			e.failure.CompareAndSwap(nil, &failure)
			num.Fill(out, math.Inf(-1))
			break
		}
		if k == 0 {
			copy(out, scores)
			continue
		}
		for i, score := range scores {
			if score > out[i] {
				out[i] = score
			}
		}
	}
	if e.Surcharge > 0 {
		num.AddScaled(out, -e.Surcharge, evidence.Parents)
	}
	if e.Tolls != nil {
		e.charge(out, child, parents, candidates, scores, evidence.Rows/evidence.EffectiveRows)
	}
	return out
}

// charge takes the tolls, times their weight, off the scores that extend returns. room is as long as those.
func (e *engine) charge(scores []float64, child int, parents, candidates []int, room []float64, weight float64) {
	paid := make([]float64, len(parents))
	e.Tolls(child, parents, paid)
	num.Fill(room, num.Sum(paid))
	e.Tolls(child, candidates, room[1:])
	num.AddScaled(scores, -weight, room)
}

func (e *engine) score(child int, parents []int) float64 {
	var room [1]float64
	return e.extend(child, parents, nil, room[:0])[0]
}

// Candidates returns, in the storage of dst, the columns that the child may take beside these parents.
func (p *Problem) Candidates(dst []int, child int, parents []int) []int {
	if p.Offered == nil {
		dst = p.Rules.appendAllowed(dst[:0], child)
	} else {
		barred := func(column int) bool { return !p.Rules.Allowed(child, column) }
		dst = slices.DeleteFunc(append(dst[:0], p.Offered[child]...), barred)
	}
	for _, parent := range parents {
		if k, found := slices.BinarySearch(dst, parent); found {
			dst = slices.Delete(dst, k, k+1)
		}
	}
	return dst
}

// top returns the positions of the k highest scores, best first.
func top(scores []float64, k int) []int {
	best := make([]int, min(k, len(scores)))
	n := 0
	least := math.Inf(-1)
	for i, score := range scores {
		if score > least {
			at := min(n, len(best)-1)
			for ; at > 0 && score > scores[best[at-1]]+tolerance; at-- {
				best[at] = best[at-1]
			}
			best[at], n = i, min(n+1, len(best))
			if n == len(best) {
				least = scores[best[n-1]] + tolerance
			}
		}
	}
	return best[:n]
}
