package search

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// exact scores every set of parents, then finds the best last variable of
// every subset of the variables by dynamic programming.
type exact struct{}

const mostExactVariables, mostExactFamilies = 24, 5e8

func (exact) Info() sdk.Info {
	info := methodInfo("exact", "the provably best network, for up to 24 variables")
	info.Options[0].Default = float64(publishedParents)
	return info
}

// families counts the sets of parents that the rules allow.
func (e *engine) families() (count float64) {
	for child, required := range e.Rules.Required {
		candidates := e.Candidates(nil, child, required)
		n := e.count(candidates)
		sets := math.Exp2(float64(len(candidates) - n))
		for k := range min(e.maxParents-e.count(required), n) + 1 {
			count += sets
			sets *= float64(n-k) / float64(k+1)
		}
	}
	return count
}

// parentSet is a family whose parents in the current slice are the bits of within.
type parentSet struct {
	within  uint32
	parents []int
	score   float64
}

func (exact) search(e *engine, _ sdk.Options) (Graph, error) {
	n := e.Rules.Variables
	if n > mostExactVariables || e.families() > mostExactFamilies {
		return nil, fmt.Errorf("exact search takes up to %d variables and %.0e sets of parents, and this is %d and %.1e; "+
			"use the search \"order\"",
			mostExactVariables, mostExactFamilies, n, e.families())
	}
	sets := make([][]parentSet, n)
	parallel.Each(n, func(child int) { sets[child] = e.usefulSets(child) })
	bestWithin := func(child int, available uint32) *parentSet {
		for k := range sets[child] {
			if sets[child][k].within&^available == 0 {
				return &sets[child][k]
			}
		}
		return nil
	}
	scores, last := make([]float64, 1<<n), make([]uint8, 1<<n)
	for subset := uint32(1); subset < 1<<n; subset++ {
		if subset%4096 == 1 && e.err() != nil {
			return nil, e.err()
		}
		scores[subset] = math.Inf(-1)
		for rest := subset; rest != 0; {
			child := bits.Len32(rest) - 1
			rest &^= 1 << child
			before := subset &^ (1 << child)
			if set := bestWithin(child, before); set != nil && scores[before]+set.score > scores[subset]+tolerance {
				scores[subset] = scores[before] + set.score
				last[subset] = uint8(child)
			}
		}
	}
	if math.IsInf(scores[len(scores)-1], -1) {
		return e.Rules.Required, nil
	}
	g := make(Graph, n)
	for subset := uint32(len(scores) - 1); subset != 0; {
		child := int(last[subset])
		subset &^= 1 << child
		g[child] = bestWithin(child, subset).parents
	}
	return g, nil
}

// usefulSets returns the child's families, best first, without those that a
// better one makes needless.
func (e *engine) usefulSets(child int) []parentSet {
	best := map[uint32]parentSet{}
	buffers := make([][]float64, e.Rules.Columns+1)
	bit := func(column int) uint32 {
		if column < e.Rules.Variables {
			return 1 << column
		}
		return 0
	}
	// floor is the best score of the sets on the way here, all of them subsets.
	var visit func(parents, candidates []int, within uint32, floor float64)
	visit = func(parents, candidates []int, within uint32, floor float64) {
		buffers[len(parents)] = e.extend(child, parents, candidates, buffers[len(parents)])
		for k, score := range buffers[len(parents)][1:] {
			mask := within | bit(candidates[k])
			if score > floor {
				if known, ok := best[mask]; !ok || score > known.score+tolerance {
					best[mask] = parentSet{mask, with(parents, candidates[k]), score}
				}
			}
			room := e.count(parents)+e.count(candidates[k:k+1]) < e.maxParents
			if room && k+1 < len(candidates) && score > math.Inf(-1) {
				visit(with(parents, candidates[k]), candidates[k+1:], mask, max(floor, score))
			}
		}
	}
	least := parentSet{parents: e.Rules.Required[child], score: e.score(child, e.Rules.Required[child])}
	for _, parent := range least.parents {
		least.within |= bit(parent)
	}
	best[least.within] = least
	if e.room(least.parents) {
		// The free ones come first, while there is room.
		candidates := e.Candidates(nil, child, least.parents)
		slices.SortStableFunc(candidates, func(a, b int) int { return e.count([]int{a}) - e.count([]int{b}) })
		visit(least.parents, candidates, least.within, least.score)
	}

	all := make([]parentSet, 0, len(best))
	for _, set := range best {
		all = append(all, set)
	}
	slices.SortFunc(all, func(a, b parentSet) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.within, b.within))
	})
	var useful []parentSet
	for _, set := range all {
		if !slices.ContainsFunc(useful, func(better parentSet) bool { return better.within&^set.within == 0 }) {
			useful = append(useful, set)
		}
	}
	return useful
}
