package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/num"
)

// measure finds the kernel of each filtered series, by nudging some of its values and
// watching the later predictions. So it serves any filter, and reads none's parameters.
func (s *smoother) measure() error {
	var filtered []int
	for j, r := range s.series {
		if r != nil && r.variable.Filtered {
			filtered = append(filtered, j)
		}
	}
	if filtered == nil {
		return nil
	}
	x, err := s.fillForward(filtered)
	if err != nil {
		return err
	}
	base, err := s.predict(x)
	if err != nil {
		return err
	}
	if s.length == 0 {
		s.length = s.kernelLength()
	}
	echoes, err := s.nudge(x, base, filtered)
	if err != nil {
		return err
	}
	for _, j := range filtered {
		s.series[j].learn(echoes[j], columnOf(base, j, x, nil))
	}
	return nil
}

// kernelLength is enough rows for the longest gap, or as many as can be afforded.
func (s *smoother) kernelLength() int {
	const shortest, longest, affordable = 16, 1000, 3e9
	var known [][]float64
	run := 0
	for _, r := range s.series {
		if r != nil {
			known = append(known, r.known)
			run = max(run, longestGap(r.known))
		}
	}
	cells := kalman.Unknown(known)
	length := min(3*run+50*s.model.Config.MinLag, longest, len(s.steps)/2+1)
	pairs := math.Pow(float64(1+len(s.model.Lags)), 2) // of slices, through which two gaps can meet
	for length > shortest {
		if _, work := kalman.Effort(cells, length); work*pairs < affordable {
			break
		}
		length = length * 3 / 4
	}
	return length
}

func longestGap(x []float64) (longest int) {
	run := 0
	for _, value := range x {
		if run++; !math.IsNaN(value) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// fillForward returns x with the gaps of those variables simulated from the rows
// before them, by residuals that are spread evenly.
func (s *smoother) fillForward(variables []int) ([][]float64, error) {
	x := slices.Clone(s.x)
	later := make([]bool, len(s.steps)) // the rows with a gap that follows another
	for _, j := range variables {
		r := s.series[j]
		x[j] = slices.Clone(x[j])
		for i, value := range s.x[j] {
			if h := s.model.Config.MinLag; math.IsNaN(value) && i >= h && math.IsNaN(s.x[j][i-h]) {
				later[i] = true
			} else if math.IsNaN(value) {
				x[j][i] = r.simulate(i, r.passed.Mean[i], r.scale[i])
			}
		}
	}
	states, done := s.states(), 0
	for i := range later {
		if !later[i] {
			continue
		}
		if i > done {
			if _, err := s.model.chain.Predict(states, num.Rows(x, done, i), s.steps[done:i]); err != nil {
				return nil, err
			}
		}
		next, err := s.model.chain.Predict(num.Clone(states[:1]), num.Rows(x, i, i+1), s.steps[i:i+1])
		if err != nil {
			return nil, err
		}
		for _, j := range variables {
			if math.IsNaN(x[j][i]) {
				x[j][i] = s.series[j].simulate(i, next.Mean[j][0], next.Scale[j][0])
			}
		}
		done = i
	}
	return x, nil
}

func (r *series) simulate(row int, mean, scale float64) float64 {
	return r.variable.Support.Nearest(mean + scale*r.residuals[int(num.Golden(row)*float64(len(r.residuals)))])
}

// echo is how much each later error moved, for a nudge of 1 in a row.
type echo struct {
	row   int
	moves []float64
}

// nudge returns the echoes of each variable. The nudges of one run lie a kernel's
// length apart, and alternate in sign so that the tails of earlier ones cancel.
func (s *smoother) nudge(x [][]float64, base chain.Prediction, variables []int) ([][]echo, error) {
	const size, enough, mostRuns = 0.01, 12, 6
	echoes, rows, length := make([][]echo, len(x)), len(s.steps), s.length
	for run, count := 0, 0; run < mostRuns && count < enough; run++ {
		var places []int
		first := (rows - length) / 4
		first += int(num.Golden(run) * float64(min(length, rows-length-first)))
		for row := first; row+length <= rows; row += length + int(8*num.Golden(row)) {
			places = append(places, row)
		}
		count += len(places)
		nudged := slices.Clone(x)
		for _, j := range variables {
			nudged[j] = slices.Clone(x[j])
			for k, row := range places {
				if x[j][row] != 0 { // which a filter may tell from any other value
					nudged[j][row] += size * base.Scale[j][row] * float64(1-k%2*2)
				}
			}
		}
		moved, err := s.predict(nudged)
		if err != nil {
			return nil, err
		}
		for _, j := range variables {
			for _, row := range places {
				if by := nudged[j][row] - x[j][row]; by != 0 {
					moves := floats.SubTo(make([]float64, length), base.Mean[j][row:row+length], moved.Mean[j][row:row+length])
					floats.Scale(1/by, moves)
					moves[0] = 1
					echoes[j] = append(echoes[j], echo{row, moves})
				}
			}
		}
	}
	return echoes, nil
}

// learn sets the kernel from the echoes, in the unit in which they agree best: the
// column's own if seasons add up, and its scale or its size if they multiply. filled is
// the column with its gaps simulated.
func (r *series) learn(echoes []echo, filled margin.Rows) {
	if echoes = typical(echoes); echoes == nil {
		return
	}
	kernel, least := average(echoes, r.unit)
	relative := false
	if !r.summed {
		for _, weight := range []float64{0, 1} {
			if own, disagreement := average(echoes, sizes(filled.Mean, filled.Scale, weight)); disagreement < 0.8*least {
				kernel, least, relative = own, disagreement, true
				r.unit = sizes(r.passed.Mean, r.scale, weight)
			}
		}
	}
	if kernel = trimmed(kernel); len(kernel) == 1 {
		return
	}
	if sum := num.Sum(kernel); sum < 0 { // by which a long gap would explode
		floats.Scale(1/(1-sum), kernel[1:])
	}
	r.memory = kernel
	// A filter widens its scale in and after a gap by what the kernel now says. The
	// simulated values narrow it again, though their jump at the gap's end widens it.
	r.scale = slices.Clone(r.scale)
	for i, scale := range filled.Scale {
		if relative {
			scale *= (math.Abs(r.passed.Mean[i]) + scale) / (math.Abs(filled.Mean[i]) + scale)
		}
		if scale < r.scale[i] {
			if relative {
				r.unit[i] -= r.scale[i] - scale
			}
			r.scale[i] = scale
		}
	}
}

func sizes(mean, scale []float64, weight float64) []float64 {
	unit := slices.Clone(scale)
	for i, m := range mean {
		unit[i] += weight * math.Abs(m)
	}
	return unit
}

// typical drops the echoes that lie far from the others, as when a nudge tipped some
// switch in a filter.
func typical(echoes []echo) []echo {
	const tolerance = 2.5
	if echoes == nil {
		return nil
	}
	median := func(of func(e echo) float64) float64 {
		values := make([]float64, len(echoes))
		for k, e := range echoes {
			values[k] = of(e)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	middle := make([]float64, len(echoes[0].moves))
	for k := range middle {
		middle[k] = median(func(e echo) float64 { return e.moves[k] })
	}
	distance := func(e echo) float64 { return floats.Distance(e.moves, middle, 1) }
	limit := tolerance * median(distance)
	return slices.DeleteFunc(echoes, func(e echo) bool { return distance(e) > limit })
}

// average returns the mean of the echoes in a unit, and their squared distances from it.
func average(echoes []echo, unit []float64) (kernel []float64, disagreement float64) {
	kernel = make([]float64, len(echoes[0].moves))
	for _, e := range echoes {
		for k, move := range e.moves {
			move *= unit[e.row] / unit[e.row+k]
			kernel[k] += move
			disagreement += move * move
		}
	}
	n := float64(len(echoes))
	floats.Scale(1/n, kernel)
	return kernel, disagreement - n*num.Dot(kernel, kernel)
}

// trimmed drops the tail of a kernel that neither one value nor a run of them would notice.
func trimmed(kernel []float64) []float64 {
	const faint = 0.01
	sum, squares := 0.0, 0.0
	for k := len(kernel) - 1; k > 0; k-- {
		sum += kernel[k]
		squares += kernel[k] * kernel[k]
		if math.Abs(sum) > faint || squares > faint*faint {
			return kernel[:k+1]
		}
	}
	return kernel[:1]
}
