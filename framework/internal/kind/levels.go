package kind

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// mostLevels is the most values of a column that has only a few.
const mostLevels = 12

// findLevels returns the values of a column that holds only a few, as a rating does, if chance would not explain that:
// none is so rare that others may have been missed, its ends do not thin out as those of counts do, and a random walk
// with its moves would have left them.
func findLevels(x []float64) []float64 {
	const significant = 7 // −log of the chance
	if !num.Repeats(x, 2*mostLevels) || len(slices.Compact(num.Sample(x, 64))) > mostLevels {
		return nil
	}
	levels, counts := tally(x)
	last := len(levels) - 1
	if last < 1 || last >= mostLevels || slices.Min(counts) < 2 {
		return nil
	}
	// beyond is the number of rows that a further level would have had, if the counts went on falling as they do.
	beyond := func(end, next int) float64 { return counts[end] * min(counts[end]/counts[next], 1) }
	if beyond(last, last-1) < significant || levels[0] != 0 && beyond(0, 1) < significant {
		return nil
	}
	squares := 0.0
	for i := 1; i < len(x); i++ {
		squares += (x[i] - x[i-1]) * (x[i] - x[i-1])
	}
	// A walk stays between walls that lie a step beyond the ends with the chance exp(−π²·squares / 2·width²).
	width := (levels[last] - levels[0]) * float64(last+2) / float64(last)
	if math.Pi*math.Pi*squares/(2*width*width) < significant {
		return nil
	}
	return levels
}

// NearestLevel returns the one of some ascending levels that is nearest to x.
func NearestLevel(levels []float64, x float64) float64 {
	k, _ := slices.BinarySearch(levels, x)
	if k == len(levels) || k > 0 && x-levels[k-1] < levels[k]-x {
		k--
	}
	return levels[k]
}
