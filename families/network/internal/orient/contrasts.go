package orient

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// edge is u → v with two contrasts. Each is a t statistic that is positive for that
// direction, and has mean 0 if neither direction is better.
type edge struct {
	u, v      int
	inflation float64
	// entropy compares the likelihoods of the two linear models of the values. It is 0
	// unless the values are about as linear as their scores.
	entropy float64
	// lost is the Gaussian likelihood, in nats, by which the values fall short of the scores.
	lost float64
	// skew is from sign(ρ)·E[u²v − uv²] of the scores, and holds for shocks skewed to the right.
	skew float64
	// asymmetry is the t statistic of the skewness of the values.
	asymmetry float64
}

// chance is the most by which the likelihood of normal values falls short of their scores'.
const chance = 2

// measure sets the contrasts from the residuals of both ends.
func (e *edge) measure(values, scores [2][]float64) {
	n := float64(len(values[0]))
	rho, rank := num.Dot(values[0], values[1])/n, num.Dot(scores[0], scores[1])/n
	if !(math.Abs(rho) < 0.9999 && math.Abs(rank) < 0.9999) {
		return
	}
	sign := math.Copysign(1, rank)
	terms := make([]float64, len(values[0]))
	for i, u := range scores[0] {
		v := scores[1][i]
		terms[i] = sign * u * v * (u - v)
	}
	e.skew = e.t(terms)
	for i, u := range values[0] {
		v := values[1][i]
		terms[i] = u*u*u + v*v*v
	}
	e.asymmetry = e.t(terms)
	// Under a Gaussian copula no monotone scale correlates better than the scores.
	gain := -n / 2 * math.Log(1-rank*rank) / e.inflation
	if e.lost = gain + n/2*math.Log(1-rho*rho)/e.inflation; e.lost < chance+gain/3 {
		e.entropy = e.t(likelihoodRatios(values[0], values[1], rho))
	}
}

// t returns the t statistic of the mean of the terms.
func (e *edge) t(terms []float64) float64 {
	mean, deviation := num.MeanDeviation(terms)
	if !(deviation > 0) {
		return 0
	}
	return mean / deviation * math.Sqrt(float64(len(terms))/e.inflation)
}

// likelihoodRatios returns each row's log likelihood under u → v less that under v → u.
func likelihoodRatios(u, v []float64, rho float64) []float64 {
	ratios, residual := make([]float64, len(u)), make([]float64, len(u))
	scale := 1 / math.Sqrt(1-rho*rho)
	for k, ends := range [2][2][]float64{{u, v}, {v, u}} {
		for i, cause := range ends[0] {
			residual[i] = (ends[1][i] - rho*cause) * scale
		}
		addDepartures(ratios, float64(1-2*k), ends[0])
		addDepartures(ratios, float64(1-2*k), residual)
	}
	return ratios
}

// addDepartures adds to dst, times sign, each row's log density over the normal one.
// The density is that of greatest entropy given the means of log cosh x and of
// x·exp(−x²/2), to first order (Hyvärinen, 1998): with each function g made orthogonal
// to 1, x and x² and of variance 1/2k, a row adds k·ḡ·(2g − ḡ).
func addDepartures(dst []float64, sign float64, x []float64) {
	const (
		evenWeight, evenMean, evenSquare = 79.047, 0.37457, 0.30285
		oddWeight, oddSlope              = 7.4129, 0.35355
	)
	even, odd := make([]float64, len(x)), make([]float64, len(x))
	for i, v := range x {
		even[i], odd[i] = -2*math.Abs(v), -v*v/2
	}
	fastmath.ExpAll(even)
	fastmath.Log1pAll(even)
	fastmath.ExpAll(odd)
	for i, v := range x {
		even[i] += math.Abs(v) - math.Ln2 - evenMean - evenSquare*(v*v-1)
		odd[i] = v * (odd[i] - oddSlope)
	}
	a, b := num.Sum(even)/float64(len(x)), num.Sum(odd)/float64(len(x))
	for i := range dst {
		dst[i] += sign * (evenWeight*a*(2*even[i]-a) + oddWeight*b*(2*odd[i]-b))
	}
}

// clear is the t statistic from which a contrast is believed by itself.
const clear = 2.5

// skewness returns the normal score of the test that no edge has a skew contrast, and the
// root mean square of their expectations.
func skewness(edges []edge) (score, size float64) {
	squares, count := 0.0, float64(len(edges))
	for _, e := range edges {
		squares += e.skew * e.skew
	}
	return num.ChiSquareScore(squares, count), math.Sqrt(max(squares/count-1, 0))
}

// promising reports whether some edges are so far from Gaussian that all deserve a look.
func promising(edges []edge) bool {
	score, _ := skewness(edges)
	return score > clear || slices.ContainsFunc(edges, func(e edge) bool {
		return math.Abs(e.entropy) > clear && e.lost < chance
	})
}

// judge turns contrasts into verdicts. A clear difference in entropy decides. Else the
// skew does, as far as the edges together show that there is any: if its contrast has
// mean ±m, the log odds are 2·m·t.
func judge(edges []edge, rows int) (verdicts []Verdict) {
	score, m := skewness(edges)
	if !(score > math.Log(float64(rows))/3) { // many rows would show a real skew more clearly
		m = 0
	}
	asymmetry := 0.0
	for _, e := range edges {
		asymmetry += e.asymmetry / math.Sqrt(float64(len(edges)))
	}
	for _, e := range edges {
		nats := 2 * m * e.skew
		if e.asymmetry < -clear || e.asymmetry < clear && asymmetry < -clear {
			nats = -nats
		}
		if math.Abs(e.entropy) > clear && (e.lost < chance || m > 0) {
			nats = math.Copysign(max(e.entropy*e.entropy, math.Copysign(1, e.entropy)*nats), e.entropy)
		}
		if nats > 0 {
			verdicts = append(verdicts, Verdict{e.u, e.v, nats})
		} else if nats < 0 {
			verdicts = append(verdicts, Verdict{e.v, e.u, -nats})
		}
	}
	return verdicts
}
