package filters

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func orderOption(most float64) sdk.Option {
	return sdk.Option{
		Name: "order", Doc: "most lags of the autoregressive mean; BIC chooses among them",
		Default: most, Integer: true, Min: 0, Max: 64,
	}
}

// mean is the autoregression of one variable, stored as {order, centre, unit,
// floor} and then a predictor for each order from 0 up: {doubt, intercept,
// coefficients}. The lower orders serve the first rows of a sequence, and doubt
// is their error's variance over that of the full order. unit is the size of a
// typical error, and floor the least scale allowed, in units.
//
// Its state is {rows seen, the doubt that gaps have added, the last values}.
type mean []float64

const meanHeader = 4

func meanSize(order int) int { return meanHeader + 2*(order+1) + order*(order+1)/2 }

func (m mean) order() int      { return int(m[0]) }
func (m mean) centre() float64 { return m[1] }
func (m mean) unit() float64   { return m[2] }
func (m mean) floor() float64  { return m[3] }
func (m mean) stateSize() int  { return 2 + m.order() }

func (m mean) predictor(order int) []float64 { return m[meanSize(order-1):meanSize(order)] }

// predict returns the next value's mean, and the size of its error in ordinary
// times.
func (m mean) predict(state []float64) (value, size float64) {
	p := m.predictor(min(max(int(state[0]), 0), m.order()))
	value, size = m[1]+p[1]+num.Dot(p[2:], state[2:]), m.unit()
	if doubt := p[0] + state[1]; doubt != 1 {
		size *= math.Sqrt(doubt)
	}
	return value, size
}

// update takes in x or, in a gap, the prediction.
func (m mean) update(state []float64, x, predicted float64) {
	order := m.order()
	if order == 0 {
		return
	}
	if math.IsNaN(x) {
		if state[0] == 0 {
			return
		}
		rho := m.predictor(1)[2]
		x = predicted
		state[1] = max(min(rho*rho*(1+state[1]), m.predictor(0)[0]-1), 0)
	} else {
		state[1] = 0
	}
	copy(state[3:], state[2:])
	state[0], state[2] = min(state[0]+1, float64(order)), x-m[1]
}

// errors returns the standardised one-step errors of a sequence.
func (m mean) errors(x []float64) []float64 {
	state := make([]float64, m.stateSize())
	e := make([]float64, len(x))
	for i, v := range x {
		value, size := m.predict(state)
		e[i] = (v - value) / size
		m.update(state, v, value)
	}
	return e
}

// fitMean fits variable j by least squares, and then again with each row
// weighted down by its recent errors and its own, so that neither storms nor
// outliers set the coefficients.
func fitMean(sequences [][][]float64, j, most int) mean {
	var all []float64
	for _, s := range sequences {
		all = append(all, num.Observed(s[j])...)
	}
	centre, deviation := num.MeanDeviation(all)
	columns := lagged(sequences, j, most, centre)
	for ; most > 0 && len(columns[0]) < max(len(all)/2, 10*most); most /= 2 {
		columns = lagged(sequences, j, most/2, centre)
	}
	n, last := len(columns[0]), most+1
	plain, _ := num.Cholesky(num.Gram(columns), last+1)
	robust := plain
	weighted := num.Columns(last+1, n)
	residual := make([]float64, n)
	order := most
	for range 2 {
		copy(residual, columns[last])
		for k, weight := range robust.Weights(last, order+1) {
			num.AddScaled(residual, -weight, columns[k])
		}
		roots := robustRoots(residual, deviation)
		for k := range columns {
			floats.MulTo(weighted[k], columns[k], roots)
		}
		robust, _ = num.Cholesky(num.Gram(weighted), last+1)
		order = bestOrder(robust, n)
	}

	resolution := num.Resolution(all)
	unit := max(math.Sqrt(unexplained(plain, order)/float64(n)), resolution/2, 1e-9*deviation)
	m := mean{float64(order), centre, unit, max(resolution/2/unit, 1e-3)}
	for k := range order {
		m = append(append(m, unexplained(plain, k)/unexplained(plain, order)), plain.Weights(last, k+1)...)
	}
	weights := robust.Weights(last, order+1)
	for !stable(weights[1:]) {
		for k := range weights[1:] {
			weights[1+k] *= math.Pow(0.999, float64(k+1))
		}
	}
	return append(append(m, 1), weights...)
}

// lagged returns the columns {1, x(t−1), …, x(t−order), x(t)} of the rows
// without a gap.
func lagged(sequences [][][]float64, j, order int, centre float64) [][]float64 {
	rows := 0
	for _, s := range sequences {
		rows += len(s[j])
	}
	columns, n := num.Columns(order+2, rows), 0
	for _, s := range sequences {
		run := 0
		for t, x := range s[j] {
			run++
			if math.IsNaN(x) {
				run = 0
			}
			if run > order {
				columns[0][n], columns[order+1][n] = 1, x-centre
				for k := 1; k <= order; k++ {
					columns[k][n] = s[j][t-k] - centre
				}
				n++
			}
		}
	}
	return num.Rows(columns, 0, n)
}

// robustRoots returns the roots of the weights that t errors with a moving
// scale would give the rows.
func robustRoots(residual []float64, deviation float64) []float64 {
	const nu, decay = 5, 0.9
	typical := max(floats.Norm(residual, 1)/float64(len(residual)), 1e-9*deviation)
	roots, size := make([]float64, len(residual)), typical
	for i, r := range residual {
		scale := max(size, typical/10)
		roots[i] = 1 / math.Sqrt(nu*scale*scale+r*r)
		size = decay*size + (1-decay)*math.Abs(r)
	}
	return roots
}

// unexplained is the residual sum of squares at an order.
func unexplained(f num.Factor, order int) float64 {
	rest := f.L[(f.N-1)*f.N+order+1:]
	return num.Dot(rest, rest)
}

func bestOrder(f num.Factor, rows int) (best int) {
	n, least := float64(rows), math.Inf(1)
	for order := range f.N - 1 {
		if bic := n*math.Log(unexplained(f, order)) + float64(order)*math.Log(n); bic < least {
			best, least = order, bic
		}
	}
	return best
}

// stable reports whether an autoregression is stationary, by the step-down
// recursion. Coefficients that are not numbers pass, and fail a later check.
func stable(coefficients []float64) bool {
	for a := slices.Clone(coefficients); len(a) > 0; {
		k := len(a) - 1
		if math.Abs(a[k]) >= 1 && !math.IsInf(a[k], 0) {
			return false
		}
		lower := make([]float64, k)
		for i := range lower {
			lower[i] = (a[i] + a[k]*a[k-1-i]) / (1 - a[k]*a[k])
		}
		a = lower
	}
	return true
}
