package confound

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk/terms"
)

// offerSeasons offers a sinusoid for each line in the lasting variables' spectrum. The lines
// are sought in the longest recording, so a season needs no calendar.
func (t *trial) offerSeasons(recordings []recording, positions []float64) {
	const mostLines = 12
	if len(t.lasting) < 2 {
		return
	}
	longest := recordings[0]
	for _, r := range recordings {
		if r.end-r.start > longest.end-longest.start {
			longest = r
		}
	}
	steps := make([]float64, t.Whole.Rows())
	for i := range steps {
		steps[i] = t.step(i) - t.step(0)
	}
	steps = t.Sampled(steps)
	search := terms.Search{Window: mostSteps, Chance: 1, Most: mostLines}
	for _, line := range search.Lines(t.evenly(longest, positions)...) {
		wave := terms.Term{Kind: terms.Harmonic, Period: 1 / line.Frequency}
		t.offerSeries("a season", wave.Columns(&terms.Rows{Steps: steps}))
	}
}

// mostSteps is the length of the stretch in which lines are sought.
const mostSteps = 1 << 15

// evenly returns some lasting variables in a recording, without the confounds so far, at each of its positions.
func (t *trial) evenly(r recording, positions []float64) [][]float64 {
	const mostSeries = 6
	span := int(min(floats.Max(positions[r.start:r.end])+1, mostSteps))
	series := num.Unknown(min(len(t.lasting), mostSeries), span)
	for k, even := range series {
		x := slices.Clone(t.lasting[k])
		t.Remove(x)
		for i := r.start; i < r.end; i++ {
			if at := int(positions[i]); at >= 0 && at < span {
				even[at] = x[i]
			}
		}
	}
	return series
}
