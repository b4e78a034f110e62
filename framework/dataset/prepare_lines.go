package dataset

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// line is what standardizeEach or detrendEach took from a recording:
// x = centre + slope·(row − middle) + scale·prepared, for the rows before end.
type line struct {
	centre, slope, middle, scale float64
	end                          int
}

func (l line) at(row int) float64 { return l.centre + l.slope*(float64(row)-l.middle) }

// mean returns the mean of the values present: exactly, for a constant.
func mean(x []float64) float64 {
	x = num.Observed(x)
	if len(x) == 0 {
		return math.NaN()
	}
	sum := 0.0
	for _, v := range x {
		sum += v - x[0]
	}
	return x[0] + sum/float64(len(x))
}

// standardizing has n in the deviation's denominator. A constant becomes zero.
func standardizing(x []float64) line {
	present := num.Observed(x)
	l := line{centre: mean(present), scale: 1}
	squares := 0.0
	for _, v := range present {
		squares += (v - l.centre) * (v - l.centre)
	}
	if squares > 0 {
		l.scale = math.Sqrt(squares / float64(len(present)))
	}
	return l
}

func detrending(x []float64) line {
	l := line{centre: mean(x), scale: 1}
	var n, moment, squares float64
	for i, v := range x {
		if !math.IsNaN(v) {
			n++
			l.middle += float64(i)
		}
	}
	l.middle /= n
	for i, v := range x {
		if t := float64(i) - l.middle; !math.IsNaN(v) {
			moment += t * (v - l.centre)
			squares += t * t
		}
	}
	if squares > 0 {
		l.slope = moment / squares
	}
	return l
}
