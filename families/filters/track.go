package filters

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// track holds the errors of some variables' means, over which Volatility's
// scale is run again and again while it is fitted.
type track struct {
	all []series
	// errors holds each sequence, row by row.
	errors [][]float64
	counts []float64
}

// newTrack shares the chosen series' parameters.
func newTrack(all []series, sequences [][][]float64, chosen []int) *track {
	t := &track{all: num.Pick(all, chosen), counts: make([]float64, len(chosen))}
	for k := range t.all {
		t.all[k].at = 1 + 2*k
	}
	for _, s := range sequences {
		rows := make([]float64, len(s[0])*len(chosen))
		for k, j := range chosen {
			for i, e := range all[j].mean.errors(s[j]) {
				rows[i*len(chosen)+k] = e
				if !math.IsNaN(e) {
					t.counts[k]++
				}
			}
		}
		t.errors = append(t.errors, rows)
	}
	return t
}

// level starts each variable's level at the log of its mean absolute error.
func (t *track) level() {
	sums := make([]float64, len(t.all))
	for _, rows := range t.errors {
		for at, e := range rows {
			if !math.IsNaN(e) {
				sums[at%len(sums)] += math.Abs(e)
			}
		}
	}
	for k, s := range t.all {
		s.scale[0] = math.Log(max(sums[k]/max(t.counts[k], 1), s.mean.floor()))
	}
}

// losses returns each variable's negative log likelihood under t errors, with
// shift added to every level.
func (t *track) losses(p []float64, shift float64) []float64 {
	d := len(t.all)
	all, scales := make([]series, d), make([]float64, d)
	logScales := make([]num.LogSum, d)
	kernels := make([]num.LogSum, d)
	for k, s := range t.all {
		all[k] = series{s.mean, []float64{s.scale[0] + shift, s.scale[1]}, s.at}
		logScales[k], kernels[k] = num.NewLogSum(), num.NewLogSum()
	}
	for _, rows := range t.errors {
		for state := make([]float64, 1+2*d); len(rows) > 0; rows = rows[d:] {
			drivenScales(all, state, scales)
			for k, e := range rows[:d] {
				if !math.IsNaN(e) {
					logScales[k].Add(scales[k])
					kernels[k].Add(1 + e*e/(p[dof]*scales[k]*scales[k]))
				}
			}
			drive(p, all, state, rows, scales)
		}
	}
	losses := make([]float64, d)
	for k := range losses {
		losses[k] = logScales[k].Total() + (p[dof]+1)/2*kernels[k].Total() - t.counts[k]*num.StudentConstant(p[dof])
	}
	return losses
}

// loss is the mean over all cells, scaled so that its curvature is near one.
func (t *track) loss(p []float64, shift float64) float64 {
	return 20 * num.Sum(t.losses(p, shift)) / max(floats.Sum(t.counts), 1)
}

// chooseGains gives a variable a gain other than 1 where BIC prefers it.
func (t *track) chooseGains(p []float64) {
	least, best := t.losses(p, 0), make([]float64, len(t.all))
	for k := range least {
		least[k], best[k] = least[k]-math.Log(max(t.counts[k], 1))/2, 1
	}
	for _, gain := range []float64{0, 0.4, 2} {
		for _, s := range t.all {
			s.scale[1] = gain
		}
		for k, loss := range t.losses(p, 0) {
			if loss < least[k] {
				least[k], best[k] = loss, gain
			}
		}
	}
	for k, s := range t.all {
		s.scale[1] = best[k]
	}
}
