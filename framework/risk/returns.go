package risk

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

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

// compound takes the gains of one unit held, on some paths, through one more move each.
// No more than all of a price can be lost.
func (r Returns) compound(gains, moves []float64) {
	const ceiling = 1e100
	moves = moves[:len(gains)]
	switch r {
	case Log:
		for i, x := range moves {
			gains[i] = min((1+gains[i])*fastmath.Exp(x), ceiling) - 1
		}
	case Diff:
		for i, x := range moves {
			gains[i] += x
		}
	default:
		unit := 1.0
		if r == Percent {
			unit = 0.01
		}
		for i, x := range moves {
			gains[i] += (1 + gains[i]) * unit * x
			if gains[i] < -1 || gains[i] > ceiling {
				gains[i] = min(max(gains[i], -1), ceiling)
			}
		}
	}
}

// gains sets those of one unit held on each path. moves holds one step after another.
func (r Returns) gains(gains, moves []float64) {
	clear(gains)
	for step := range slices.Chunk(moves, len(gains)) {
		r.compound(gains, step)
	}
}

// gain is that of one unit over one move.
func (r Returns) gain(x float64) float64 {
	var gain [1]float64
	r.compound(gain[:], []float64{x})
	return gain[0]
}

func (r Returns) fromPercent(percent float64) float64 {
	switch r {
	case Log:
		return math.Log1p(percent / 100)
	case Simple:
		return percent / 100
	}
	return percent
}
