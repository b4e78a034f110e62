package hidden

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/num"
)

// dynamics are Φ and the covariance of η.
type dynamics struct{ memory, shocks *mat.Dense }

func (d dynamics) count() int { return d.memory.RawMatrix().Rows }

// transition returns the matrix that moves a state on: the factors now, and at so many earlier steps in all.
func (d dynamics) transition(steps int) *mat.Dense {
	k := d.count()
	t := mat.NewDense(k*steps, k*steps, nil)
	t.Slice(0, k, 0, k).(*mat.Dense).Copy(d.memory)
	for i := k; i < k*steps; i++ {
		t.Set(i, i-k, 1)
	}
	return t
}

// steady is a Kalman filter that has settled. It holds the covariance of the state before a row and after it.
type steady struct {
	transition, before, after *mat.Dense
	// logSurprise is the log of the factor by which the state's doubt widens the determinant of a row's covariance.
	logSurprise float64
}

// settle iterates Riccati's equation for rows that each bring the information ΛᵀD⁻¹Λ.
func (d dynamics) settle(information *mat.Dense) steady {
	const mostRounds, tolerance = 300, 1e-6
	k, size := d.count(), information.RawMatrix().Rows
	s := steady{transition: d.transition(size / k), before: identity(size)}
	var precision, moved mat.Dense
	for range mostRounds {
		precision.Add(inverse(s.before), information)
		s.after = inverse(&precision)
		next := &mat.Dense{}
		moved.Mul(s.transition, s.after)
		next.Mul(&moved, s.transition.T())
		newest := next.Slice(0, k, 0, k).(*mat.Dense)
		newest.Add(newest, d.shocks)
		if mat.EqualApprox(next, s.before, tolerance) {
			break
		}
		s.before = next
	}
	s.logSurprise = logDeterminant(s.before, size) + logDeterminant(&precision, size)
	return s
}

// smoother returns the gain of Rauch, Tung and Striebel's backward pass, and the covariance of the state given all
// rows.
func (s steady) smoother() (gain, doubt *mat.Dense) {
	const mostDoublings, negligible = 12, 1e-5
	gain, doubt = &mat.Dense{}, &mat.Dense{}
	gain.Product(s.after, s.transition.T(), inverse(s.before))
	// doubt = rest + gain·doubt·gainᵀ, summed by doubling.
	doubt.Product(gain, s.before, gain.T())
	doubt.Sub(s.after, doubt)
	power := mat.DenseCopyOf(gain)
	for round := 0; round < mostDoublings && mat.Norm(power, 2) > negligible; round++ {
		var later, square mat.Dense
		later.Product(power, doubt, power.T())
		doubt.Add(doubt, &later)
		square.Mul(power, power)
		power = &square
	}
	return gain, doubt
}

// smooth returns the means of the state given all rows of each stretch, and what the state adds to twice the rows' log
// likelihood. evidence holds ΛᵀD⁻¹·residual. Both are by column, and evidence may lack the oldest ones.
func (s steady) smooth(information, gain *mat.Dense, evidence [][]float64, starts []int) ([][]float64, float64) {
	size, rows := information.RawMatrix().Rows, len(evidence[0])
	// With the covariance P after a row, filtered(t) = P·evidence(t) + (I − P·information)·transition·filtered(t − 1).
	var taken, kept mat.Dense
	taken.Product(s.after, information, s.transition)
	kept.Sub(s.transition, &taken)
	filtered := apply(s.after, evidence)
	recur(&kept, filtered, starts, 1)

	predicted := apply(s.transition, filtered)
	for _, column := range predicted {
		copy(column[1:], column)
		for _, start := range starts {
			column[start] = 0
		}
	}
	added := -float64(rows) * s.logSurprise
	for i, expected := range apply(information, predicted)[:len(evidence)] {
		added += num.Dot(evidence[i], predicted[i]) + num.Dot(evidence[i], filtered[i]) - num.Dot(expected, filtered[i])
	}

	// A prediction is revised by what its own row told, and by the gain times the next one's revision.
	states := filtered
	for i := range size {
		num.AddScaled(states[i], -1, predicted[i])
	}
	recur(gain, states, starts, -1)
	for i := range size {
		num.AddScaled(states[i], 1, predicted[i])
	}
	return states, added
}

// apply returns the first columns of a times each row of x, which is by column.
func apply(a *mat.Dense, x [][]float64) [][]float64 {
	product := num.Columns(a.RawMatrix().Rows, len(x[0]))
	for i, column := range product {
		for j, weight := range a.RawRowView(i)[:len(x)] {
			if weight != 0 {
				num.AddScaled(column, weight, x[j])
			}
		}
	}
	return product
}

// recur adds to each row of x, which is by column, a times the row before it in its stretch. With a direction of −1 it
// is the row after.
func recur(a *mat.Dense, x [][]float64, starts []int, direction int) {
	weights, last, next := a.RawMatrix().Data, make([]float64, len(x)), make([]float64, len(x))
	for k, start := range starts {
		end := len(x[0])
		if k+1 < len(starts) {
			end = starts[k+1]
		}
		t := start
		if direction < 0 {
			t = end - 1
		}
		clear(last)
		for ; t >= start && t < end; t += direction {
			row := weights
			for i, column := range x {
				sum := column[t]
				for j, weight := range row[:len(last)] {
					sum += weight * last[j]
				}
				column[t], next[i], row = sum, sum, row[len(last):]
			}
			last, next = next, last
		}
	}
}

// multiply sets dst to a·x. a must be no slice of a wider matrix.
func multiply(dst []float64, a *mat.Dense, x []float64) {
	raw := a.RawMatrix()
	num.Dots(dst, raw.Data, x[:raw.Cols])
}

func identity(n int) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	for i := range n {
		a.Set(i, i, 1)
	}
	return a
}

// cholesky factors the leading block of a covariance matrix.
func cholesky(a *mat.Dense, size int) num.Factor {
	raw := a.RawMatrix()
	factor, _ := num.Cholesky(num.Submatrix(nil, raw.Data, raw.Stride, num.Indices(size)), size)
	return factor
}

func inverse(covariance *mat.Dense) *mat.Dense {
	size := covariance.RawMatrix().Rows
	return mat.NewDense(size, size, cholesky(covariance, size).Inverse())
}

// logDeterminant returns that of the leading block of a covariance matrix.
func logDeterminant(a *mat.Dense, size int) float64 {
	factor, sum := cholesky(a, size), 0.0
	for i := range size {
		sum += 2 * math.Log(factor.Diagonal(i))
	}
	return sum
}

// regressDynamics returns the dynamics of factors whose state has these second moments. The present and the last step
// are given one covariance, as in Yule and Walker's equations, so Φ is stable. It is zero unless it gains the price,
// in nats a row, for each of its entries.
func regressDynamics(moments *mat.Dense, k int, price float64) dynamics {
	var variance, explained mat.Dense
	variance.Add(moments.Slice(0, k, 0, k), moments.Slice(k, 2*k, k, 2*k))
	variance.Scale(0.5, &variance)
	d := dynamics{memory: &mat.Dense{}, shocks: &mat.Dense{}}
	lagged := moments.Slice(0, k, k, 2*k)
	d.memory.Mul(lagged, inverse(&variance))
	explained.Mul(d.memory, lagged.T())
	d.shocks.Sub(&variance, &explained)
	if gain := (logDeterminant(&variance, k) - logDeterminant(d.shocks, k)) / 2; !(gain > price*float64(k*k)) {
		return dynamics{memory: mat.NewDense(k, k, nil), shocks: &variance}
	}
	return d
}

func (d dynamics) remembers() bool { return floats.Norm(d.memory.RawMatrix().Data, 1) > 0 }
