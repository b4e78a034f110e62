package combination

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// Rows are consecutive rows of all a model's variables. They may end with rows to forecast,
// which hold only exogenous values.
type Rows struct {
	// Columns is indexed [variable][row], and Steps are the rows' places on the clock.
	Columns [][]float64
	Steps   []float64
}

// series is one variable of some Rows, with a value for each step of the clock, so that
// a holiday does not shift the phase of what follows it.
type series struct {
	// member is the variable's position in Combination.Variables.
	member     int
	y          []float64
	covariates [][]float64
	// places holds the position in y of each row, and start is the step of y[0].
	places []int
	start  float64
	// heldBack is the first position that the network may not see until it has been judged.
	heldBack int
}

// split returns a series for each of the combination's variables.
func (c *Combination) split(r Rows) []*series {
	const longestSkip = 16
	places := make([]int, len(r.Steps))
	for i := 1; i < len(places); i++ {
		skip := math.Round(r.Steps[i] - r.Steps[i-1])
		if skip < 0 { // rows that count from the start of another file
			skip = 1
		}
		places[i] = places[i-1] + int(min(skip, longestSkip))
	}
	last := len(places) - 1
	spread := func(j int, centre, scale float64) []float64 {
		x := num.Unknown(1, places[last]+1)[0]
		for i, place := range places {
			x[place] = (r.Columns[j][i] - centre) / scale
		}
		return x
	}
	var covariates [][]float64
	for _, x := range c.Covariates {
		covariates = append(covariates, spread(x.Variable, x.Mean, x.Deviation))
	}
	all := make([]*series, len(c.Variables))
	for k, j := range c.Variables {
		all[k] = &series{
			member: k, y: spread(j, 0, 1), covariates: covariates,
			places: places, start: r.Steps[last] - float64(places[last]),
		}
	}
	return all
}

// at returns x[i], or NaN outside x.
func at(x []float64, i int) float64 {
	if i < 0 || i >= len(x) {
		return math.NaN()
	}
	return x[i]
}

// mean is a running mean that passes over NaN, and is NaN of nothing.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) {
	if !math.IsNaN(x) {
		m.sum += x
		m.count++
	}
}

func (m *mean) value() float64 { return m.sum / m.count }

// meanOf returns the mean of x[from:to], as far as x reaches.
func meanOf(x []float64, from, to int) float64 {
	var m mean
	for i := max(from, 0); i < min(to, len(x)); i++ {
		m.add(x[i])
	}
	return m.value()
}
