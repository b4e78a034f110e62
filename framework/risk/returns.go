package risk

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// Returns says what kind of move a variable is.
type Returns string

// The kinds of move. Percent is a simple return times 100, and Diff the change of a
// rate or a spread.
const (
	Log     Returns = "log"
	Simple  Returns = "simple"
	Percent Returns = "percent"
	Diff    Returns = "diff"
)

// kindsOf returns the kind of each variable of a prepared set, or "" for one that holds
// levels. declared is the kind of those that no step has made moves.
func kindsOf(set *dataset.Set, declared Returns) ([]Returns, error) {
	if step := set.Options.ReadsAhead(); step != "" {
		return nil, fmt.Errorf("%s reads each sequence to its end, so risk cannot be measured after it", step)
	}
	if err := (dataset.Options{Returns: string(declared)}).Check(); err != nil {
		return nil, err
	}
	changes, plain := set.Options.Changes(set.Names)
	kinds := make([]Returns, len(changes))
	for j, change := range changes {
		kinds[j] = map[dataset.Change]Returns{dataset.LogReturns: Log, dataset.Diff: Diff}[change]
		if plain {
			kinds[j] = cmp.Or(kinds[j], declared)
		}
	}
	switch {
	case declared != "" && !slices.Contains(kinds, declared):
		return nil, fmt.Errorf("the data are prepared by %v, so they are not %s returns; leave one of the two out",
			set.Options.Prepare, declared)
	case !slices.ContainsFunc(kinds, func(r Returns) bool { return r != "" }):
		return nil, errUndeclared
	}
	return kinds, nil
}

var errUndeclared = errors.New(
	"say what the data are: --prepare log_returns for prices (when fitting), or --returns log, simple or percent")

// isPrice reports whether the moves are those of a price, and so compound.
func (r Returns) isPrice() bool { return r != "" && r != Diff }

// gains sets those of one unit held on each path. moves holds one step after another. No more than all of a
// price can be lost.
func (r Returns) gains(gains, moves []float64) {
	clear(gains)
	if r == Simple || r == Percent {
		unit := r.unit()
		for step := range slices.Chunk(moves, len(gains)) {
			for i, x := range step {
				gains[i] += (1 + gains[i]) * unit * x
				if gains[i] < -1 {
					gains[i] = -1
				}
			}
		}
		return
	}
	for step := range slices.Chunk(moves, len(gains)) {
		floats.Add(gains, step)
	}
	if r == Log {
		fastmath.ExpAll(gains)
		floats.AddConst(-1, gains)
	}
}

// unit is the gain for each unit of a small move.
func (r Returns) unit() float64 {
	if r == Percent {
		return 0.01
	}
	return 1
}

// gain is that of one unit over one move.
func (r Returns) gain(x float64) float64 {
	switch r {
	case Log:
		return math.Expm1(x)
	case Diff:
		return x
	}
	return max(r.unit()*x, -1)
}
