package surprise

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/num"
)

// Measure returns the tails of some stretches of innovations, each indexed
// [variable][row], in which NaN marks a cell that is not scored.
func Measure(stretches [][][]float64) Tails {
	const mostCells = 20000
	var sizes, rows, cells []float64
	for _, innovations := range stretches {
		variables, length := len(innovations), len(innovations[0])
		for i := range length {
			if squares, count := SumOfSquares(innovations, i); count > 0 {
				sizes = append(sizes, sizeOf(squares, count))
			}
		}
		for at := 0; at < variables*length; at += 1 + len(stretches)*length*variables/mostCells {
			if w := innovations[at/length][at%length]; !math.IsNaN(w) {
				cells = append(cells, CellSurprise(w))
			}
		}
	}
	t := Tails{Cell: fit(cells), Usual: num.Sum(sizes) / float64(len(sizes))}
	for _, innovations := range stretches {
		rows = append(rows, num.Observed(t.Surprises(innovations))...)
	}
	if t.Row = fit(rows); t.Row == nil {
		t.Usual = 0
	}
	return t
}

// tally counts the values above some quantiles of their supposed distribution.
type tally struct {
	all   float64
	above [len(checkedLevels)]float64
}

var checkedLevels = [...]float64{0.5, 0.1, 0.01, 0.001}

func (t *tally) add(value float64, quantiles *[len(checkedLevels)]float64) {
	t.all++
	for k := 0; k < len(quantiles) && value > quantiles[k]; k++ {
		t.above[k]++
	}
}

// agrees allows each count three standard errors and a tenth.
func (t *tally) agrees() bool {
	for k, level := range checkedLevels {
		expected := level * t.all
		if math.Abs(t.above[k]-expected) > 3*math.Sqrt(expected)+expected/10 {
			return false
		}
	}
	return true
}

// LookNormal is a quick test that spares well-behaved innovations the fit of their tails.
func LookNormal(stretches [][][]float64) bool {
	const enoughVariables = 16
	byCount := map[float64]*[len(checkedLevels)]float64{}
	quantiles := func(count float64) *[len(checkedLevels)]float64 {
		if byCount[count] == nil {
			byCount[count] = new([len(checkedLevels)]float64)
			for k, level := range checkedLevels {
				byCount[count][k] = distuv.ChiSquared{K: count}.Quantile(1 - level)
			}
		}
		return byCount[count]
	}
	var rows, cells tally
	ofCell, stride := quantiles(1), 1+len(stretches[0])/enoughVariables
	for _, innovations := range stretches {
		for j, column := range innovations {
			for i := j % stride; i < len(column); i += stride {
				if w := column[i]; !math.IsNaN(w) {
					cells.add(w*w, ofCell)
				}
			}
		}
		for i := range innovations[0] {
			if squares, count := SumOfSquares(innovations, i); count > 0 {
				rows.add(squares, quantiles(count))
			}
		}
	}
	return rows.agrees() && cells.agrees()
}
