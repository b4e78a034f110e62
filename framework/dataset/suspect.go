package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
)

var sentinels = []float64{-99, -99.9, -99.99, -200, -999, -999.9, -999.99, -999.25, -9999, -9999.9,
	-99999, -32768, 999, 999.9, 9999, 9999.9, 99999}

func (s *Set) noteSentinels() {
	found := make([]float64, len(s.Names))
	parallel.Each(len(s.Names), func(j int) { found[j] = sentinel(s.Columns[j]) })
	for _, mark := range sentinels {
		var names []string
		for j, name := range s.Names {
			if found[j] == mark {
				names = append(names, name)
			}
		}
		if names != nil {
			s.notef("%g looks like a mark for missing in %s; if it is, use --missing=%[1]g", mark, frame.List(names))
		}
	}
}

// sentinel returns a usual mark for missing that lies apart from all other
// values of a column, or 0.
func sentinel(column []float64) float64 {
	low, high := extremes(column, math.NaN())
	for _, mark := range sentinels {
		value := low
		if mark > 0 {
			value = high
		}
		if float32(value) != float32(mark) {
			continue
		}
		otherLow, otherHigh := extremes(column, value)
		gap := max(otherLow-value, value-otherHigh)
		recurs := slices.Contains(column[slices.Index(column, value)+1:], value)
		if gap > otherHigh-otherLow || mark < 0 && otherLow >= 0 || recurs && gap > 0.1*math.Abs(mark) {
			return mark
		}
	}
	return 0
}

// extremes returns the least and greatest values but for one.
func extremes(column []float64, but float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range column {
		if x < low && x != but {
			low = x
		}
		if x > high && x != but {
			high = x
		}
	}
	return low, high
}

func (s *Set) notePrices() {
	if s.Rate > 1 || s.Options.differences() {
		return
	}
	var names []string
	for j, name := range s.Names {
		if LooksLikePrices(s.Columns[j]) {
			names = append(names, name)
		}
	}
	if 2*len(names) >= len(s.Names) {
		s.notef("the values of %s look like prices; to model their returns, use --prepare log_returns", frame.List(names))
	}
}

// LooksLikePrices reports whether a column is positive and its logarithm moves
// like a random walk: in small steps that do not follow from the one before,
// and far from where it was. It judges by the last 1,000 values.
func LooksLikePrices(column []float64) bool {
	const fewest, most = 20, 1000
	if slices.ContainsFunc(column, func(x float64) bool { return x <= 0 }) {
		return false
	}
	// The sums are over logs relative to the last value.
	var n, last, level, step, sum, squares, stepSquares, stepProducts float64
	for row := len(column) - 1; row >= 0 && n < most; row-- {
		if math.IsNaN(column[row]) {
			continue
		}
		last = cmp.Or(last, column[row])
		before := math.Log(column[row] / last)
		stepProducts += step * (before - level)
		n, level, step = n+1, before, before-level
		sum = sum + level
		squares = squares + level*level
		stepSquares = stepSquares + step*step
		if stepSquares > most*0.2*0.2 {
			return false
		}
	}
	// For a random walk, the ratio of the steps' squares to the spread is near 6/n.
	spread := squares - sum*sum/n
	return n >= fewest && stepSquares > 0 && stepSquares < n*0.2*0.2 &&
		stepSquares < min(1, 50/n)*spread && math.Abs(stepProducts) < (0.25+1.5/math.Sqrt(n))*stepSquares
}
