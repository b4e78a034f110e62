package network

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// rank notes what the likeliest of the other pairs would gain by a lagged edge, given the child's arrows.
func (b *builder) rank() error {
	const fewest, forVariable = 2500, 10
	d := len(b.arrows)
	gains := num.Columns(d, d)
	err := parallel.For(d, func(child int) error {
		parents := b.arrows[child]
		candidates := slices.DeleteFunc(num.Indices(len(b.design.Columns))[d:], func(column int) bool {
			return b.own(child, column) || slices.Contains(parents, column) || !b.causal.Rules.Allowed(child, column)
		})
		fits := sdk.NewFits(1 + len(candidates))
		err := b.causal.Likelihoods[0].Extend(sdk.Query{Child: child, Parents: parents, Candidates: candidates}, fits)
		for k, column := range candidates {
			gain := (fits.LogLik[1+k] - fits.LogLik[0]) / float64(b.causal.Rows) / b.inflation(child)
			if b.far != nil {
				gain = max(gain, b.far[child][column%d])
			}
			if gain > gains[child][column%d] {
				gains[child][column%d] = gain
			}
		}
		return err
	})
	least, kept := 0.0, max(fewest, forVariable*d)
	if d*d > kept {
		least = num.Ranked(slices.Concat(gains...), d*d-kept)
	}
	for child, row := range gains {
		for j, gain := range row {
			if gain > least {
				b.law.Unjoined.Add(j, child, gain/math.Ln2)
			}
		}
	}
	return err
}
