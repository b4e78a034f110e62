package kalman

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Guide proposes the unknown cells of a row, given its known cells and its past, for
// a law that the process only resembles. It may be used concurrently.
type Guide struct{ initial, transition guideLaw }

// guideLaw has the log density −½·z'Pz + shift·z in the columns z of a design's row.
type guideLaw struct {
	law     sdk.Linear
	columns int
	rows    [][]term
	shift   []float64
}

// Guide returns one for the process.
func (p Process) Guide() *Guide {
	return &Guide{newGuideLaw(p.Initial, 1), newGuideLaw(p.Transition, 1+len(p.Lags))}
}

func newGuideLaw(law sdk.Linear, slices int) guideLaw {
	d := len(law)
	g, p := guideLaw{law, d * slices, make([][]term, d), make([]float64, d)}, newPrecision(law, d*slices)
	for j := range d {
		g.rows[j] = p.row(j)
		for _, use := range p.uses[j] {
			g.shift[j] += use.value * law[use.at].Intercept / law[use.at].Deviation
		}
	}
	return g
}

// guideNu is the degrees of freedom of the draws, whose tails must outlast the law's.
const guideNu = 12

// Propose fills the unknown columns of a design's row, which hold NaN on each of
// some paths. It returns minus the log density of each path's draw. A design without
// lagged slices is G0's, unless the process has no lags.
func (g *Guide) Propose(columns [][]float64, random *rand.Rand) []float64 {
	law, n := g.transition, len(columns[0])
	if len(columns) < law.columns {
		law = g.initial
	}
	var unknown []int
	for j, column := range columns[:len(law.law)] {
		if math.IsNaN(column[0]) {
			unknown = append(unknown, j)
			clear(column)
		}
	}
	logWeights := make([]float64, n)
	if unknown == nil {
		return logWeights
	}
	factor := law.centre(columns, unknown)
	u, scale := float64(len(unknown)), law.scale(columns, len(unknown))
	top, _ := math.Lgamma((guideNu + u) / 2)
	bottom, _ := math.Lgamma(guideNu / 2)
	constant := top - bottom - u/2*math.Log(guideNu*math.Pi*scale*scale)
	for k := range unknown {
		constant += math.Log(factor.Diagonal(k))
	}
	w := make([]float64, len(unknown))
	for path := range n {
		for k := range w {
			w[k] = random.NormFloat64()
		}
		floats.Scale(math.Sqrt(guideNu/chiSquared(random)), w)
		logWeights[path] = (guideNu+u)/2*math.Log1p(num.Dot(w, w)/guideNu) - constant
		factor.Backward(w)
		for k, j := range unknown {
			columns[j][path] += scale * w[k]
		}
	}
	return logWeights
}

// chiSquared draws one with guideNu degrees of freedom.
func chiSquared(random *rand.Rand) (sum float64) {
	for range guideNu / 2 {
		sum += 2 * random.ExpFloat64()
	}
	return sum
}

// centre moves the unknown columns from 0 to their means, and returns the factor of
// their precision.
func (g guideLaw) centre(columns [][]float64, unknown []int) num.Factor {
	u, n := len(unknown), len(columns[0])
	precision, pulls := make([]float64, u*u), num.Columns(u, n)
	for k, j := range unknown {
		num.Fill(pulls[k], g.shift[j])
		i := 0
		for _, t := range g.rows[j] {
			num.AddScaled(pulls[k], -t.value, columns[t.at])
			for i < u-1 && unknown[i] < t.at {
				i++
			}
			if unknown[i] == t.at {
				precision[k*u+i] = t.value
			}
		}
	}
	factor, _ := num.Cholesky(precision, u)
	mean := make([]float64, u)
	for path := range n {
		for k := range mean {
			mean[k] = pulls[k][path]
		}
		factor.Forward(mean)
		factor.Backward(mean)
		for k, j := range unknown {
			columns[j][path] = mean[k]
		}
	}
	return factor
}

// scale returns the size of the first path's innovations, shrunk toward 1: under heavy
// tails a wild row is wild in its gaps too.
func (g guideLaw) scale(columns [][]float64, unknown int) float64 {
	const prior = 20
	first := make([]float64, len(columns))
	for k, column := range columns {
		first[k] = column[0]
	}
	squares := 0.0
	for _, n := range g.law {
		e := first[n.Child] - n.Intercept
		for k, parent := range n.Parents {
			e -= n.Weights[k] * first[parent]
		}
		squares += e * e / (n.Deviation * n.Deviation)
	}
	return math.Sqrt((prior + squares) / float64(prior+len(g.law)-unknown))
}
