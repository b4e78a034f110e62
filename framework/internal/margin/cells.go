package margin

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// Rows is some rows of one variable, with what the filters predicted of them.
// Mean and scale are nil if none applies.
type Rows struct{ X, Mean, Scale, Residual, Steps []float64 }

// Taught returns the rows with a gap wherever a filter has kept one from the later stages.
func (c Rows) Taught() Rows {
	if num.HasNaN(c.Mean) {
		c.X = slices.Clone(c.X)
		for i, mean := range c.Mean {
			if math.IsNaN(mean) {
				c.X[i] = mean
			}
		}
	}
	return c
}

// standard returns the residual that a value would be in row i.
func (c Rows) standard(i int, value float64) float64 {
	if c.Mean == nil {
		return value
	}
	return (value - c.Mean[i]) / c.Scale[i]
}

// cell is a value that is known only within an interval of residuals.
type cell struct {
	row int
	// width is in the column's own units, and below counts the masses under it.
	width float64
	below int
	// At a bound of the support it takes in all that lies beyond.
	openBelow, openAbove bool
}

// cell returns that of the values from low up to high.
func (v *Variable) cell(low, high float64) cell {
	holds := func(bound *float64) bool { return bound != nil && low <= *bound && *bound < high }
	return cell{width: high - low, openBelow: holds(v.Support.Low), openAbove: holds(v.Support.High)}
}

// cells returns the rows whose values lie on the variable's grid or at a latent
// mass, and the ends of their intervals, in pairs.
func (v *Variable) cells(c Rows) (cells []cell, ends []float64) {
	if v.Step == 0 && (!v.Latent || len(v.Masses) == 0) {
		return nil, nil
	}
	for i, value := range c.X {
		low, high := value-v.Step/2, value+v.Step/2
		k, inside := kind.FindMass(v.Masses, value)
		if inside && v.Latent {
			low, high = v.Masses[k].Low, v.Masses[k].High
		} else if inside || v.Step == 0 || math.IsNaN(value) {
			continue
		}
		next := v.cell(low, high)
		next.row, next.below = i, min(k, len(v.mixed))
		cells = append(cells, next)
		ends = append(ends, c.standard(i, low), c.standard(i, high))
	}
	return cells, ends
}

// interval returns that of a cell's normal scores, from the scores of its ends.
func (c cell) interval(low, high float64) (float64, float64) {
	if c.openBelow {
		low = min(-farScore, high-1)
	}
	if c.openAbove {
		high = max(farScore, low+1)
	}
	return low, max(high, low+1e-9)
}

// Score sets z to the normal scores that the process sees and, unless it is nil,
// logDensity to the log density of the values without the process. A value in a
// cell has that cell's probability, spread over its width.
func (v *Variable) Score(c Rows, z, logDensity []float64) (sdk.Ties, error) {
	ties := sdk.Ties{Masses: v.Intervals}
	if err := v.Normalize(c.Residual, z, logDensity); err != nil {
		return ties, err
	}
	if logDensity != nil {
		for i, scale := range c.Scale {
			if !math.IsNaN(z[i]) {
				logDensity[i] -= fastmath.Log(scale)
			}
		}
	}
	if cells, ends := v.cells(c); cells != nil {
		scores := make([]float64, len(ends))
		if err := v.family.Normalize(v.Params, ends, scores); err != nil {
			return ties, v.wrap(err)
		}
		ties.Cells = make([]sdk.Mass, len(z))
		for k, cell := range cells {
			low, high := scores[2*k], scores[2*k+1]
			if v.mixed != nil {
				low, high = v.mix(low, cell.below), v.mix(high, cell.below)
			}
			low, high = cell.interval(low, high)
			if logDensity != nil {
				logDensity[cell.row] = num.LogMass(low, high) - math.Log(cell.width)
			}
			if _, beyond := ties.Find(cell.row, z[cell.row]); !beyond {
				ties.Cells[cell.row] = newMass(low, high)
				z[cell.row] = ties.Cells[cell.row].Mid
			}
		}
	}
	if logDensity != nil {
		for _, i := range v.Breaches(c.X) {
			logDensity[i] += math.Log(trace)
		}
	}
	return v.Shift.apply(z, logDensity, ties, c.Steps), nil
}

// trace is the share of its density that is left to a value which the variable cannot hold.
const trace = 1e-3

// Breaches returns the rows of x whose values the variable cannot hold: those off its levels, or beyond a bound whose
// cell takes in all that lies beyond.
func (v *Variable) Breaches(x []float64) (rows []int) {
	if v.Levels != nil {
		room := 1e-3 * (slices.Max(v.Levels) - v.Levels[0])
		for i, value := range x {
			if math.Abs(value-kind.NearestLevel(v.Levels, value)) > room {
				rows = append(rows, i)
			}
		}
		return rows
	}
	if v.Step == 0 && (!v.Open || len(v.Masses) == 0) {
		return nil
	}
	bounds := sdk.Support{Low: v.Support.Low, High: v.Support.High}
	for i, value := range x {
		bound := bounds.Nearest(value)
		if math.Abs(value-bound) > v.Step/2 && !v.Tied(value) && (v.Step > 0 || v.Tied(bound)) {
			rows = append(rows, i)
		}
	}
	return rows
}

// Fill sets the gaps of the rows to the values whose normal scores are z.
func (v *Variable) Fill(c Rows, z []float64) error {
	values := make([]float64, len(z))
	err := v.Invert(z, values)
	for i, value := range values {
		if c.Mean != nil {
			value = v.Support.Nearest(c.Mean[i] + c.Scale[i]*value)
		}
		if math.IsNaN(c.X[i]) {
			c.X[i] = value
		}
	}
	return err
}
