package sdk

import (
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Reaching returns the design with other lags, of which the first is its own, and without the rows that lack the
// history for them. Its rows must be in the order of time.
func (d *Design) Reaching(lags []int) *Design {
	if slices.Equal(lags, d.Lags) {
		return d
	}
	var kept []int
	variables, lost := len(d.Names), lags[len(lags)-1]-d.Lags[0]
	far := d.With(nil, nil)
	far.Lags, far.Unbroken, far.Cycles = lags, d.Unbroken, d.Cycles
	for s := range d.Starts {
		start, end := d.Stretch(s)
		if start+lost >= end {
			continue
		}
		far.Starts = append(far.Starts, len(kept))
		if d.Recordings != nil {
			far.Recordings = append(far.Recordings, d.Recordings[s])
		}
		for row := start + lost; row < end; row++ {
			kept = append(kept, row)
		}
	}
	for j, ties := range d.Ties {
		far.Ties[j] = Ties{Masses: ties.Masses, Shift: earlier(ties.Shift, kept, 0), Cells: earlier(ties.Cells, kept, 0)}
		far.Columns = append(far.Columns, earlier(d.Columns[j], kept, 0))
	}
	for _, lag := range lags {
		for _, column := range d.Columns[variables:][:variables] {
			far.Columns = append(far.Columns, earlier(column, kept, lag-d.Lags[0]))
		}
	}
	far.Steps = earlier(d.Steps, kept, 0)
	for _, values := range d.Values {
		far.Values = append(far.Values, earlier(values, kept, 0))
	}
	for _, missing := range d.Missing {
		far.Missing = append(far.Missing, earlier(missing, kept, 0))
	}
	return far
}

// earlier returns what x holds lag places before each of some ascending rows, without a copy if they are consecutive.
func earlier[T any](x []T, rows []int, lag int) []T {
	if x == nil || len(rows) == 0 {
		return nil
	}
	if first, last := rows[0], rows[len(rows)-1]; last-first == len(rows)-1 {
		return x[first-lag : last+1-lag]
	}
	picked := make([]T, len(rows))
	for k, row := range rows {
		picked[k] = x[row-lag]
	}
	return picked
}

// Assuming returns the design with other moments than its rows have, for a likelihood that reads nothing else.
func (d *Design) Assuming(moments *num.Moments) *Design {
	assumed := d.With(d.Columns, d.Starts)
	assumed.moments = moments
	return assumed
}
