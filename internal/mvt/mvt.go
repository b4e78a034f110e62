// Package mvt holds the mathematics of the t copula, which the local copula
// and the dense process share. Its scores z become y = T_ν⁻¹(Φ(z)), and y is
// multivariate t with correlation R = LLᵀ. Given m earlier columns with
// whitened values e and q = |e|², the next is t with ν+m degrees of freedom,
// location L[m]·e and scale L[m][m]·√((ν+q)/(ν+m)).
package mvt

import (
	"math"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// The range of ν.
const (
	LeastNu = 2.0
	MostNu  = 200.0
)

// Conditional is the law of one column given those before it.
type Conditional struct {
	// Marginal has ν degrees of freedom, and Given has ν+m.
	Marginal, Given *num.Student
	Location, Scale float64
}

// Set fixes the location and the scale, from L[m]·e, L[m][m] and q.
func (c *Conditional) Set(location, diagonal, q float64) {
	c.Location = location
	c.Scale = diagonal * math.Sqrt((c.Marginal.Nu+q)/c.Given.Nu)
}

// LogRatio is the log of y's conditional density over its marginal density.
func (c *Conditional) LogRatio(y float64) float64 {
	return c.Given.LogDensity((y-c.Location)/c.Scale) - fastmath.Log(c.Scale) - c.Marginal.LogDensity(y)
}

// Innovation is Φ⁻¹ of the conditional distribution function at the score z.
func (c *Conditional) Innovation(z float64) float64 {
	return c.Given.Score((c.Marginal.Value(z) - c.Location) / c.Scale)
}

// Quantile returns the y whose innovation is w.
func (c *Conditional) Quantile(w float64) float64 { return c.Location + c.Scale*c.Given.Value(w) }

// Residual sets dst to y − Σ weights[j]·columns[j][first:]. It takes four columns in a
// pass, since memory is what costs.
func Residual(dst, y []float64, columns [][]float64, weights []float64, first int) {
	n := len(dst)
	if len(weights) == 0 {
		copy(dst, y)
	}
	y = y[:n]
	for ; len(weights) >= 4; weights, columns = weights[4:], columns[4:] {
		a, b := columns[0][first:][:n], columns[1][first:][:n]
		c, d := columns[2][first:][:n], columns[3][first:][:n]
		w := [4]float64(weights)
		for i := range dst {
			dst[i] = y[i] - ((w[0]*a[i] + w[1]*b[i]) + (w[2]*c[i] + w[3]*d[i]))
		}
		y = dst[:n]
	}
	for j, weight := range weights {
		y = floats.AddScaledTo(dst, y, -weight, columns[j][first:][:n])
	}
}

// distances calls visit for each block of rows from start on, with each row's q
// over the first given columns, and over all.
func distances(y [][]float64, factor num.Factor, given int, visit func(start int, before, all []float64)) {
	const block = 256
	white := num.Columns(len(y)+2, min(block, len(y[0])))
	for start := 0; start < len(y[0]); start += block {
		n := min(block, len(y[0])-start)
		before, all := white[len(y)][:n], white[len(y)+1][:n]
		clear(all)
		for m, column := range y {
			if m == given {
				copy(before, all)
			}
			e, inverse := white[m][:n], 1/factor.Diagonal(m)
			Residual(e, column[start:], white, factor.Row(m), 0)
			for i, v := range e {
				e[i] = v * inverse
				all[i] += e[i] * e[i]
			}
		}
		visit(start, before, all)
	}
}

// Distances returns each row's q over all columns.
func Distances(y [][]float64, factor num.Factor) []float64 {
	q := make([]float64, len(y[0]))
	distances(y, factor, 0, func(start int, _, all []float64) { copy(q[start:], all) })
	return q
}

// LogLik is the summed log ratio of the columns after the first given.
func LogLik(y [][]float64, factor num.Factor, given int, nu float64) float64 {
	parents := num.NewLogSum()
	family := num.NewLogSum()
	alone := num.NewLogSum()
	distances(y, factor, given, func(start int, before, all []float64) {
		parents.AddKernels(before, nu)
		family.AddKernels(all, nu)
		for _, column := range y[given:] {
			own := column[start : start+len(all)]
			alone.AddKernels(floats.MulTo(before, own, own), nu)
		}
	})
	total := (nu+float64(given))/2*parents.Total() - (nu+float64(len(y)))/2*family.Total() + (nu+1)/2*alone.Total()
	for m := given; m < len(y); m++ {
		total += float64(len(y[0])) * LogConstant(nu, m, factor.Diagonal(m))
	}
	return total
}

// LogConstant is the part of a row's log ratio that does not depend on the row, for a
// column after m others.
func LogConstant(nu float64, m int, diagonal float64) float64 {
	dof := nu + float64(m)
	return num.StudentConstant(dof) + math.Log(dof/nu)/2 - num.StudentConstant(nu) - math.Log(diagonal)
}
