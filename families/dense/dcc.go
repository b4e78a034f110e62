package dense

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// refactor sets rest to the factor of the covariance whose correlations are Q's.
func (l *law) refactor(rest num.Factor, q []float64) {
	d := rest.N
	copy(rest.L, q)
	num.Cholesky(rest.L, d)
	for i := range d {
		floats.Scale(l.deviation[i]/math.Sqrt(q[i*d+i]), rest.L[i*d:i*d+i+1])
	}
}

// update is Q ← (1−a−b)·target + b·Q + a·w·uuᵀ, on the lower triangle. Under t
// errors w = (ν+n)/(ν+distance), so that one wild row does not take Q over.
func (l *law) update(q, u []float64, distance float64) {
	d, reaction := len(u), l.Reaction
	if l.Nu > 0 {
		reaction *= (l.Nu + float64(len(l.Order))) / (l.Nu + distance)
	}
	pull, keep := 1-l.Persistence, l.Persistence-l.Reaction
	for i := range d {
		row := q[i*d : i*d+i+1]
		target := l.target[i*d:]
		push := reaction * u[i]
		for j, v := range row {
			row[j] = pull*target[j] + keep*v + push*u[j]
		}
	}
}

// fitDynamics estimates a and b by likelihood. A row costs a Cholesky factor,
// so a large problem is thinned to some of its variables and its latest rows.
func (l *law) fitDynamics(ctx context.Context, d *sdk.Design) {
	const mostVariables, enoughWork = 40, 3e6
	thin := l.thin(mostVariables)
	size := len(thin.Order) - thin.Given
	first := max(0, d.Rows()-max(int(enoughWork)/(size*size+500), 1000))
	ratio := num.Columns(l.Variables, d.Rows()-first)
	loss := func(logReaction, logForget float64) float64 {
		thin.Persistence = 1 - math.Exp(logForget)
		thin.Reaction = min(math.Exp(logReaction), thin.Persistence)
		for s := range d.Starts {
			if start, end := d.Stretch(s); end > first && ctx.Err() == nil {
				start = max(start, first)
				r := &sdk.Rows{
					Z: num.Rows(d.Columns, start, end), Ties: sdk.SliceTies(d.Ties, start, end),
					Ratio: num.Rows(ratio, start-first, end-first),
				}
				for range d.MinLag {
					r.States = append(r.States, slices.Clone(thin.target))
				}
				_ = thin.Advance(r) // it cannot fail
			}
		}
		sum := 0.0
		for _, column := range ratio {
			sum -= num.Sum(column)
		}
		return sum
	}
	const lowest, highest = -8.0, -1.2
	forget := math.Log(0.02)
	reaction, _ := num.Minimize(func(v float64) float64 { return loss(v, forget) }, lowest, highest, 0.2)
	// Along the ridge of the likelihood, a goes as the root of 1−a−b.
	along := func(v float64) float64 { return min(reaction+(v-forget)/2, highest) }
	best, _ := num.Minimize(func(v float64) float64 { return loss(along(v), v) }, -6.5, -0.7, 0.2)
	reaction, _ = num.Minimize(func(v float64) float64 {
		return loss(v, best)
	}, along(best)-1, min(along(best)+1, highest), 0.1)
	l.Persistence = 1 - math.Exp(best)
	l.Reaction = min(math.Exp(reaction), l.Persistence)
}

// thin returns the law of at most the given number of modelled variables.
func (l *law) thin(most int) *law {
	keep, d := num.Indices(l.Given), len(l.Order)-l.Given
	for k := range min(most, d) {
		keep = append(keep, l.Given+k*d/min(most, d))
	}
	thin := &law{
		Variables: l.Variables, Given: l.Given, Nu: l.Nu, Covariance: num.Submatrix(nil, l.Covariance, len(l.Order), keep),
	}
	for _, m := range keep {
		thin.Order = append(thin.Order, l.Order[m])
		thin.Mean = append(thin.Mean, l.Mean[m])
	}
	thin.prepare()
	return thin
}
