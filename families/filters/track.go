package filters

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/fastmath"
)

// track holds the errors of some variables' means, over which volatility's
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
		t.all[k].at = 1 + ownStates*k
		t.all[k].end = t.all[k].at + ownStates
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

// still reports whether most of variable k's errors are one and the same, so that they say nothing of spells.
func (t *track) still(k int) bool {
	var errors []float64
	for _, rows := range t.errors {
		errors = append(errors, num.Thin([][]float64{rows}, k, len(t.all))[0]...)
	}
	sample := num.Sample(num.Observed(errors), 64)
	return len(sample) == 0 || sample[len(sample)/4] == sample[len(sample)*3/4]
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
		s.scale[level] = math.Log(max(sums[k]/max(t.counts[k], 1), s.mean.floor()))
	}
}

// levelOff makes each scale level off at the highest that it has been, or else above a storm that any series
// may meet: it follows freely up to 4.5 times its level, and never passes 12 times.
func (t *track) levelOff(p []float64, with trial) {
	const storm, room = 1.5, 1
	_, _, peaks := t.run(p, with)
	for k, s := range t.all {
		s.scale[knee] = max(math.Log(peaks[k])-s.scale[level]-room, storm)
		s.scale[bend] = 1.0 / room
	}
}

// trial holds what is fitted beside the pooled parameters. shift is added to every level.
// The errors are t with nu degrees of freedom, and scale
// times the filter's scale. This ν says how wild errors are, and the filter's own how much
// a wild one says of the next.
type trial struct{ shift, nu, scale float64 }

// run returns each variable's negative log likelihood, the sum of its log scales, and its highest scale.
func (t *track) run(p []float64, with trial) (losses, sums, peaks []float64) {
	d := len(t.all)
	all, scales := make([]series, d), make([]float64, d)
	logScales := make([]num.LogSum, d)
	kernels := make([]num.LogSum, d)
	for k, s := range t.all {
		s.scale = slices.Clone(s.scale)
		s.scale[level] += with.shift
		all[k] = s
		logScales[k], kernels[k] = num.NewLogSum(), num.NewLogSum()
	}
	peaks = make([]float64, d)
	width := with.nu * with.scale * with.scale
	for _, rows := range t.errors {
		for state := make([]float64, 1+ownStates*d); len(rows) > 0; rows = rows[d:] {
			drivenScales(all, state, scales)
			for k, e := range rows[:d] {
				if !math.IsNaN(e) {
					logScales[k].Add(scales[k])
					if scales[k] > peaks[k] {
						peaks[k] = scales[k]
					}
					kernels[k].Add(1 + e*e/(width*scales[k]*scales[k]))
				}
			}
			drive(p, all, state, rows, scales)
		}
	}
	losses, sums = make([]float64, d), make([]float64, d)
	constant := num.StudentConstant(with.nu) - math.Log(with.scale)
	for k := range losses {
		sums[k] = logScales[k].Total()
		losses[k] = sums[k] + (with.nu+1)/2*kernels[k].Total() - t.counts[k]*constant
	}
	return losses, sums, peaks
}

// centre moves each level to the mean of its log scale, which one storm in the
// training rows moves far less than it does the mean absolute error.
func (t *track) centre(p []float64, with trial) {
	_, logScales, _ := t.run(p, with)
	for k, s := range t.all {
		if t.counts[k] > 0 {
			s.scale[level] = logScales[k] / t.counts[k]
		}
	}
}

// grid is a prior on a few values.
type grid struct{ values, logWeights []float64 }

// weigh sets one of each variable's own parameters to its posterior mean, which moves
// as little from one window to the next as the data do.
func (t *track) weigh(p []float64, with trial, parameter int, prior grid) {
	logPosteriors := num.Columns(len(t.all), len(prior.values))
	for g, value := range prior.values {
		for _, s := range t.all {
			s.scale[parameter] = value
		}
		losses, _, _ := t.run(p, with)
		for k, loss := range losses {
			// The likelihood counts half, as the errors are neither independent nor just t.
			logPosteriors[k][g] = prior.logWeights[g] - loss/2
		}
	}
	for k, weights := range logPosteriors {
		floats.AddConst(-floats.Max(weights), weights)
		fastmath.ExpAll(weights)
		t.all[k].scale[parameter] = num.Dot(weights, prior.values) / num.Sum(weights)
	}
}
