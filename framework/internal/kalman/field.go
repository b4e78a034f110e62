package kalman

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Response says how a variable's normal scores follow from its values, as they do
// under a filter: adding δ to the value in row t adds Gain[t+k]·Kernel[k]·δ to the
// score in row t+k. Where Gain is nil it is 1.
type Response struct{ Kernel, Gain []float64 }

func (r Response) at(row, lag int) float64 {
	if r.Gain == nil {
		return r.Kernel[lag]
	}
	return r.Gain[row] * r.Kernel[lag]
}

// Field is the joint normal distribution of some unknown values, given all others.
// Each cell meets only those within reach of the lags and the kernel, so their
// precision Q is banded, and is held as its Cholesky factor.
type Field struct {
	// Cells are the unknown ones, in the order of their rows.
	Cells     []Cell
	process   Process
	set       map[Cell]bool
	responses []Response
	// band[k] is column k of the factor, from the diagonal down.
	band [][]float64
}

// Field returns the distribution of the values behind the evidence's unknown
// cells. Without responses those are the scores themselves. It calls advance with
// the number of cells done, and returns nil if that returns false.
func (p Process) Field(e Evidence, responses []Response, advance func(cells int) bool) *Field {
	if responses == nil {
		responses = slices.Repeat([]Response{{Kernel: []float64{1}}}, len(e.Z))
	}
	f := &Field{Cells: Unknown(e.Z), process: p, set: e.Set, responses: responses}
	f.band = make([][]float64, len(f.Cells))
	end := 0
	for k, c := range f.Cells {
		reach := p.depth() + len(responses[c.Variable].Kernel) - 1
		for end < len(f.Cells) && f.Cells[end].Row <= c.Row+reach {
			end++
		}
		f.band[k] = make([]float64, end-k)
	}
	a := newAssembler(f, len(e.Z))
	done := 0
	for row := range len(e.Z[0]) {
		a.add(row)
		first := done
		for ; done < len(f.Cells) && (row == len(e.Z[0])-1 || a.finished(f.Cells[done], row)); done++ {
			f.eliminate(done)
		}
		if advance != nil && done > first && !advance(done-first) {
			return nil
		}
	}
	return f
}

// Effort returns the number of entries in the band of a Field whose cells reach so
// many rows, and about the operations that it costs.
func Effort(cells []Cell, reach int) (entries, operations float64) {
	end := 0
	for k, c := range cells {
		for end < len(cells) && cells[end].Row <= c.Row+reach {
			end++
		}
		width := float64(end - k)
		entries += width
		operations += width * width
	}
	return entries, operations
}

// Unknown lists the cells that hold NaN, in the order of their rows.
func Unknown(z [][]float64) (cells []Cell) {
	for row := 0; len(z) > 0 && row < len(z[0]); row++ {
		for j, column := range z {
			if math.IsNaN(column[row]) {
				cells = append(cells, Cell{j, row})
			}
		}
	}
	return cells
}

// eliminate turns column k of Q into that of the factor.
func (f *Field) eliminate(k int) {
	const negligible = 1e-12 // beside the diagonal; skipping such entries also keeps denormals out
	column := f.band[k]
	floats.Scale(1/math.Sqrt(math.Abs(column[0])+math.SmallestNonzeroFloat64), column)
	for i := 1; i < len(column); i++ {
		if later := f.band[k+i]; column[i]*column[i] > negligible*negligible*later[0] {
			num.AddScaled(later[:len(column)-i], -column[i], column[i:])
		} else {
			column[i] = 0
		}
	}
}

// Step returns what to add to each cell's value to reach its mean, where z holds
// the scores of all cells at their present values.
func (f *Field) Step(z [][]float64) []float64 {
	pull, step := f.pull(z), make([]float64, len(f.Cells))
	for k, c := range f.Cells {
		r := f.responses[c.Variable]
		for lag := range min(len(r.Kernel), len(z[0])-c.Row) {
			step[k] += r.at(c.Row+lag, lag) * pull[c.Variable][c.Row+lag]
		}
	}
	for k, column := range f.band {
		step[k] /= column[0]
		num.AddScaled(step[k+1:k+len(column)], -step[k], column[1:])
	}
	f.backward(step)
	return step
}

// pull returns the gradient of the log density in the scores.
func (f *Field) pull(z [][]float64) [][]float64 {
	pull := num.Columns(len(z), len(z[0]))
	f.process.eachError(z, func(n sdk.Regression, start int, errors []float64) {
		end := start + len(errors)
		for c := range f.set {
			if c.Variable == n.Child && c.Row >= start && c.Row < end {
				errors[c.Row-start] = 0
			}
		}
		precision := 1 / (n.Deviation * n.Deviation)
		num.AddScaled(pull[n.Child][start:end], -precision, errors)
		for k, column := range n.Parents {
			num.AddScaled(f.process.column(pull, column, start, end), precision*n.Weights[k], errors)
		}
	})
	return pull
}

func (f *Field) backward(x []float64) {
	for k, column := range slices.Backward(f.band) {
		x[k] = (x[k] - num.Dot(column[1:], x[k+1:])) / column[0]
	}
}

// Draw returns a joint draw of the cells' distances from their means.
func (f *Field) Draw(random *rand.Rand) []float64 {
	x := make([]float64, len(f.Cells))
	for k := range x {
		x[k] = random.NormFloat64()
	}
	f.backward(x)
	return x
}

// Deviations returns that of each cell, by Takahashi's recursion, which needs
// the covariances within the band alone.
func (f *Field) Deviations() []float64 {
	deviations := make([]float64, len(f.Cells))
	covariances := make([][]float64, len(f.Cells)) // laid out as the band
	held := len(f.Cells)
	for k, column := range slices.Backward(f.band) {
		for ; held > k+len(column); held-- {
			covariances[held-1] = nil
		}
		own := make([]float64, len(column))
		for i := 1; i < len(column); i++ {
			later := covariances[k+i][:len(column)-i]
			own[i] += num.Dot(later[1:], column[i+1:])
			if column[i] != 0 {
				num.AddScaled(own[i:], column[i], later)
			}
		}
		floats.Scale(-1/column[0], own)
		own[0] = (1/column[0] - num.Dot(column[1:], own[1:])) / column[0]
		covariances[k], deviations[k] = own, math.Sqrt(own[0])
	}
	return deviations
}
