package surprise

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Tails are those of a row's surprise and of a cell's. Either is nil if the training
// rows agreed with the model, or were too few to tell.
type Tails struct {
	Row  *Tail `json:"row,omitempty"`
	Cell *Tail `json:"cell,omitempty"`
	// Usual is the training rows' mean size, as in sizeOf.
	Usual float64 `json:"usual,omitempty"`
	// Habits holds that of each variable, or none.
	Habits []Habit `json:"habits,omitempty"`
}

// Tail is a distribution of surprises: a line through knots in the log of its survival
// function, and beyond the last knot a generalised Pareto distribution.
type Tail struct {
	Knots [len(knotLevels)]float64 `json:"knots"`
	Scale float64                  `json:"scale"`
	Shape float64                  `json:"shape"`
}

// knotLevels are the shares of surprises above the knots.
var knotLevels = [...]float64{0.9, 0.75, 0.5, 0.25, 0.1, 0.03}

var knotSurprises = func() (surprises [len(knotLevels)]float64) {
	for k, level := range knotLevels {
		surprises[k] = -math.Log(level)
	}
	return surprises
}()

// SumOfSquares returns that of a row's innovations, and their number.
func SumOfSquares(innovations [][]float64, row int) (squares, count float64) {
	for _, column := range innovations {
		if w := column[row]; !math.IsNaN(w) {
			squares += w * w
			count++
		}
	}
	return squares, count
}

// sizeOf is a row's mean squared innovation, held so that one wild row moves no average.
func sizeOf(squares, count float64) float64 { return min(squares/count, 1+4*math.Sqrt(2/count)) }

// Surprises returns those of a stretch of rows, or NaN for an empty row. Recordings drift,
// so a row is measured against the size of the hundred before it. That may differ from
// the usual by half at most: a lasting change beyond it stays a surprise.
func (t Tails) Surprises(innovations [][]float64) []float64 {
	const memory, most = 100, 1.5
	surprises, recent := make([]float64, len(innovations[0])), t.Usual
	for i := range surprises {
		squares, count := SumOfSquares(innovations, i)
		if surprises[i] = math.NaN(); count > 0 {
			surprises[i] = rowSurprise(squares/min(max(recent/t.Usual, 1/most), most), count)
			recent += (sizeOf(squares, count) - recent) / memory
		}
	}
	return surprises
}

// rowSurprise takes the χ² probability by Wilson and Hilferty's cube root, which is quick
// and never underflows.
func rowSurprise(squares, count float64) float64 {
	variance := 2 / (9 * count)
	return -num.LogPhi((1 - variance - math.Cbrt(squares/count)) / math.Sqrt(variance))
}

// CellSurprise is −log of the chance of an innovation this far from zero.
func CellSurprise(w float64) float64 { return -math.Ln2 - num.LogPhi(-math.Abs(w)) }

// Survival is the chance of a greater surprise.
func (t *Tail) Survival(surprise float64) float64 { return math.Exp(-t.surprise(surprise)) }

// surprise is −log Survival.
func (t *Tail) surprise(raw float64) float64 {
	below, reached := 0.0, 0.0
	for k, knot := range t.Knots {
		if raw < knot {
			return reached + (knotSurprises[k]-reached)*max(raw-below, 0)/(knot-below)
		}
		below, reached = knot, knotSurprises[k]
	}
	excess := (raw - below) / t.Scale
	if t.Shape == 0 {
		return reached + excess
	}
	return reached + math.Log1p(t.Shape*excess)/t.Shape
}

// Valid reports whether tails that were read from a model of so many variables can be used.
func (t Tails) Valid(variables int) bool {
	odd := func(h Habit) bool { return !h.valid() }
	habits := (t.Habits == nil || len(t.Habits) == variables) && !slices.ContainsFunc(t.Habits, odd)
	return habits && t.Cell.valid() && t.Row.valid() && (t.Row == nil || t.Usual > 0)
}

func (t *Tail) valid() bool {
	return t == nil || slices.IsSorted(t.Knots[:]) && t.Knots[0] >= 0 && t.Scale > 0 && t.Shape >= 0
}

// fit returns the distribution of the surprises, or nil if they may be standard
// exponential, as they are under the model. It sorts them.
func fit(surprises []float64) *Tail {
	const fewest = 200
	n := float64(len(surprises))
	if n < fewest {
		return nil
	}
	slices.Sort(surprises)
	t := &Tail{}
	for k, level := range knotLevels {
		t.Knots[k] = surprises[int((1-level)*n)]
	}
	last := len(knotLevels) - 1
	excesses := slices.Clone(surprises[int((1-knotLevels[last])*n)+1:])
	for i := range excesses {
		excesses[i] -= t.Knots[last]
	}
	mean := num.Sum(excesses) / float64(len(excesses))
	agrees := math.Abs(mean-1) < 2.5/math.Sqrt(float64(len(excesses)))
	for k, level := range knotLevels {
		agrees = agrees && math.Abs(t.Knots[k]-knotSurprises[k]) < 3*math.Sqrt((1-level)/level/n)+0.05
	}
	if agrees || !(mean > 0) || math.IsInf(mean, 0) {
		return nil
	}
	t.Scale, t.Shape = fitPareto(excesses, mean)
	t.Shape += 0.5 / math.Sqrt(float64(len(excesses))) // an uncertain shape makes a heavier tail
	return t
}

// fitPareto maximises the likelihood over θ = shape/scale, given which the best shape
// is the mean of log(1 + θx). The shape is not negative, so no surprise is impossible.
func fitPareto(x []float64, mean float64) (scale, shape float64) {
	shapeAt := func(theta float64) float64 {
		sum := 0.0
		for _, excess := range x {
			sum += math.Log1p(theta * excess)
		}
		return sum / float64(len(x))
	}
	best, _ := num.Minimize(func(v float64) float64 {
		theta := math.Exp(v) / mean
		shape := shapeAt(theta)
		return math.Log(shape/theta) + shape
	}, -6, 6, 0.01)
	theta := math.Exp(best) / mean
	shape = shapeAt(theta)
	return shape / theta, shape
}
