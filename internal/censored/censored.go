// Package censored fits a normal regression to values that are known only
// within intervals, as in the probit and Tobit models.
package censored

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Regress returns the regression of the scores z, some of which are tied, on the
// regressors, by maximum likelihood.
//
// In θ = (1, intercept, weights)/deviation the log likelihood is concave (Olsen,
// 1978), so Newton's method finds its maximum. A weak pull toward least squares
// keeps that finite where the regressors separate the intervals.
func Regress(z []float64, ties *sdk.Ties, regressors [][]float64) sdk.Regression {
	const rounds, tolerance = 30, 1e-3
	k := len(regressors)
	r := linear.Regress(num.NewMoments(append(slices.Clone(regressors), z)), k, num.Indices(k))
	p := problem{cells: make([]sdk.Mass, len(z)), regressors: regressors}
	for i, score := range z {
		var tied bool
		if p.cells[i], tied = ties.Find(i, score); !tied {
			p.cells[i] = sdk.Mass{Low: score, High: score}
		}
	}
	p.start = slices.Concat([]float64{1, r.Intercept}, r.Weights)
	floats.Scale(1/max(r.Deviation, 0.1), p.start)

	theta := p.start
	best, step := p.evaluate(theta)
	for range rounds {
		trial := floats.AddTo(make([]float64, len(theta)), theta, step)
		logLik, next := p.evaluate(trial)
		if !(logLik >= best) {
			floats.Scale(0.5, step)
			continue
		}
		gain := logLik - best
		theta, best, step = trial, logLik, next
		if gain < tolerance {
			break
		}
	}
	r.Deviation = 1 / theta[0]
	r.Intercept = theta[1] * r.Deviation
	floats.ScaleTo(r.Weights, r.Deviation, theta[2:])
	return r
}

type problem struct {
	// cells holds each row's interval, which is closed for an exact value.
	cells      []sdk.Mass
	regressors [][]float64
	start      []float64
}

// evaluate returns the log likelihood at θ, and Newton's step from there.
func (p problem) evaluate(theta []float64) (logLik float64, step []float64) {
	const pull = 0.05
	n, precision := len(theta), theta[0]
	if !(precision > 0) {
		return math.Inf(-1), nil
	}
	gradient, curvature := make([]float64, n), make([]float64, n*n)
	x := make([]float64, n) // the row's regressors, placed as in θ
	x[1] = 1
	for i, cell := range p.cells {
		for k, column := range p.regressors {
			x[2+k] = column[i]
		}
		t := newTerm(cell, precision, num.Dot(x, theta))
		logLik += t.logLik
		gradient[0] += t.byPrecision
		curvature[0] += t.precisionCurve
		for a := 1; a < n; a++ {
			gradient[a] += t.byMean * x[a]
			curvature[a*n] += t.crossCurve * x[a]
			for b := 1; b <= a; b++ {
				curvature[a*n+b] += t.meanCurve * x[a] * x[b]
			}
		}
	}
	for a := range n {
		away := theta[a] - p.start[a]
		logLik -= pull * away * away / 2
		gradient[a] -= pull * away
		curvature[a*n+a] += pull
	}
	factor, _ := num.Cholesky(curvature, n)
	factor.Forward(gradient)
	factor.Backward(gradient)
	return logLik, gradient
}

// term is one row's log likelihood, its slopes in the precision h and the scaled
// mean m, and its second derivatives with their signs turned.
type term struct {
	logLik, byPrecision, byMean           float64
	precisionCurve, crossCurve, meanCurve float64
}

func newTerm(cell sdk.Mass, h, m float64) term {
	low, high := h*cell.Low-m, h*cell.High-m
	if high-low < 1e-4 {
		z := cell.Low
		return term{
			logLik: math.Log(h) - low*low/2, byPrecision: 1/h - low*z, byMean: low,
			precisionCurve: 1/(h*h) + z*z, crossCurve: -z, meanCurve: 1,
		}
	}
	t := term{logLik: num.LogMass(low, high)}
	atLow := math.Exp(num.LogNormal(low) - t.logLik)
	atHigh := math.Exp(num.LogNormal(high) - t.logLik)
	t.byPrecision = atHigh*cell.High - atLow*cell.Low
	t.byMean = atLow - atHigh
	t.precisionCurve = high*atHigh*cell.High*cell.High - low*atLow*cell.Low*cell.Low + t.byPrecision*t.byPrecision
	t.crossCurve = low*atLow*cell.Low - high*atHigh*cell.High + t.byPrecision*t.byMean
	t.meanCurve = high*atHigh - low*atLow + t.byMean*t.byMean
	return t
}
