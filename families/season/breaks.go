package season

import (
	"cmp"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// rupture is a break that covers the rows from start up to end.
type rupture struct {
	kind       event
	start, end int
	size       float64
}

// findZeroRuns takes a run of zeros for a launch or a stock-out, if the other zeros of the series give it no
// chance. It blanks those among the clipped rows, and reports whether there are any.
func (l *learner) findZeroRuns() bool {
	const launchNats, otherNats, leastAfter, prior = 9, 4, 3, 0.1
	if !l.ordered() || !slices.Contains(l.y, 0) || slices.ContainsFunc(l.y, func(y float64) bool { return y < 0 }) {
		return false
	}
	var runs []rupture
	zeros := 0.0
	for i := 0; i < len(l.y); i++ {
		run := rupture{kind: change, start: i}
		for ; i < len(l.y) && (l.y[i] == 0 || run.size > 0 && math.IsNaN(l.y[i])); i++ {
			if l.y[i] == 0 {
				run.size++
				run.end = i + 1
			}
		}
		if run.size > 0 {
			runs = append(runs, run)
			zeros += run.size
		}
	}
	for _, run := range runs {
		others := zeros - run.size
		staying := (others - float64(len(runs)-1) + prior) / (others + 1)
		nats, needed := -run.size*math.Log(staying), otherNats+math.Log(l.rows)
		if run.start == 0 {
			run.kind, needed = unlaunched, launchNats
		}
		// The other rows must be mostly positive, or one long wait would make a launch of every rare event.
		if nats > needed && run.end <= len(l.y)-leastAfter && 2*others < l.rows-zeros {
			l.zeroRuns = append(l.zeroRuns, run)
			num.Fill(l.clipped[run.start:run.end], math.NaN())
		}
	}
	return l.zeroRuns != nil
}

// compact is the values of a series without its gaps.
type compact struct {
	x    []float64
	rows []int
	// step is the median change from one to the next, and scatter the deviation of white noise with such changes.
	step, scatter float64
}

// newCompact keeps the scatter at least at floor.
func newCompact(x []float64, floor float64) compact {
	const sampled, quantile, changesInScatter = 500, 0.8, 1.81
	c := compact{x: make([]float64, 0, len(x)), rows: make([]int, 0, len(x)), scatter: floor}
	for i, v := range x {
		if !math.IsNaN(v) {
			c.x, c.rows = append(c.x, v), append(c.rows, i)
		}
	}
	changes := make([]float64, min(max(len(c.x)-1, 0), sampled))
	for k := range changes {
		i := int((float64(k) + num.Golden(k)) * float64(len(c.x)-1) / float64(len(changes)))
		changes[k] = c.x[i+1] - c.x[i]
	}
	if len(changes) == 0 {
		return c
	}
	c.step = num.Ranked(changes, len(changes)/2)
	for k, change := range changes {
		changes[k] = math.Abs(change - c.step)
	}
	c.scatter = max(num.Ranked(changes, int(quantile*float64(len(changes)-1)))/changesInScatter, floor)
	return c
}

func middleOf(a, b, c float64) float64 { return max(min(a, b), min(max(a, b), c)) }

// spikes returns how far each value lies from the median of the nearest five, by Tukey's rule at the ends.
func (c compact) spikes() []float64 {
	x, n := c.x, len(c.x)
	spikes := make([]float64, n)
	if n < 5 {
		return spikes
	}
	for i := 2; i < n-2; i++ {
		low := max(min(x[i-2], x[i-1]), min(x[i+1], x[i+2]))
		high := min(max(x[i-2], x[i-1]), max(x[i+1], x[i+2]))
		spikes[i] = x[i] - middleOf(low, high, x[i])
	}
	for _, end := range [][2]int{{0, 1}, {n - 1, -1}} {
		outer, next, inner := end[0], end[0]+end[1], end[0]+2*end[1]
		smooth := middleOf(x[outer], x[next], x[inner]-spikes[inner])
		spikes[next] = x[next] - smooth
		spikes[outer] = x[outer] - middleOf(x[outer], smooth, 3*smooth-2*(x[inner]-spikes[inner]))
	}
	return spikes
}

// standOut returns the places of up to so many sizes, above least, that stand apart from all the others. The tail of
// a series itself, however heavy, has no such gap: if it falls with the index α, then k·α·log(uₖ/uₖ₊₁) of its k-th
// largest size is exponential (Rényi, 1953). α is Hill's estimate from the sizes below.
func standOut(sizes []float64, least float64, most int) (places []int) {
	const below, heaviest, clearly = 15, 2.5, 4
	for i, size := range sizes {
		if size > 1 {
			places = append(places, i)
		}
	}
	if !slices.ContainsFunc(sizes, func(size float64) bool { return size > least }) {
		return nil
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	logSize := func(rank int) float64 {
		if rank < len(places) {
			return math.Log(sizes[places[rank]])
		}
		return 0
	}
	count := 0
	for k := 1; k <= min(most, len(places)) && sizes[places[k-1]] > least; k++ {
		spacings := 0.0
		for rank := k + 1; rank <= k+below; rank++ {
			spacings += float64(rank) * (logSize(rank-1) - logSize(rank))
		}
		index := max(below/(spacings+1/heaviest), heaviest)
		if float64(k)*index*(logSize(k-1)-logSize(k)) > clearly+2*math.Log(float64(k)) {
			count = k
		}
	}
	slices.Sort(places[:count])
	return places[:count]
}

// outliers returns the spikes that stand out. One in the last two rows may be a shift, so it must be larger.
func (c compact) outliers() (found []rupture) {
	const least, gross, share, atEnd = 5, 25, 20, 4
	sizes := c.spikes()
	for i, spike := range sizes {
		sizes[i] = math.Abs(spike) / c.scatter
		if i >= len(sizes)-2 {
			sizes[i] /= atEnd
		}
	}
	places := standOut(sizes, least, 2+len(sizes)/share)
	// Many that are not gross come of something that recurs, such as a holiday, and belong to the tail.
	needed := min(least*math.Sqrt(float64(len(places))), gross)
	for _, i := range slices.DeleteFunc(places, func(i int) bool { return sizes[i] < needed }) {
		found = append(found, rupture{kind: outlier, start: c.rows[i], end: c.rows[i] + 1})
	}
	return found
}

// shifts returns the changes from one value to the next that stand out, and last. Many such are the series' own way.
func (c compact) shifts(fresh []bool) (found []rupture) {
	const least, most, reach, leastSide, small = 3.5, 8, 5, 3, 1.5
	x, n := c.x, len(c.x)
	sizes, jumps := make([]float64, n), make([]float64, n)
	unit := math.Sqrt2 * c.scatter
	var changes []float64
	for i := leastSide; i <= n-leastSide; i++ {
		sudden := x[i] - x[i-1] - c.step
		if math.Abs(sudden) < small*unit || slices.Contains(fresh[c.rows[i-1]+1:c.rows[i]+1], true) {
			continue
		}
		start, end := max(i-reach, 0), min(i+reach, n)
		changes = changes[:0]
		for k := start + 1; k < end; k++ {
			changes = append(changes, x[k]-x[k-1])
		}
		steeper := sudden + c.step - num.Median(changes) // than a smooth trend is here
		lasting := num.Median(x[i:end]) - num.Median(x[start:i]) - c.step*float64(end-start)/2
		if sudden*lasting > 0 {
			gap := float64(c.rows[i] - c.rows[i-1])
			sizes[i] = min(math.Abs(sudden), math.Abs(steeper), math.Abs(lasting)) / unit / math.Sqrt(gap)
			jumps[i] = within(lasting, small*math.Abs(sudden))
		}
	}
	for _, i := range standOut(sizes, least, most) {
		found = append(found, rupture{kind: shift, start: c.rows[i], end: c.rows[i] + 1, size: jumps[i]})
	}
	return pairShifts(found, n)
}

// pairShifts makes a temporary change of the shifts that soon undo each other, in a series of so many values.
func pairShifts(shifts []rupture, values int) (found []rupture) {
	const undone, longestShare = 0.3, 3
	for k := 0; k < len(shifts); k++ {
		next, sum, largest := shifts[k], 0.0, 0.0
		for last := k; last < len(shifts) && shifts[last].start-next.start <= values/longestShare; last++ {
			sum += shifts[last].size
			if largest = max(largest, math.Abs(sum)); math.Abs(sum) < undone*largest {
				next.kind, next.end, k = change, shifts[last].start, last
				break
			}
		}
		found = append(found, next)
	}
	return found
}

// disjoint returns the breaks in order, without those that begin within another.
func disjoint(breaks []rupture) (kept []rupture) {
	slices.SortStableFunc(breaks, func(a, b rupture) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, b := range breaks {
		if len(kept) == 0 || b.start >= kept[len(kept)-1].end {
			kept = append(kept, b)
		}
	}
	return kept
}
