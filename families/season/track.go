package season

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// timeline is some training sequences, end to end.
type timeline struct {
	rows *terms.Rows
	// sequences are their places in the Training, and starts their first rows.
	sequences, starts []int
}

func (m *model) newTimeline(t *sdk.Training, sequences []int) *timeline {
	line := &timeline{sequences: sequences}
	var steps []float64
	inputs := make([][]float64, responses*len(m.exogenous))
	for _, q := range num.Pick(t.Sequences, sequences) {
		line.starts = append(line.starts, len(steps))
		steps = append(steps, q.Steps...)
		if len(inputs) > 0 {
			rows, _ := m.read(&sdk.Run{States: num.Columns(1, m.sharedSize()), X: q.X, Known: q.Known})
			for k := range inputs {
				inputs[k] = append(inputs[k], rows.Inputs[k]...)
			}
		}
	}
	line.rows = m.rowsAt(steps, inputs)
	return line
}

// recordings returns a timeline for each recording, if they are a panel: they run side by side in time.
func (m *model) recordings(t *sdk.Training) (lines []*timeline) {
	var groups [][]int
	places := map[string]int{}
	for k, q := range t.Sequences {
		if _, known := places[q.Recording]; !known {
			places[q.Recording] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[q.Recording]] = append(groups[places[q.Recording]], k)
	}
	if len(groups) < 2 || !sideBySide(t) {
		return nil
	}
	for _, group := range groups {
		lines = append(lines, m.newTimeline(t, group))
	}
	return lines
}

// sideBySide reports whether sequences of two recordings share a step.
func sideBySide(t *sdk.Training) bool {
	sequences := slices.SortedFunc(slices.Values(t.Sequences), func(a, b sdk.Sequence) int {
		return int(a.Steps[0] - b.Steps[0])
	})
	for k := 1; k < len(sequences); k++ {
		before, q := sequences[k-1], sequences[k]
		if q.Recording != before.Recording && q.Steps[0] < before.Steps[len(before.Steps)-1] {
			return true
		}
	}
	return false
}

// track is the training rows of one series, from its first value to its last.
type track struct {
	variable int
	// key is that of its recording.
	key float64
	y   []float64
	// clock describes them, and pieces holds the rows at which a sequence begins, and then their number.
	clock  *terms.Rows
	pieces []int
	// The track begins at the row offset of its timeline.
	line   *timeline
	offset int
}

func newTrack(t *sdk.Training, variable int, line *timeline) *track {
	y := slices.Clip(t.Sequences[line.sequences[0]].X[variable])
	for _, k := range line.sequences[1:] {
		y = append(y, t.Sequences[k].X[variable]...)
	}
	start, end := 0, len(y)
	for start < end-1 && math.IsNaN(y[start]) {
		start++
	}
	for end > start+1 && math.IsNaN(y[end-1]) {
		end--
	}
	k := &track{variable: variable, y: y[start:end], clock: line.rows.Slice(start, end), line: line, offset: start}
	k.key = key(t.Sequences[line.sequences[0]].Recording)
	k.pieces = []int{0}
	for _, first := range line.starts {
		if start < first && first < end {
			k.pieces = append(k.pieces, first-start)
		}
	}
	k.pieces = append(k.pieces, end-start)
	return k
}

// split returns the parts of x, which has a value for each row, that lie in each piece.
func (k *track) split(x []float64) [][]float64 {
	parts := make([][]float64, len(k.pieces)-1)
	for p := range parts {
		parts[p] = x[k.pieces[p]:k.pieces[p+1]]
	}
	return parts
}

// ordered reports whether each piece follows the one before in time, so that a step can name a break.
func (k *track) ordered() bool {
	steps := k.clock.Steps
	return !slices.ContainsFunc(k.pieces[1:len(k.pieces)-1], func(i int) bool { return steps[i] <= steps[i-1] })
}

// repeats returns how often the rows go round a cycle. Pieces that are too short to compare its phases count for
// nothing.
func (k *track) repeats(period float64) (count float64) {
	const leastShare = 0.4
	for _, steps := range k.split(k.clock.Steps) {
		if n := len(steps); n > 1 {
			if turns := (steps[n-1] - steps[0]) / float64(n-1) * float64(n) / period; turns >= leastShare {
				count += turns
			}
		}
	}
	return count
}

// stretch returns where some rows lie in the Training.
func (k *track) stretch(start, end int) sdk.Stretch {
	p, _ := slices.BinarySearch(k.line.starts, k.offset+start+1)
	first := k.line.starts[p-1] - k.offset
	if p < len(k.line.starts) {
		end = min(end, k.line.starts[p]-k.offset)
	}
	return sdk.Stretch{Variable: k.variable, Sequence: k.line.sequences[p-1], Start: start - first, End: end - first}
}
