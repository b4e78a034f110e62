package linear

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Regress returns the least-squares regression of one column on others.
func Regress(m *num.Moments, child int, parents []int) sdk.Regression {
	family := append(slices.Clone(parents), child)
	factor, _ := num.Cholesky(m.Submatrix(nil, family), len(family))
	return regression(factor, num.Pick(m.Mean, family), family, len(parents))
}

// regression reads that of order[i] on its predecessors from their factor.
func regression(factor num.Factor, mean []float64, order []int, i int) sdk.Regression {
	weights := factor.Weights(i, i)
	return sdk.Regression{
		Child: order[i], Parents: order[:i:i], Weights: weights, Intercept: mean[i] - num.Dot(weights, mean),
		Deviation: factor.Diagonal(i),
	}
}

// DenseOrder returns the columns of a design as a dense law takes them: the
// first given are conditioned on (the lagged, then the exogenous), and the
// modelled variables follow.
func DenseOrder(columns int, exogenous []bool) (order []int, given int) {
	order = num.Indices(columns)[len(exogenous):]
	var modelled []int
	for j, outside := range exogenous {
		if outside {
			order = append(order, j)
		} else {
			modelled = append(modelled, j)
		}
	}
	return append(order, modelled...), len(order)
}

// Triangular returns the law in which each variable depends on all columns
// before it in a DenseOrder. The means and the Cholesky factor are in that order.
func Triangular(factor num.Factor, mean []float64, order []int, given, variables int) (l sdk.Linear) {
	for i := len(order) - variables; i < len(order); i++ {
		if i < given {
			l = append(l, sdk.Regression{Child: order[i], Deviation: 1})
		} else {
			l = append(l, regression(factor, mean, order, i))
		}
	}
	return l
}

// Shrunk returns the dense law of the first columns, shrunk toward independence
// as far as their number demands.
func Shrunk(m *num.Moments, columns int, exogenous []bool) sdk.Linear {
	crowding := float64(columns) / float64(m.Rows)
	keep := 1 - min(crowding*crowding+1e-6, 0.9)
	order, given := DenseOrder(columns, exogenous)
	cov := num.Submatrix(nil, m.Cov, len(m.Mean), order)
	for at := range cov {
		if at%(columns+1) != 0 {
			cov[at] *= keep
		}
	}
	factor, _ := num.Cholesky(cov, columns)
	return Triangular(factor, num.Pick(m.Mean, order), order, given, len(exogenous))
}

// Independent returns the law without any dependence.
func Independent(variables int) sdk.Linear {
	l := make(sdk.Linear, variables)
	for j := range l {
		l[j] = sdk.Regression{Child: j, Deviation: 1}
	}
	return l
}

// Subtract sets out to the residuals of a regression among the columns.
func Subtract(out []float64, columns [][]float64, fit sdk.Regression) {
	const cached = 1024 // rows
	for start := 0; start < len(out); start += cached {
		block := out[start:min(start+cached, len(out))]
		num.Fill(block, -fit.Intercept)
		floats.Add(block, columns[fit.Child][start:][:len(block)])
		for k, weight := range fit.Weights {
			num.AddScaled(block, -weight, columns[fit.Parents[k]][start:][:len(block)])
		}
	}
}

// Residual returns the sum that is a regression's residual, but for its intercept.
func Residual(r sdk.Regression) num.Weighted {
	weights := floats.ScaleTo(make([]float64, len(r.Weights), len(r.Weights)+1), -1, r.Weights)
	return num.Weighted{Columns: append(slices.Clip(r.Parents), r.Child), Weights: append(weights, 1)}
}
