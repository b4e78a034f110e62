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
	sources, gains := make([][]int, len(b.arrows)), make([][]float64, len(b.arrows))
	err := parallel.For(len(b.arrows), func(child int) (err error) {
		sources[child], gains[child], err = b.laggedGains(child)
		return err
	})
	least, all := 0.0, slices.Concat(gains...)
	if surplus := len(all) - max(fewest, forVariable*len(b.arrows)); surplus > 0 {
		least = num.Ranked(all, surplus)
	}
	for child, row := range gains {
		for k, gain := range row {
			if gain > least {
				b.law.Unjoined.Add(sources[child][k], child, gain/math.Ln2)
			}
		}
	}
	return err
}

// laggedGains returns the variables whose past the child may take, and what the best lag of each gains in nats a row.
func (b *builder) laggedGains(child int) (sources []int, gains []float64, err error) {
	d, parents := len(b.arrows), b.arrows[child]
	candidates := slices.DeleteFunc(b.causal.Candidates(nil, child, parents), func(column int) bool {
		return column < d || b.own(child, column)
	})
	fits := sdk.NewFits(1 + len(candidates))
	err = b.causal.Likelihoods[0].Extend(sdk.Query{Child: child, Parents: parents, Candidates: candidates}, fits)
	for _, column := range candidates {
		sources = append(sources, column%d)
	}
	slices.Sort(sources)
	sources = slices.Compact(sources)
	gains = make([]float64, len(sources))
	for k, column := range candidates {
		gain := (fits.LogLik[1+k] - fits.LogLik[0]) / float64(b.causal.Rows) / b.inflation(child)
		if b.far != nil {
			gain = max(gain, b.far[child][column%d])
		}
		if at, _ := slices.BinarySearch(sources, column%d); gain > gains[at] {
			gains[at] = gain
		}
	}
	return sources, gains, err
}
