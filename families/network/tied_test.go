package network_test

import (
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
)

// Least squares on the medians of the intervals would give a weight near 0.6.
func TestACopulaIsFittedToTheIntervalsOfPointMasses(t *testing.T) {
	const weight = 0.8
	set := synth.Independent(2, 0).Sample(5000, 1)
	for i, parent := range set.Columns[0] {
		set.Columns[1][i] = max(weight*parent+0.6*set.Columns[1][i], 0.5)
	}
	config := dcbn.Config{Lags: []int{}}
	config.Constraints.Require = []string{"v0000 -> v0001"}
	process, _ := fit(t, set, config).Linear()
	child := process.Transition[1]
	check.Near(t, "weight", child.Weights[0], weight, 0.04)
	check.Near(t, "deviation", child.Deviation, 0.6, 0.04)
}
