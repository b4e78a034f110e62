package additive

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/families/network/internal/curve"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// Fit implements sdk.Copula. A parent gets bends and spreads where BIC wants them, and
// the terms so chosen are fitted by maximum likelihood.
func (Copula) Fit(_ sdk.Options, child []float64, parents [][]float64) (sdk.Params, error) {
	var means, sizes curve.Table
	var bends, spreads [][]int
	slopes := means.Add(parents...)
	for _, parent := range parents {
		bends = append(bends, means.Add(curve.Terms(curve.Bend, curve.Bends, parent)...))
		spreads = append(spreads, sizes.Add(curve.Terms(curve.Spread, curve.Spreads, parent)...))
	}
	price := math.Log(float64(len(child))) / 2
	mean := curve.NewStepwise(means.Moments(child), slopes)
	isBent := mean.Select(bends, price)
	size := curve.NewStepwise(sizes.Moments(means.Sizes(mean, child)), nil)
	isSpread := size.Select(spreads, price)

	location, scale := maximize(child, num.Pick(means.Columns, mean.Columns), num.Pick(sizes.Columns, size.Columns))
	p := make(sdk.Params, header)
	p[0], p[1] = location[0], scale[0]
	for k := range parents {
		code := len(p)
		p = appendWeights(append(p, 0), slopes[k:k+1], mean.Columns, location[1:])
		if isBent[k] {
			p[code] += bent
			p = appendWeights(p, bends[k], mean.Columns, location[1:])
		}
		if isSpread[k] {
			p[code] += spread
			p = appendWeights(p, spreads[k], size.Columns, scale[1:])
		}
	}
	fitted, logDeviations, err := splines(p, parents, len(child))
	if err != nil {
		return nil, err
	}
	p[2], p[3] = floats.Min(fitted), floats.Max(fitted)
	p[4], p[5] = floats.Min(logDeviations), floats.Max(logDeviations)
	return p, nil
}

// appendWeights appends the weight of each term: 0 if it is not among those fitted.
func appendWeights(p sdk.Params, terms, fitted []int, weights []float64) sdk.Params {
	for _, term := range terms {
		weight := 0.0
		if at := slices.Index(fitted, term); at >= 0 {
			weight = weights[at]
		}
		p = append(p, weight)
	}
	return p
}

// maximize returns the coefficients of μ and of log σ, the constants first. It
// alternates weighted least squares with a step of Fisher's scoring, which regresses
// (w² − 1)/2 on the terms of log σ.
func maximize(child []float64, meanTerms, scaleTerms [][]float64) (location, scale []float64) {
	const rounds, longestStep, settled, leastVariance = 30, 0.5, 1e-3, 1e-8
	n := len(child)
	ones := slices.Repeat([]float64{1}, n)
	meanTerms = slices.Insert(meanTerms, 0, ones)
	scaleTerms = slices.Insert(scaleTerms, 0, ones)
	scale = make([]float64, len(scaleTerms))
	weighted := num.Columns(len(meanTerms)+1, n)
	w := weighted[len(meanTerms)]
	for range rounds {
		precision := combine(scaleTerms, scale)
		floats.Scale(-1, precision)
		fastmath.ExpAll(precision)
		for k, term := range meanTerms {
			floats.MulTo(weighted[k], term, precision)
		}
		floats.MulTo(w, child, precision)
		location = leastSquares(weighted)
		floats.Sub(w, combine(weighted, location))
		for i := range w {
			w[i] = w[i]*w[i] + leastVariance*precision[i]*precision[i]
		}
		variance := num.Sum(w) / float64(n)
		scale[0] += math.Log(variance) / 2
		for i := range w {
			w[i] = (w[i]/variance - 1) / 2
		}
		step := leastSquares(append(slices.Clip(scaleTerms), w))
		length := floats.Norm(combine(scaleTerms, step), math.Inf(1))
		if length < settled {
			break
		}
		num.AddScaled(scale, min(1, longestStep/length), step)
	}
	return location, scale
}

// leastSquares regresses the last column on the others, without an intercept.
func leastSquares(columns [][]float64) []float64 {
	last := len(columns) - 1
	factor, _ := num.Cholesky(num.Gram(columns), len(columns))
	return factor.Weights(last, last)
}

func combine(columns [][]float64, weights []float64) []float64 {
	sum := make([]float64, len(columns[0]))
	for k, weight := range weights {
		num.AddScaled(sum, weight, columns[k])
	}
	return sum
}
