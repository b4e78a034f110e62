package sdktest

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// law is a distribution on the line: a marginal, or a child given its parents.
type law struct {
	logDensity, normalize, invert func([]float64) []float64
}

const (
	// The density is integrated between the scores ±reach, in cells of equal
	// width in the score, with points midpoints in each.
	reach, cellsPerUnit, points = 5, 10, 40
)

// checkMass tests that the density, the distribution function and its inverse
// describe one distribution.
func (l law) checkMass() {
	scores := generate(2*reach*cellsPerUnit+1, func(i int) float64 { return float64(i)/cellsPerUnit - reach })
	edges := l.invert(scores)
	for i, z := range l.normalize(edges) {
		require(near(z, scores[i], 1e-5), "the inverse takes the normal score %.4g to %.6g, which the distribution "+
			"function takes to the score %.6g; the distribution function must rise steadily from 0 to 1, and the "+
			"inverse undo it", scores[i], edges[i], z)
		require(i == 0 || edges[i] > edges[max(i-1, 0)], "the distribution function falls near %.6g; it must rise", edges[i])
	}
	width := func(i int) float64 { return (edges[i/points+1] - edges[i/points]) / points }
	x := generate((len(edges)-1)*points, func(i int) float64 { return edges[i/points] + (float64(i%points)+0.5)*width(i) })
	bands, total := make([]float64, 2*reach), 2*num.Phi(-reach)
	for i, logDensity := range l.logDensity(x) {
		require(finite(logDensity), "the log density is %v at %.6g", logDensity, x[i])
		mass := math.Exp(logDensity) * width(i)
		bands[i/points/cellsPerUnit] += mass
		total += mass
	}
	require(math.Abs(total-1) < 0.004, "the density integrates to %.4g, not 1; check its constant factor, and that it "+
		"is the derivative of the distribution function", total)
	for k, mass := range bands {
		want := math.Exp(num.LogMass(float64(k-reach), float64(k-reach+1)))
		require(math.Abs(mass/want-1) < 0.02, "between %.4g and %.4g the density has the mass %.4g and the distribution "+
			"function %.4g; one must be the derivative of the other", edges[k*cellsPerUnit],
			edges[(k+1)*cellsPerUnit], mass, want)
	}
}

// checkTails tests ascending points, some of them far out.
func (l law) checkTails(x []float64) {
	const advice = "work with logarithms, and from the nearer tail"
	for i, logDensity := range l.logDensity(x) {
		require(finite(logDensity), "the log density is %v at %.6g; %s", logDensity, x[i], advice)
	}
	z := l.normalize(x)
	for i := range z {
		require(finite(z[i]), "the normal score is %v at %.6g; %s", z[i], x[i], advice)
		require(i == 0 || z[i] >= z[max(i-1, 0)]-1e-6, "the distribution function falls on the way to %.6g; %s", x[i], advice)
	}
	scores := []float64{-8, 8}
	for i, value := range l.invert(scores) {
		require(finite(value), "the inverse is %v at the normal score %v; %s", value, scores[i], advice)
	}
}
