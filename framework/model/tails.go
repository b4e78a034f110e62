package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// If a model is right, its innovations are independent and standard normal, so the sum
// of their squares in a row is χ². Real rows are often wilder than any model of them:
// cells burst together, or spike. The tail probabilities are therefore read off the
// distribution that the surprise, −log of the χ² probability, had in the training rows.

// tails are those of a row's surprise and of a cell's. Either is nil if the training
// rows agreed with the model, or were too few to tell.
type tails struct {
	Row  *tail `json:"row,omitempty"`
	Cell *tail `json:"cell,omitempty"`
	// Usual is the training rows' mean size, as in sizeOf.
	Usual float64 `json:"usual,omitempty"`
}

// tail is a distribution of surprises: a line through knots in the log of its survival
// function, and beyond the last knot a generalised Pareto distribution.
type tail struct {
	Knots [len(knotLevels)]float64 `json:"knots"`
	Scale float64                  `json:"scale"`
	Shape float64                  `json:"shape"`
}

// knotLevels are the shares of surprises above the knots.
var knotLevels = [...]float64{0.9, 0.75, 0.5, 0.25, 0.1, 0.03}

// TailProbability is the chance of a row at least this surprising, or NaN for an empty
// one. The scores must come from Diagnose.
func (s *Scores) TailProbability(row int) float64 {
	squares, count := sumOfSquares(s.Innovation, row)
	if count == 0 {
		return math.NaN()
	}
	if s.tails.Row == nil {
		return distuv.ChiSquared{K: count}.Survival(squares)
	}
	return s.tails.Row.survival(s.surprises[row])
}

// CellProbability is TailProbability for one variable's cell.
func (s *Scores) CellProbability(variable, row int) float64 {
	w := s.Innovation[variable][row]
	if s.tails.Cell == nil || math.IsNaN(w) {
		return 2 * num.Phi(-math.Abs(w))
	}
	return s.tails.Cell.survival(cellSurprise(w))
}

func sumOfSquares(innovations [][]float64, row int) (squares, count float64) {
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

// surprises returns those of a stretch of rows, or NaN for an empty row. Recordings drift,
// so a row is measured against the size of the hundred before it. That may differ from
// the usual by half at most: a lasting change beyond it stays a surprise.
func (t tails) surprises(innovations [][]float64) []float64 {
	const memory, most = 100, 1.5
	surprises, recent := make([]float64, len(innovations[0])), t.Usual
	for i := range surprises {
		squares, count := sumOfSquares(innovations, i)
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

func cellSurprise(w float64) float64 { return -math.Ln2 - num.LogPhi(-math.Abs(w)) }

func (t *tail) survival(surprise float64) float64 {
	below, level := 0.0, 1.0
	for k, knot := range t.Knots {
		if surprise < knot {
			return level * math.Pow(knotLevels[k]/level, max(surprise-below, 0)/(knot-below))
		}
		below, level = knot, knotLevels[k]
	}
	excess := (surprise - below) / t.Scale
	if t.Shape == 0 {
		return level * math.Exp(-excess)
	}
	return level * math.Pow(1+t.Shape*excess, -1/t.Shape)
}

func (t tails) valid() bool { return t.Cell.valid() && t.Row.valid() && (t.Row == nil || t.Usual > 0) }

func (t *tail) valid() bool {
	return t == nil || slices.IsSorted(t.Knots[:]) && t.Knots[0] >= 0 && t.Scale > 0 && t.Shape >= 0
}

// fitTail returns the distribution of the surprises, or nil if they may be standard
// exponential, as they are under the model. It sorts them.
func fitTail(surprises []float64) *tail {
	const fewest = 200
	n := float64(len(surprises))
	if n < fewest {
		return nil
	}
	slices.Sort(surprises)
	t := &tail{}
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
		agrees = agrees && math.Abs(t.Knots[k]+math.Log(level)) < 3*math.Sqrt((1-level)/level/n)+0.05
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

// measureTails sets the model's tails from stretches all over its design.
func (m *Model) measureTails(d *sdk.Design) error {
	const fewestRows, enoughCells, stretch, mostCells = 2500, 200000, 500, 20000
	if d.Plain {
		return nil
	}
	variables := len(d.Names)
	size := min(stretch, d.Rows())
	count := (min(max(fewestRows, enoughCells/variables), d.Rows()) + size - 1) / size
	var stretches [][][]float64
	var sizes, rows, cells []float64
	for k, end := 0, 0; k < count; k++ {
		start := max(end, k*d.Rows()/count)
		end = min(start+size, d.Rows())
		innovations, err := m.innovations(d, start, end)
		if err != nil {
			return err
		}
		for i := range end - start {
			if squares, count := sumOfSquares(innovations, i); count > 0 {
				sizes = append(sizes, sizeOf(squares, count))
			}
		}
		stretches = append(stretches, innovations)
		for at := 0; at < variables*(end-start); at += 1 + count*size*variables/mostCells {
			if w := innovations[at/(end-start)][at%(end-start)]; !math.IsNaN(w) {
				cells = append(cells, cellSurprise(w))
			}
		}
	}
	t := tails{Cell: fitTail(cells), Usual: num.Sum(sizes) / float64(len(sizes))}
	for _, innovations := range stretches {
		rows = append(rows, num.Observed(t.surprises(innovations))...)
	}
	if t.Row = fitTail(rows); t.Row == nil {
		t.Usual = 0
	}
	m.Tails = t
	return nil
}

// innovations returns those of some rows of the design, with NaN for a cell that is not scored.
func (m *Model) innovations(d *sdk.Design, start, end int) ([][]float64, error) {
	variables, z := len(d.Names), num.Rows(d.Columns, start, end)
	r := &sdk.Rows{
		Z: z[:variables:variables], Ties: sdk.SliceTies(d.Ties, start, end),
		States: repeat(m.Process.traits.State, d.Horizon),
		Noise:  make([][]float64, variables), Innovation: num.Columns(variables, end-start),
	}
	random, unused := num.Random(d.Seed, start), make([]float64, end-start)
	for j := range r.Noise {
		if r.Noise[j] = unused; !d.Ties[j].None() {
			r.Noise[j] = make([]float64, end-start)
			for i := range r.Noise[j] {
				r.Noise[j][i] = random.NormFloat64()
			}
		}
	}
	err := m.Process.advance(r, z[variables:])
	for j, column := range r.Innovation {
		if d.Exogenous[j] {
			num.Fill(column, math.NaN())
		}
		for i := 0; d.Missing != nil && d.Missing[j] != nil && i < len(column); i++ {
			if d.Missing[j][start+i] {
				column[i] = math.NaN()
			}
		}
	}
	return r.Innovation, err
}
