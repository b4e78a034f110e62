package dataset

import (
	"math"
	"slices"
	"sync"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// mostKin is the number of other columns that are tried as explanations of a change across a gap.
const mostKin = 12

// kin lists, for each column of a wide set, those whose changes are most like its own. To try all pairs at every gap
// would take far longer than any fit.
type kin struct {
	// lists[k] is read from the rows before ends[k], which double.
	ends  []int
	lists []func() [][]int
}

// newKin returns nil for a set that is narrow enough to try every column.
func newKin(c changer) *kin {
	if len(c.levels) <= 4*mostKin {
		return nil
	}
	k := &kin{}
	for end := 12; end < len(c.levels[0]); end *= 2 {
		k.ends = append(k.ends, end)
		k.lists = append(k.lists, sync.OnceValue(func() [][]int { return c.nearest(end) }))
	}
	return k
}

// of returns the columns, among so many, to try over some intervals of column j. It reads no later rows. A column that
// is seldom seen in consecutive rows shows no likeness there, and tries them all.
func (k *kin) of(j int, past []interval, columns int) []int {
	last := past[len(past)-1].to
	if k == nil || k.ends == nil || last < k.ends[0] || last-past[0].from > 2*len(past) {
		return num.Indices(columns)
	}
	at, _ := slices.BinarySearch(k.ends, last+1)
	if list := k.lists[at-1]()[j]; list != nil {
		return list
	}
	return num.Indices(columns)
}

// nearest returns the kin of each column in the last rows before end.
func (c changer) nearest(end int) [][]int {
	var steps []interval
	for row := max(end-loadingWindow, 1); row < end; row++ {
		steps = append(steps, interval{row - 1, row})
	}
	d := len(c.levels)
	changes, lists := make([][]float64, d), make([][]int, d)
	parallel.Each(d, func(j int) { changes[j], _ = c.surprises(j, steps) })
	gram := num.Gram(changes)
	parallel.Each(d, func(j int) {
		if gram[j*d+j] == 0 {
			return
		}
		likeness := make([]float64, d)
		for i, product := range gram[j*d:][:d] {
			likeness[i] = product * product / (gram[i*d+i] + math.SmallestNonzeroFloat64)
		}
		least := num.Ranked(slices.Clone(likeness), d-1-mostKin)
		for i := range likeness {
			if likeness[i] >= least && len(lists[j]) <= mostKin {
				lists[j] = append(lists[j], i)
			}
		}
	})
	return lists
}
