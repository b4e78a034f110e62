package num

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// LikelihoodRatioTest returns the p-value of a gain, in nats, from so many more parameters.
func LikelihoodRatioTest(gain, params float64) float64 {
	if !(gain > 0) {
		return 1
	}
	return mathext.GammaIncRegComp(max(params, 1)/2, min(gain, math.MaxFloat32))
}

// ChiSquareScore returns the normal score of x under χ² with df degrees of
// freedom, by Wilson and Hilferty's cube root.
func ChiSquareScore(x, df float64) float64 {
	variance := 2 / (9 * df)
	return (math.Cbrt(x/df) - 1 + variance) / math.Sqrt(variance)
}
