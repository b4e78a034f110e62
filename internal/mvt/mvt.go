// Package mvt holds the mathematics of the t copula, which the local copula
// and the dense process share. Its scores z become y = T_ν⁻¹(Φ(z)), and y is
// multivariate t with correlation R = LLᵀ. Given m earlier columns with
// whitened values e and q = |e|², the next is t with ν+m degrees of freedom,
// location L[m]·e and scale L[m][m]·√((ν+q)/(ν+m)).
package mvt

import (
	"math"
	"slices"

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
			floats.ScaleTo(e, inverse, column[start:start+n])
			for j, weight := range factor.Row(m) {
				floats.AddScaled(e, -weight*inverse, white[j][:n])
			}
			for i, v := range e {
				all[i] += v * v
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
		dof := nu + float64(m)
		total += float64(len(y[0])) * (num.StudentConstant(dof) + math.Log(dof/nu)/2 -
			num.StudentConstant(nu) - math.Log(factor.Diagonal(m)))
	}
	return total
}

// Fit estimates R, and ν unless it is given as more than 0. R comes from the EM
// algorithm, and ν maximises LogLik. estimate returns the correlation matrix of
// some columns about zero; it is where a dense process shrinks.
func Fit(z [][]float64, given int, nu float64, estimate func(columns [][]float64) []float64) ([]float64, float64) {
	const rounds, enough = 3, 6000
	d, free := len(z), nu == 0
	sample := z
	if n := len(z[0]); n > enough {
		sample = num.Columns(d, enough)
		for j := range z {
			for i := range enough {
				sample[j][i] = z[j][int((float64(i)+num.Golden(i))*float64(n)/enough)]
			}
		}
	}
	r := estimate(z)
	factor, _ := num.Cholesky(slices.Clone(r), d)
	bestNu := func(sample [][]float64, low, high, tolerance float64) float64 {
		logNu, _ := num.Minimize(func(logNu float64) float64 {
			t := num.NewStudent(num.RoundNu(math.Exp(logNu)))
			return -LogLik(values(t, sample), factor, given, t.Nu)
		}, math.Log(max(low, LeastNu)), math.Log(min(high, MostNu)), tolerance)
		return num.RoundNu(math.Exp(logNu))
	}
	if free {
		nu = bestNu(sample, LeastNu, MostNu, 0.15)
	}
	y := values(num.NewStudent(nu), z)
	weighted := num.Columns(d, len(z[0]))
	for range rounds {
		distances(y, factor, 0, func(start int, roots, all []float64) {
			for i, q := range all {
				roots[i] = math.Sqrt((nu + float64(d)) / (nu + q))
			}
			for j, end := 0, start+len(all); j < d; j++ {
				floats.MulTo(weighted[j][start:end], y[j][start:end], roots)
			}
		})
		r = estimate(weighted)
		factor, _ = num.Cholesky(slices.Clone(r), d)
	}
	if free {
		nu = bestNu(z, nu/2, nu*2, 0.04)
	}
	return r, nu
}

// Correlation is the plain estimate for Fit.
func Correlation(columns [][]float64) []float64 {
	r := num.Gram(columns)
	num.Correlate(r, len(columns))
	return r
}

func values(t *num.Student, z [][]float64) [][]float64 {
	y := make([][]float64, len(z))
	for j := range z {
		y[j] = t.Values(z[j])
	}
	return y
}
