package relation

import (
	"math"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// findMeter returns the rule of a column that moves one way alone, and often, though its moves are too uneven for a
// mere trend to explain that.
func findMeter(set *dataset.Set, j, tests int) *Rule {
	var side, moves float64
	for _, q := range set.Sequences {
		last := math.NaN()
		for _, value := range set.Columns[j][q.Start:q.End] {
			if side*(value-last) < 0 {
				return nil
			}
			if math.Abs(value-last) > 0 {
				side = math.Copysign(1, value-last)
				moves++
			}
			if !math.IsNaN(value) {
				last = value
			}
		}
	}
	if moves*math.Ln2 < math.Log(2*float64(tests)/risk) {
		return nil
	}
	r := &Rule{Side: side}
	if offsets := r.fit(set, j); r.Pace > 0 && float64(len(offsets))*overshoot(offsets) >= several {
		return r
	}
	return nil
}

// findHeld returns the rule of a column that is held for long spells, and wanders by its rare moves, as a policy rate
// does. Its scale says nothing of those moves, so no filter could follow it.
func findHeld(set *dataset.Set, j int) *Rule {
	const fewestMoves, rowsForMove, ofRandomWalk = 8, 5, 60
	x := set.Columns[j]
	var moves, isolated int
	var squares float64
	for i := 1; i < len(x)-1 && moves*rowsForMove <= len(x); i++ {
		if move := x[i] - x[i-1]; math.Abs(move) > 0 {
			moves++
			squares += move * move
			if x[i+1] == x[i] {
				isolated++
			}
		}
	}
	if moves < fewestMoves || moves*rowsForMove > len(x) || 2*isolated < moves || len(set.Sequences) > moves {
		return nil
	}
	// A walk's squared moves add up to about six times its variance, and those of a column that keeps coming back to more.
	if _, deviation := num.MeanDeviation(num.Observed(x)); squares > ofRandomWalk*deviation*deviation {
		return nil
	}
	r := &Rule{}
	if 2*len(r.fit(set, j)) < len(x) || !(r.Pace > 0) {
		return nil
	}
	r.Relative = false // its moves are whole steps
	return r
}
