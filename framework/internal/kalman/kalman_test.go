package kalman

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

const variables, rows = 3, 9

var process = Process{
	Lags: []int{1, 3},
	Initial: sdk.Linear{{Child: 1, Deviation: 1}, {Child: 0, Parents: []int{1}, Weights: []float64{0.5}, Deviation: 0.9},
		{Child: 2, Intercept: 0.1, Deviation: 1.1}},
	Transition: sdk.Linear{
		{Child: 2, Parents: []int{5, 6}, Weights: []float64{0.6, -0.3}, Deviation: 0.7},
		{Child: 0, Parents: []int{2, 4}, Weights: []float64{0.4, 0.3}, Intercept: -0.2, Deviation: 0.8},
		{Child: 1, Parents: []int{0, 2, 7}, Weights: []float64{-0.5, 0.2, 0.4}, Deviation: 0.6},
	},
}

// joint returns the distribution of all cells, by row, from x = (I − B)⁻¹(c + σw).
func joint() *distmv.Normal {
	const n = variables * rows
	structure := mat.NewDense(n, n, nil)
	spread := mat.NewDense(n, n, nil)
	intercept := mat.NewVecDense(n, nil)
	for row := range rows {
		for _, r := range process.law(row) {
			at := row*variables + r.Child
			structure.Set(at, at, 1)
			spread.Set(at, at, r.Deviation)
			intercept.SetVec(at, r.Intercept)
			for k, column := range r.Parents {
				j, lag := sdk.Source(column, variables, process.Lags)
				structure.Set(at, (row-lag)*variables+j, -r.Weights[k])
			}
		}
	}
	var cov mat.SymDense
	_, _ = spread.Solve(structure, spread), intercept.SolveVec(structure, intercept)
	cov.SymOuterK(1, spread)
	all, _ := distmv.NewNormal(intercept.RawVector().Data, &cov, nil)
	return all
}

func TestEqualsConditioningTheWholeNormal(t *testing.T) {
	for seed := range uint64(20) {
		z, random := num.Unknown(variables, rows), num.Random(seed, 0)
		var known []int
		var values []float64
		position := map[Cell]int{}
		for at := range variables * rows {
			if cell := (Cell{at % variables, at / variables}); at == 4 || random.Float64() < 0.55 && cell.Row < 5+int(seed%5) {
				z[cell.Variable][cell.Row] = random.NormFloat64()
				known = append(known, at)
				values = append(values, z[cell.Variable][cell.Row])
			} else {
				position[cell] = len(position)
			}
		}
		ratio, total := num.Columns(variables, rows), 0.0
		process.Score(&sdk.Rows{Z: z, Ratio: ratio, Ties: make([]sdk.Ties, variables)})
		for k, at := range known {
			total += ratio[at%variables][at/variables] + num.LogNormal(values[k])
		}
		marginal, _ := joint().MarginalNormal(known, nil)
		check.Near(t, "log density", total, marginal.LogProb(values), 1e-9)

		want, _ := joint().ConditionNormal(known, values, nil)
		var cov mat.SymDense
		want.CovarianceMatrix(&cov)
		post, visited := process.Condition(Evidence{Z: z}), 0
		post.Marginals(func(c Cell, mean, deviation float64) {
			visited++
			check.Near(t, "mean", mean, want.Mean(nil)[position[c]], 1e-9)
			check.Near(t, "deviation", deviation, math.Sqrt(cov.At(position[c], position[c])), 1e-9)
		})
		check.Near(t, "cells visited", float64(visited), float64(len(position)), 0)

		// The sum of all unknown cells has the right variance only if draws are joint.
		sums, drawn := make([]float64, 4000), num.Clone(z)
		for k := range sums {
			post.Draw(drawn, random)
			for c := range position {
				sums[k] += drawn[c.Variable][c.Row]
			}
		}
		mean, deviation := num.MeanDeviation(sums)
		check.Near(t, "mean of the sum", mean, num.Sum(want.Mean(nil)), 0.07*deviation)
		check.Near(t, "deviation of the sum", deviation, math.Sqrt(mat.Sum(&cov)), 0.05*deviation)

		sampler, cells := process.Sampler(), Unknown(z)
		for k := range sums[:1000] {
			sampler.Sweep(drawn, cells, 3, random)
			sums[k] = 0
			for c := range position {
				sums[k] += drawn[c.Variable][c.Row]
			}
		}
		mean, deviation = num.MeanDeviation(sums[:1000])
		check.Near(t, "mean of the sampler's sum", mean, num.Sum(want.Mean(nil)), 0.15*deviation)
		check.Near(t, "deviation of the sampler's sum", deviation, math.Sqrt(mat.Sum(&cov)), 0.1*deviation)
	}
}

// With scores z = Jx, the values x are normal too, and can be conditioned whole.
func TestAFieldOfFilteredValuesEqualsConditioningTheWholeNormal(t *testing.T) {
	const n = variables * rows
	random := num.Random(1, 0)
	responses := []Response{{Kernel: []float64{1, -1}}, {Kernel: []float64{1}}, {Kernel: []float64{1, -0.3, 0, -0.5}}}
	jacobian := mat.NewDense(n, n, nil)
	for j := range responses {
		for row := range rows {
			responses[j].Gain = append(responses[j].Gain, 0.5+random.Float64())
			for lag := range min(len(responses[j].Kernel), row+1) {
				jacobian.Set(row*variables+j, (row-lag)*variables+j, responses[j].at(row, lag))
			}
		}
	}
	var inverse, product mat.Dense
	var cov mat.SymDense
	var mean, scores mat.VecDense
	check.NoError(t, inverse.Inverse(jacobian))
	joint().CovarianceMatrix(&cov)
	product.Product(&inverse, &cov, inverse.T())
	mean.MulVec(&inverse, mat.NewVecDense(n, joint().Mean(nil)))
	all, _ := distmv.NewNormal(mean.RawVector().Data, mat.NewSymDense(n, product.RawMatrix().Data), nil)

	x, gaps, z := mat.NewVecDense(n, nil), num.Unknown(variables, rows), num.Columns(variables, rows)
	var known []int
	for at := range n {
		if random.Float64() < 0.5 {
			known = append(known, at)
			x.SetVec(at, random.NormFloat64())
			gaps[at%variables][at/variables] = 0
		}
	}
	scores.MulVec(jacobian, x)
	for at := range n {
		z[at%variables][at/variables] = scores.AtVec(at)
	}
	want, _ := all.ConditionNormal(known, num.Pick(x.RawVector().Data, known), nil)
	var posterior mat.SymDense
	want.CovarianceMatrix(&posterior)
	f := process.Field(Evidence{Z: gaps}, responses, nil)
	step := f.Step(z)
	for k, deviation := range f.Deviations() {
		check.Near(t, "mean", step[k], want.Mean(nil)[k], 1e-8)
		check.Near(t, "deviation", deviation, math.Sqrt(posterior.At(k, k)), 1e-8)
	}
}

func TestAValueThatWasSetSaysNothingOfItsParents(t *testing.T) {
	p := Process{Transition: sdk.Linear{{Child: 0, Deviation: 1},
		{Child: 1, Parents: []int{0}, Weights: []float64{2}, Deviation: 1},
		{Child: 2, Parents: []int{0, 1}, Weights: []float64{1, 1}, Deviation: 1}}}
	e := Evidence{Z: [][]float64{{math.NaN()}, {3}, {5}}, Set: map[Cell]bool{{1, 0}: true}}
	p.Condition(e).Marginals(func(_ Cell, mean, deviation float64) {
		check.Near(t, "mean", mean, 1, 1e-12)
		check.Near(t, "deviation", deviation, math.Sqrt(0.5), 1e-12)
	})
}

// Variable 2 follows variable 0 a step later, and variable 1 is apart. Only the first row is known.
func TestVariablesThatAreApartHaveBeliefsOfTheirOwn(t *testing.T) {
	p := Process{Lags: []int{1}, Initial: linear.Independent(3), Transition: sdk.Linear{
		{Child: 0, Parents: []int{3}, Weights: []float64{0.5}, Deviation: 1},
		{Child: 1, Parents: []int{4}, Weights: []float64{1}, Deviation: 2},
		{Child: 2, Parents: []int{3}, Weights: []float64{3}, Deviation: 1},
	}}
	z := num.Unknown(3, 4)
	z[0][0], z[1][0], z[2][0] = 8, 1, 0
	means := [][]float64{{4, 2, 1}, {1, 1, 1}, {24, 12, 6}}
	variances := [][]float64{{1, 1.25, 1.3125}, {4, 8, 12}, {1, 10, 12.25}}
	visited := 0
	p.Condition(Evidence{Z: z}).Marginals(func(c Cell, mean, deviation float64) {
		visited++
		check.Near(t, "mean", mean, means[c.Variable][c.Row-1], 1e-12)
		check.Near(t, "variance", deviation*deviation, variances[c.Variable][c.Row-1], 1e-12)
	})
	if visited != 9 || p.LargestGroup() != 2 {
		t.Errorf("%d cells, and a largest group of %d", visited, p.LargestGroup())
	}
}
