package dense

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// law is a Gaussian or t distribution of the columns in Order, of which the
// first Given are conditioned on.
type law struct {
	Variables  int       `json:"variables"`
	Order      []int     `json:"order"`
	Given      int       `json:"given"`
	Mean       []float64 `json:"mean"`
	Covariance []float64 `json:"covariance"`
	// Nu is 0 for the Gaussian.
	Nu        float64 `json:"nu,omitempty"`
	Shrinkage float64 `json:"shrinkage"`
	// Reaction and Persistence are DCC's a and a+b, or 0.
	Reaction    float64 `json:"reaction,omitempty"`
	Persistence float64 `json:"persistence,omitempty"`

	factor num.Factor
	// The modelled columns, given the others, have these deviations, this
	// correlation matrix, and the covariance factor rest.
	deviation, target []float64
	rest              num.Factor
	// tables[k] is for modelled column k, and the last for the marginals.
	tables []*num.Student
}

// prepare derives the unexported fields, and reports a covariance of full rank.
func (l *law) prepare() (full bool) {
	n, d := len(l.Order), len(l.Order)-l.Given
	l.factor, full = num.Cholesky(slices.Clone(l.Covariance), n)
	l.rest = num.Factor{N: d, L: num.Submatrix(nil, l.factor.L, n, num.Indices(n)[l.Given:])}
	l.deviation = make([]float64, d)
	l.target = make([]float64, d*d)
	l.tables = nil
	for i := range d {
		for j := range i + 1 {
			l.target[i*d+j] = num.Dot(l.rest.L[j*d:j*d+j+1], l.rest.L[i*d:])
		}
		l.deviation[i] = math.Sqrt(l.target[i*d+i])
	}
	num.Correlate(l.target, d)
	if l.Nu > 0 {
		for k := range d {
			l.tables = append(l.tables, num.NewStudent(l.Nu+float64(l.Given+k)))
		}
		l.tables = append(l.tables, num.NewStudent(l.Nu))
	}
	return full
}

// Traits implements sdk.Law. The state is DCC's matrix Q.
func (l *law) Traits() (t sdk.Traits) {
	if l.Reaction > 0 {
		t.State = slices.Clone(l.target)
	} else if l.Nu == 0 {
		t.Linear = linear.Triangular(l.factor, l.Mean, l.Order, l.Given, l.Variables)
	}
	return t
}

// Advance takes a variable through several rows at a time where they share their
// correlations, since one row alone is a long chain of dependent steps.
func (l *law) Advance(r *sdk.Rows) error {
	n := len(l.Order)
	d := len(l.Order) - l.Given
	size := 16
	rest, moving := l.rest, l.Reaction > 0 && !r.Frozen
	if l.Reaction > 0 {
		rest.L = make([]float64, d*d)
		l.refactor(rest, r.States[0])
	}
	if moving {
		size = 1
	}
	white := num.Columns(size, n)
	distances := make([]float64, size)
	u := make([]float64, d)
	for start := 0; start < len(r.Z[0]); start += size {
		rows := white[:min(size, len(r.Z[0])-start)]
		for b, e := range rows {
			distances[b] = l.condition(r, start+b, e[:l.Given])
		}
		if moving && start > 0 {
			l.refactor(rest, r.States[start%len(r.States)])
		}
		for k, j := range l.Order[l.Given:] {
			diagonal := rest.Diagonal(k)
			for b, e := range rows {
				outer := l.Mean[l.Given+k] + num.Dot(e[:l.Given], l.factor.Row(l.Given+k))
				location := outer + num.Dot(rest.Row(k), e[l.Given:])
				var y float64
				if l.Nu == 0 {
					r.Normal(j, start+b, location, diagonal, math.Log(diagonal))
					y = r.Z[j][start+b]
				} else {
					c := mvt.Conditional{Marginal: l.tables[d], Given: l.tables[k]}
					c.Set(location, diagonal, distances[b])
					y = student(r, j, start+b, &c)
				}
				e[l.Given+k], u[k] = (y-location)/diagonal, y-outer
				distances[b] += e[l.Given+k] * e[l.Given+k]
			}
		}
		if moving {
			floats.Div(u, l.deviation)
			l.update(r.States[start%len(r.States)], u, distances[0])
		}
	}
	return nil
}

// condition sets e to the whitened given columns of row i, and returns |e|².
func (l *law) condition(r *sdk.Rows, i int, e []float64) float64 {
	for m, column := range l.Order[:l.Given] {
		if column < l.Variables {
			r.Normal(column, i, 0, 1, 0)
		}
		e[m] = l.value(r.Z[column][i]) - l.Mean[m]
	}
	l.factor.Forward(e)
	return num.Dot(e, e)
}

func (l *law) value(z float64) float64 {
	if l.Nu == 0 {
		return z
	}
	return l.tables[len(l.tables)-1].Value(z)
}

// student is Rows.Normal for a t law. It returns the cell's y.
func student(r *sdk.Rows, j, i int, c *mvt.Conditional) float64 {
	z := r.Z[j][i]
	if math.IsNaN(z) {
		y := c.Quantile(r.Noise[j][i])
		z = c.Marginal.Score(y)
		if m, tied := r.Ties[j].Find(i, z); tied {
			z, y = m.Mid, c.Marginal.Value(m.Mid)
		}
		r.Z[j][i] = z
		r.Set(j, i, 0, r.Noise[j][i])
		return y
	}
	y := c.Marginal.Value(z)
	if m, tied := r.Ties[j].Find(i, z); tied {
		r.Record(j, i, m, c.Innovation(m.Low), c.Innovation(m.High))
		return y
	}
	if r.Ratio != nil {
		r.Ratio[j][i] = c.LogRatio(y)
	}
	if r.Innovation != nil {
		r.Innovation[j][i] = c.Innovation(z)
	}
	return y
}
