package model

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
	"github.com/dcbn/dcbn/sdk"
)

// fitSeed is that of the draws with which a fit completes gaps and rounded values. They only serve to integrate, so the
// same data get the same ones, and the same graph.
const fitSeed = 0

// complete returns z with its gaps drawn from a Gaussian autoregression, fitted
// by stochastic EM. Every set of parents is then scored on the same rows. The draws are balanced, so the moments of
// those rows lie near their expectation.
//
// The draws start as bridges under each variable's own autoregression, which gets
// the slow movement in a long gap right. Gibbs sweeps are quick to mend the rest.
func complete(ctx context.Context, z [][]float64, sequences []dataset.Sequence, lags []int, seed uint64) [][]float64 {
	const sweeps, mostParents, rowsForParent = 3, 20, 10
	whole, worst := num.Clone(z), 0.0
	for _, column := range z {
		worst = max(worst, 1-float64(len(num.Observed(column)))/float64(len(column)))
	}
	parallel.Each(len(z), func(j int) { bridge(whole[j], sequences, lags, num.Random(seed, j)) })
	gaps := make([][]kalman.Cell, len(sequences))
	for k, q := range sequences {
		gaps[k] = kalman.Unknown(num.Rows(z, q.Start, q.End))
	}
	rounds, d := 3+int(20*worst), len(z)
	_, advance := progress.Start(ctx, rounds)
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		design := &sdk.Design{Names: make([]string, d), Lags: lags, Unbroken: true}
		design.Columns, design.Starts = lagged(whole, sequences, lags)
		m := design.Covariances()
		most := min(mostParents, 1+m.Rows/rowsForParent)
		process := kalman.Process{Transition: linear.Sparse(m, d, len(design.Columns), most), Lags: lags}
		process.Initial = linear.Sparse(m, d, d, most)
		sampler, random := process.Sampler(), num.Random(seed+uint64(round)+1, 0)
		for k, q := range sequences {
			if gaps[k] != nil {
				sampler.Sweep(num.Rows(whole, q.Start, q.End), gaps[k], sweeps, random)
			}
		}
		advance(1)
	}
	return whole
}

// bridge fills the gaps of one variable with a draw from its autoregression on the
// shortest lag.
func bridge(z []float64, sequences []dataset.Sequence, lags []int, random *rand.Rand) {
	if !num.HasNaN(z) {
		return
	}
	p := kalman.Process{Initial: linear.Independent(1), Transition: linear.Independent(1), Lags: lags[:min(len(lags), 1)]}
	if len(lags) > 0 {
		rho := autocorrelation(z, sequences, lags[0])
		p.Transition = sdk.Linear{{Parents: []int{1}, Weights: []float64{rho}, Deviation: math.Sqrt(1 - rho*rho)}}
	}
	for _, q := range sequences {
		own := [][]float64{z[q.Start:q.End]}
		p.Condition(kalman.Evidence{Z: num.Clone(own)}).Draw(own, random)
	}
}

// autocorrelation is that of normal scores over the pairs that were seen together.
func autocorrelation(z []float64, sequences []dataset.Sequence, lag int) float64 {
	products, squares := 0.0, 1.0 // which keeps it inside (−1, 1)
	for _, q := range sequences {
		for i := q.Start + lag; i < q.End; i++ {
			if a, b := z[i], z[i-lag]; !math.IsNaN(a + b) {
				products += a * b
				squares += (a*a + b*b) / 2
			}
		}
	}
	return products / squares
}
