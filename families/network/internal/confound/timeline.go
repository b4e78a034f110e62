package confound

import (
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// timeline places a design's rows in time. Those of a resampled design take their
// place, and their past, from the design that they were drawn from.
type timeline struct {
	// Whole has its rows in order of time.
	Whole *sdk.Design
	// rows are those of Whole that the design holds, stretch by stretch; nil means all.
	rows []int
}

func newTimeline(d *sdk.Design) timeline {
	origin, rows := d.Origin()
	return timeline{origin, rows}
}

// Sampled returns the design's rows of a column of Whole.
func (t timeline) Sampled(x []float64) []float64 {
	if t.rows == nil {
		return x
	}
	return num.Pick(x, t.rows)
}

// Restored undoes Sampled. The rows that the design lacks get the mean of the others.
func (t timeline) Restored(x []float64) []float64 {
	if t.rows == nil {
		return x
	}
	all := make([]float64, t.Whole.Rows())
	num.Fill(all, num.Sum(x)/float64(len(x)))
	for k, row := range t.rows {
		all[row] = x[k]
	}
	return all
}

// Earlier returns the design's rows of a column of Whole, lag steps before. A
// stretch's first value stands for those before it.
func (t timeline) Earlier(x []float64, lag int) []float64 {
	if lag == 0 {
		return t.Sampled(x)
	}
	shifted := make([]float64, len(x))
	for s := range t.Whole.Starts {
		start, end := t.Whole.Stretch(s)
		if end = min(end, len(x)); start >= end {
			break
		}
		first := min(start+lag, end)
		num.Fill(shifted[start:first], x[start])
		copy(shifted[first:end], x[start:])
	}
	return t.Sampled(shifted)
}

// Recent returns the design's rows of the mean of a column of Whole over the lags from
// first to last, as far as its stretch has them, and else of the column's own mean.
func (t timeline) Recent(x []float64, first, last int) []float64 {
	means, overall := make([]float64, len(x)), num.Sum(x)/float64(len(x))
	for s := range t.Whole.Starts {
		start, end := t.Whole.Stretch(s)
		num.Fill(means[start:min(start+first, end)], overall)
		sum, share := 0.0, 0.0
		for i := start + first; i < end; i++ {
			sum += x[i-first]
			if i-last > start {
				sum -= x[i-last-1]
			} else {
				share = 1 / float64(i-first-start+1)
			}
			means[i] = sum * share
		}
	}
	return t.Sampled(means)
}

// recording is the rows of one file, session or trial.
type recording struct{ start, end int }

// recordings returns them, and each row's distance in steps from the first of its own.
func (t timeline) recordings() (all []recording, positions []float64) {
	d := t.Whole
	positions = make([]float64, d.Rows())
	for s := range d.Starts {
		start, end := d.Stretch(s)
		if s == 0 || d.Recordings == nil || d.Recordings[s] != d.Recordings[s-1] {
			all = append(all, recording{start: start})
		}
		own := &all[len(all)-1]
		own.end = end
		for i := start; i < end; i++ {
			positions[i] = t.step(i) - t.step(own.start)
		}
	}
	if t.rows == nil {
		return all, positions
	}
	var sampled []recording
	next := 0
	for _, r := range all {
		start := next
		for next < len(t.rows) && t.rows[next] < r.end {
			next++
		}
		if next > start {
			sampled = append(sampled, recording{start, next})
		}
	}
	return sampled, t.Sampled(positions)
}

// step returns the place on the clock of a row of Whole.
func (t timeline) step(row int) float64 {
	if t.Whole.Steps == nil {
		return float64(row)
	}
	return t.Whole.Steps[row]
}
