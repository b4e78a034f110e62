package search

import (
	"math"
	"math/bits"
	"slices"
	"sync"
)

// poolSize lets a set of a pool's columns be the bits of a word.
const poolSize = 64

// pool holds the few columns that are likely parents of one child, and
// remembers the best parents among each subset of them.
type pool struct {
	*engine
	child   int
	columns []int
	// lagged marks the columns that are available in any order, and free those that
	// do not count toward the bound on parents.
	lagged, required, free uint64

	mu sync.Mutex
	// extensions holds, by set, the scores with each column added, and last
	// the set's own.
	extensions map[uint64][]float64
	picks      map[uint64]pick
}

type pick struct {
	set   uint64
	score float64
}

// newPool takes the first allowed columns of the list.
func newPool(e *engine, child int, list []int) *pool {
	p := &pool{engine: e, child: child, extensions: map[uint64][]float64{}, picks: map[uint64]pick{}}
	for _, column := range slices.Concat(e.Rules.Required[child], list) {
		if len(p.columns) < poolSize && e.Rules.Allowed(child, column) {
			p.columns = with(p.columns, column)
		}
	}
	for k, column := range p.columns {
		if column >= e.Rules.Variables {
			p.lagged |= 1 << k
		}
		if e.free(column) {
			p.free |= 1 << k
		}
	}
	for _, column := range e.Rules.Required[child] {
		p.required |= p.bit(column)
	}
	return p
}

// bit returns the column's bit, or 0 if it is not in the pool.
func (p *pool) bit(column int) uint64 {
	if k, ok := slices.BinarySearch(p.columns, column); ok {
		return 1 << k
	}
	return 0
}

// members appends the columns of a set to dst.
func (p *pool) members(dst []int, set uint64) []int {
	for ; set != 0; set &= set - 1 {
		dst = append(dst, p.columns[bits.TrailingZeros64(set)])
	}
	return dst
}

func (p *pool) extension(set uint64) []float64 {
	scores, ok := p.extensions[set]
	if ok {
		return scores
	}
	n := len(p.columns)
	rest := (1<<n - 1) &^ set
	columns := p.members(p.members(make([]int, 0, n), set), rest)
	k := bits.OnesCount64(set)
	var room [poolSize + 1]float64
	found := p.extend(p.child, columns[:k], columns[k:], room[:0])
	scores = make([]float64, n+1)
	scores[n] = found[0]
	for _, score := range found[1:] {
		scores[bits.TrailingZeros64(rest)] = score
		rest &= rest - 1
	}
	p.extensions[set] = scores
	return scores
}

// improve returns the best of a pick, the set base, and base with one more of
// the available columns.
func (p *pool) improve(best pick, base, available uint64) pick {
	scores := p.extension(base)
	if own := scores[len(p.columns)]; own > best.score+tolerance {
		best = pick{base, own}
	}
	for rest := available &^ base; rest != 0; rest &= rest - 1 {
		if k := bits.TrailingZeros64(rest); scores[k] > best.score+tolerance {
			best = pick{base | 1<<k, scores[k]}
		}
	}
	return best
}

// pick returns good parents among the available columns: it adds, drops and
// swaps one at a time while that gains.
func (p *pool) pick(available uint64) pick {
	p.mu.Lock()
	defer p.mu.Unlock()
	best, ok := p.picks[available]
	if ok {
		return best
	}
	best = pick{p.required, math.Inf(-1)}
	if p.required&^available == 0 {
		best = p.improve(best, p.required, 0)
		for before := (pick{score: math.Inf(-1)}); best.score > before.score; {
			before = best
			if bits.OnesCount64(before.set&^p.free) < p.maxParents {
				best = p.improve(best, before.set, available)
			}
			for rest := before.set &^ p.required; rest != 0 && best == before; rest &= rest - 1 {
				best = p.improve(best, before.set&^(rest&-rest), available)
			}
		}
	}
	p.picks[available] = best
	return best
}
