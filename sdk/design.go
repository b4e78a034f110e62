package sdk

import (
	"sync"

	"github.com/dcbn/dcbn/internal/num"
)

// Design is the table that a process learns from: normal scores, without
// gaps, with a row for each step that has its full history.
type Design struct {
	// Names are the variables, sorted.
	Names []string
	// Lags are the earlier slices, ascending.
	Lags []int
	// Columns holds the current slice, then a slice for each lag: variable j
	// at Lags[k] is column (k+1)·len(Names) + j.
	Columns [][]float64
	// Starts holds the first row of each unbroken stretch.
	Starts []int
	// Unbroken promises that within a stretch each lagged slice is the current one
	// shifted, which saves work. Resampled rows break that.
	Unbroken bool
	// Validation counts the last rows, which a Likelihood scores but does
	// not fit.
	Validation int

	// The remaining fields concern a Process alone.

	// MinLag is the age of the newest row that a prediction may use.
	MinLag int
	// Exogenous marks the variables that are conditioned on, not modelled.
	Exogenous []bool
	// Filtered, unless nil, marks the variables whose scores are those of a filter's residuals.
	Filtered []bool
	// Shares, unless nil, says that some variables and one that is not here add up to a constant. It holds the deviation
	// of each one's part, or 0.
	Shares []float64
	// Ties holds those of each variable, for the rows of the current slice.
	Ties []Ties
	// Steps holds each row's place on the clock, as in [Known], and Cycles the
	// periods of the calendar.
	Steps  []float64
	Cycles []Cycle
	// Recordings numbers the recording (a file, session or trial) of each stretch.
	Recordings []int
	// Missing marks, for each variable that has gaps, the rows of the current
	// slice whose scores were drawn and not observed.
	Missing [][]bool
	// Values holds the current slice before the marginals made it normal scores.
	Values [][]float64
	// Reach is the longest lag that the process may add to Lags, where the data show it. See [Traits].
	Reach int
	// Plain asks for the published method: no adapting to the data.
	Plain bool
	// Initial marks the design of G0, whose rows are not a series.
	Initial bool
	Seed    uint64

	// origin and picked are what Origin returns.
	origin *Design
	picked []int

	once    sync.Once
	moments *Moments
}

// Moments are the means and the covariance matrix (row-major, with divisor n)
// of some columns.
type Moments = num.Moments

// Rows returns the number of rows, validation rows included.
func (d *Design) Rows() int { return len(d.Columns[0]) }

// Source returns the variable and the lag of a column.
func (d *Design) Source(column int) (variable, lag int) {
	return Source(column, len(d.Names), d.Lags)
}

// Source returns the variable and the lag of a column in any table that is
// laid out like a Design.
func Source(column, variables int, lags []int) (variable, lag int) {
	if column < variables {
		return column, 0
	}
	return column % variables, lags[column/variables-1]
}

// Pick returns the rows from start up to end of the given columns.
func (d *Design) Pick(columns []int, start, end int) [][]float64 {
	picked := make([][]float64, len(columns))
	for k, c := range columns {
		picked[k] = d.Columns[c][start:end]
	}
	return picked
}

// Stretch returns the first row of stretch s and the row after its last.
func (d *Design) Stretch(s int) (start, end int) {
	if s+1 < len(d.Starts) {
		return d.Starts[s], d.Starts[s+1]
	}
	return d.Starts[s], d.Rows()
}

// Moments returns the moments of the rows before the validation rows. They
// are computed once, and cover at least the design's columns.
func (d *Design) Moments() *Moments { return d.Covariances().Full() }

// Covariances is Moments for a reader of few entries, by At, Gather and Submatrix. In a Wide design they have no Cov.
func (d *Design) Covariances() *Moments {
	d.once.Do(func() {
		switch {
		case d.moments != nil:
		case d.Wide():
			d.moments = num.OnDemand(num.Rows(d.Columns, 0, d.Rows()-d.Validation))
		case d.Unbroken && d.Validation == 0:
			d.moments = num.Centre(d.Columns, num.LaggedGram(d.Columns, len(d.Names), d.Lags, d.Starts))
		default:
			d.moments = num.NewMoments(num.Rows(d.Columns, 0, d.Rows()-d.Validation))
		}
	})
	return d.moments
}

// MostNarrow is the most variables of a design that is not Wide.
const MostNarrow = 1000

// Wide reports whether the variables are so many that only the pairs that a screen picks should be weighed.
func (d *Design) Wide() bool { return len(d.Names) > MostNarrow && !d.Plain }

// With returns a design with the same settings and other rows, of which it knows
// nothing else.
func (d *Design) With(columns [][]float64, starts []int) *Design {
	return &Design{
		Names: d.Names, Lags: d.Lags, Columns: columns, Starts: starts, MinLag: d.MinLag,
		Exogenous: d.Exogenous, Filtered: d.Filtered, Shares: d.Shares,
		Ties: make([]Ties, len(d.Names)), Plain: d.Plain, Initial: d.Initial, Seed: d.Seed,
	}
}

// Resample returns the design of some of d's rows. Each of its stretches must lie within
// one of d's, and begin no earlier than the one before.
func (d *Design) Resample(rows, starts []int) *Design {
	sample := d.With(num.PickRows(d.Columns, rows), starts)
	sample.origin, sample.picked = d, rows
	return sample
}

// Holding returns the same design with so many validation rows.
func (d *Design) Holding(validation int) *Design {
	held := d.With(d.Columns, d.Starts)
	held.Validation = validation
	held.origin, held.picked = d.Origin()
	return held
}

// Origin returns the design that knows the steps, recordings, gaps and values of d's
// rows, and which of its rows they are: nil for all.
func (d *Design) Origin() (origin *Design, rows []int) {
	if d.origin == nil {
		return d, nil
	}
	return d.origin, d.picked
}

// Current returns the current slice alone, as the design of G0. It shares
// d's moments.
func (d *Design) Current() *Design {
	current := d.With(d.Columns[:len(d.Names)], d.Starts)
	current.Lags = nil
	current.Ties = d.Ties
	current.Initial = true
	current.origin, current.picked = d.Origin()
	current.moments = d.Covariances()
	return current
}
