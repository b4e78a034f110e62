package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// The steps of Options.Prepare. All but downsample:N may be followed by @ and a
// name or glob, as in diff@DGS*, to take those columns alone.
const (
	// standardizeEach gives each variable mean 0 and deviation 1 in each
	// recording.
	standardizeEach = "standardize_each"
	// detrendEach subtracts each variable's least-squares line in each recording.
	detrendEach = "detrend_each"
	// LogReturns gives log(x / the x before), and Diff the difference. Both drop
	// the first row of each sequence.
	LogReturns = "log_returns"
	Diff       = "diff"
	// downsampling, written downsample:N, makes one row of each N: their mean, or
	// their last value if LogReturns or Diff comes later.
	downsampling = "downsample"
)

// step is one element of Options.Prepare.
type step struct {
	kind string
	// pattern chooses the columns, or is "" for all.
	pattern string
	// block is the N of downsampling.
	block int
	// spared tells the columns that no step takes.
	spared func(name string) bool
}

func parseStep(text string) (step, error) {
	head, pattern, chosen := strings.Cut(text, "@")
	kind, block, _ := strings.Cut(head, ":")
	s := step{kind: head, pattern: pattern}
	switch {
	case kind == downsampling && chosen:
		return s, fmt.Errorf("prepare: %q: downsample takes all columns, as they share their rows; remove the @", text)
	case kind == downsampling:
		n, err := strconv.Atoi(block)
		if err != nil || n < 1 {
			return s, fmt.Errorf("prepare: %q needs a whole number of rows, as in downsample:4", text)
		}
		return step{kind: downsampling, block: n}, nil
	case !s.readsAhead() && s.change() == "":
		return s, fmt.Errorf("prepare: %q is not a step; the steps are standardize_each, detrend_each, log_returns, "+
			"diff and downsample:N, and diff@NAME takes one column", text)
	case chosen && pattern == "":
		return s, fmt.Errorf("prepare: %q needs a name or glob after the @, as in diff@DGS*", text)
	}
	return s, nil
}

// steps returns the steps of Prepare up to the first that is malformed.
func (o Options) steps() ([]step, error) {
	var steps []step
	for _, text := range o.Prepare {
		s, err := parseStep(text)
		if err != nil {
			return steps, err
		}
		s.spared = func(name string) bool { return o.indicated(name) != "" }
		steps = append(steps, s)
	}
	return steps, nil
}

func (o Options) checkPrepare() error {
	_, err := o.steps()
	return err
}

func (s step) readsAhead() bool { return s.kind == standardizeEach || s.kind == detrendEach }

func (s step) change() Change {
	if s.kind == LogReturns || s.kind == Diff {
		return Change(s.kind)
	}
	return ""
}

// columns returns the positions of the names that the step takes.
func (s step) columns(names []string) []int {
	chosen := num.Indices(len(names))
	if s.pattern != "" {
		chosen = wildcard.Match(s.pattern, names)
	}
	return slices.DeleteFunc(chosen, func(j int) bool { return s.spared(names[j]) })
}

// ReadsAhead returns the first step of Prepare that reads whole sequences, and
// so their future, or "".
func (o Options) ReadsAhead() string {
	steps, _ := o.steps()
	for _, s := range steps {
		if s.readsAhead() {
			return s.kind
		}
	}
	return ""
}

// Change says how a prepared column stands to its levels: it is LogReturns, Diff,
// or "" for a column that holds the levels themselves.
type Change string

// Changes returns, for each name, the Change that is the last step to take it.
// plain says that Prepare does nothing else.
func (o Options) Changes(names []string) (changes []Change, plain bool) {
	steps, _ := o.steps()
	changes, plain = make([]Change, len(names)), true
	for _, s := range steps {
		for _, j := range s.columns(names) {
			plain = plain && changes[j] == "" && s.change() != ""
			changes[j] = s.change()
		}
	}
	return changes, plain
}

// differences reports whether any step takes changes.
func (o Options) differences() bool {
	steps, _ := o.steps()
	for _, s := range steps {
		if s.change() != "" {
			return true
		}
	}
	return false
}

// Between returns the prepared value of a step from one level to another.
func (c Change) Between(from, to float64) float64 {
	switch c {
	case LogReturns:
		return math.Log(to / from)
	case Diff:
		return to - from
	}
	return to
}

// Next is the inverse of Between: the level that a prepared value leads to.
func (c Change) Next(level, value float64) float64 {
	switch c {
	case LogReturns:
		return level * math.Exp(value)
	case Diff:
		return level + value
	}
	return value
}
