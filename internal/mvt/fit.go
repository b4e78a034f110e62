package mvt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// Fit estimates R, and ν unless it is given as more than 0. R comes from the EM
// algorithm, and ν maximises LogLik. estimate returns the correlation matrix of
// some columns about zero; it is where a dense process shrinks.
func Fit(z [][]float64, given int, nu float64, estimate func(columns [][]float64) []float64) ([]float64, float64) {
	const rounds = 3
	d, n, free := len(z), len(z[0]), nu == 0
	r := estimate(z)
	factor, _ := num.Cholesky(slices.Clone(r), d)
	if free {
		nu = bestNu(sample(z, min(max(n/8, 500), 4000)), factor, given, 12, 2)
	}
	y := values(num.NewStudent(nu), z)
	weighted := num.Columns(d, n)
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
		// A ν from a third of the rows costs the likelihood of all about one nat.
		nu = bestNu(sample(z, max(n/3, 2000)), factor, given, nu, 1)
	}
	return r, nu
}

// sample returns at most so many rows, from all over z.
func sample(z [][]float64, count int) [][]float64 {
	if len(z[0]) <= count {
		return z
	}
	rows := make([]int, count)
	for i := range rows {
		rows[i] = int((float64(i) + num.Golden(i)) * float64(len(z[0])) / float64(count))
	}
	return num.PickRows(z, rows)
}

// bestNu maximises LogLik from start on a ladder of ν, taking so many rungs at a time,
// and ends with a parabola. The rungs are always the same, so their tables are shared.
func bestNu(z [][]float64, factor num.Factor, given int, start float64, stride int) float64 {
	const rungs = 18
	spacing := math.Log(MostNu/LeastNu) / rungs * float64(stride)
	at := func(rung float64) float64 { return num.RoundNu(LeastNu * math.Exp(spacing*rung)) }
	known := map[int]float64{}
	logLik := func(rung int) float64 {
		if _, ok := known[rung]; !ok {
			t := num.NewStudent(at(float64(rung)))
			known[rung] = LogLik(values(t, z), factor, given, t.Nu)
		}
		return known[rung]
	}
	top := rungs / stride
	best, most := Climb(top+1, min(int(math.Round(math.Log(start/LeastNu)/spacing)), top), logLik)
	if best == 0 || best == top {
		return at(float64(best))
	}
	below, above := most-logLik(best-1), most-logLik(best+1)
	if !(below+above > 0) {
		return at(float64(best))
	}
	return at(float64(best) + (below-above)/(2*(below+above)))
}

// Climb returns the peak of f on 0 to n−1 that is reached from start, and its height.
func Climb(n, start int, f func(int) float64) (best int, most float64) {
	best, most = start, f(start)
	for _, step := range [2]int{1, -1} {
		for next := start + step; next >= 0 && next < n && best == next-step; next += step {
			if value := f(next); value > most {
				best, most = next, value
			}
		}
	}
	return best, most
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
