package model

import (
	"context"
	"math"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// complete returns z with its gaps drawn from a Gaussian autoregression, fitted
// by stochastic EM. Every set of parents is then scored on the same rows.
func complete(ctx context.Context, z [][]float64, sequences []dataset.Sequence, lags []int, seed uint64) [][]float64 {
	whole, worst := num.Clone(z), 0.0
	random, modelled := num.Random(seed, 0), make([]bool, len(z))
	for _, column := range whole {
		worst = max(worst, 1-float64(len(num.Observed(column)))/float64(len(column)))
		for i, score := range column {
			if math.IsNaN(score) {
				column[i] = random.NormFloat64()
			}
		}
	}
	for round := 0; round < 3+int(20*worst) && ctx.Err() == nil; round++ {
		columns, _ := lagged(whole, sequences, lags)
		m := num.NewMoments(columns)
		p := kalman.Process{
			Initial: sdk.Shrunk(m, len(z), modelled), Transition: sdk.Shrunk(m, len(columns), modelled), Lags: lags,
		}
		parallel.Each(len(sequences), func(k int) {
			q := sequences[k]
			p.Condition(kalman.Evidence{Z: num.Rows(z, q.Start, q.End)}).Draw(num.Rows(whole, q.Start, q.End),
				num.Random(seed+uint64(round)+1, k))
		})
	}
	return whole
}
