package dataset

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// withoutStale returns prices with NaN for those that were filled forward, and
// their number. Those are runs of r repeats that chance would not give: pʳ is
// tiny, where p is how often the price repeats just once.
func withoutStale(prices []float64) (fresh []float64, stale int) {
	const shortest, chance = 3, 1e-5
	var runs []Span
	var moves, once float64
	for row := 0; row < len(prices); {
		end := row + 1
		for end < len(prices) && prices[end] == prices[row] {
			end++
		}
		switch repeats := end - row - 1; {
		case repeats >= shortest:
			runs = append(runs, Span{row + 1, end})
		case repeats == 1:
			once++
		case repeats == 0 && !math.IsNaN(prices[row]):
			moves++
		}
		row = end
	}
	fresh = prices
	for _, run := range runs {
		if math.Pow((once+0.5)/(moves+10), float64(run.End-run.Start)) < chance {
			if stale == 0 {
				fresh = slices.Clone(prices)
			}
			num.Fill(fresh[run.Start:run.End], math.NaN())
			stale += run.End - run.Start
		}
	}
	return fresh, stale
}

// changer takes the changes of some columns of levels.
//
// A change across a gap is the total T of k steps. It is recorded in the last of
// them as the change of one step that is as unusual,
//
//	μ + (T − kμ)/√k,
//
// where μ is the mean step so far. The part of T that other columns explain is
// taken from their own last step instead, which keeps their correlation with it.
// Only earlier rows are read.
type changer struct {
	change    Change
	levels    [][]float64
	sequences []Sequence
	// kin, if set, narrows the search for the columns that explain another.
	kin *kin
}

// changes returns them by column, with NaN in each sequence's first row.
func (c changer) changes() [][]float64 {
	all := make([][]float64, len(c.levels))
	c.kin = newKin(c)
	parallel.Each(len(all), func(j int) { all[j] = c.column(j) })
	return all
}

// interval is the steps from one row with a level to the next.
type interval struct{ from, to int }

func (v interval) steps() float64 { return float64(v.to - v.from) }

func (c changer) total(j int, v interval) float64 {
	return c.change.Between(c.levels[j][v.from], c.levels[j][v.to])
}

func (c changer) column(j int) []float64 {
	x := slices.Repeat([]float64{math.NaN()}, len(c.levels[j]))
	gaps := num.HasNaN(c.levels[j])
	var past []interval
	sum, steps := 0.0, 4.0 // the steps without change keep the first totals from passing for drift
	var loadings []loading
	fitted := 0
	for _, q := range c.sequences {
		for row, from := q.Start, -1; row < q.End; row++ {
			if math.IsNaN(c.levels[j][row]) {
				continue
			}
			v := interval{from, row}
			if from = row; v.from < 0 {
				continue
			}
			x[row] = c.total(j, v)
			sum += x[row]
			steps += v.steps()
			if v.steps() > 1 {
				if 2*len(past) > 3*fitted {
					loadings, fitted = c.loadings(j, past), len(past)
				}
				x[row] = oneStep(x[row], sum/steps, v) + c.explained(loadings, v)
			}
			if gaps {
				past = append(past, v)
			}
		}
	}
	return x
}

func oneStep(total, drift float64, v interval) float64 {
	return drift + (total-v.steps()*drift)/math.Sqrt(v.steps())
}

// loading is the slope of a column's changes on those of another, whose mean step
// is drift.
type loading struct {
	column       int
	slope, drift float64
}

// explained is what the other columns' last step adds to oneStep.
func (c changer) explained(loadings []loading, v interval) (sum float64) {
	for _, l := range loadings {
		last := c.total(l.column, interval{v.to - 1, v.to})
		if part := last - oneStep(c.total(l.column, v), l.drift, v); !math.IsNaN(part) {
			sum += l.slope * part
		}
	}
	return sum
}

// loadingWindow is the number of changes that loadings are read from.
const loadingWindow = 120

// loadings regresses the latest totals of column j on those of the few other
// columns that clearly explain them, one after another (matching pursuit).
func (c changer) loadings(j int, past []interval) (found []loading) {
	const fewest, most, significant = 12, 5, 3.0
	if len(past) < fewest {
		return nil
	}
	past = past[max(len(past)-loadingWindow, 0):]
	columns := c.kin.of(j, past, len(c.levels))
	others, drifts := make([][]float64, len(columns)), make([]float64, len(columns))
	for k, i := range columns {
		others[k], drifts[k] = c.surprises(i, past)
	}
	rest, _ := c.surprises(j, past)
	for range most {
		best, gain := loading{}, significant*significant*num.Dot(rest, rest)/float64(len(past))
		for i, other := range others {
			product := num.Dot(rest, other)
			if slope := product / num.Dot(other, other); columns[i] != j && slope*product > gain {
				best, gain = loading{i, slope, drifts[i]}, slope*product
			}
		}
		if best.slope == 0 {
			break
		}
		num.AddScaled(rest, -best.slope, others[best.column])
		best.column = columns[best.column]
		found = append(found, best)
	}
	return found
}

// surprises returns (T − kμ)/√k for each interval, or 0 where T is unknown, and μ.
func (c changer) surprises(j int, intervals []interval) (x []float64, drift float64) {
	x = make([]float64, len(intervals))
	steps := 0.0
	for k, v := range intervals {
		if x[k] = c.total(j, v); !math.IsNaN(x[k]) {
			drift += x[k]
			steps += v.steps()
		}
	}
	drift /= max(steps, 1)
	for k, v := range intervals {
		if x[k] = oneStep(x[k], drift, v) - drift; math.IsNaN(x[k]) {
			x[k] = 0
		}
	}
	return x, drift
}
