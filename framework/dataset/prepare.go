package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// The steps of Options.Prepare.
const (
	// StandardizeEach gives each variable mean 0 and deviation 1 in each
	// recording.
	StandardizeEach = "standardize_each"
	// DetrendEach subtracts each variable's least-squares line in each recording.
	DetrendEach = "detrend_each"
	// LogReturns gives log(x / the last x seen), and Diff the difference. Both
	// drop the first row of each sequence.
	LogReturns = "log_returns"
	Diff       = "diff"
	// Downsample, written downsample:N, makes one row of each N: their mean, or
	// their last value if LogReturns or Diff comes later.
	Downsample = "downsample"
)

func isDifference(step string) bool { return step == LogReturns || step == Diff }

// CheckPrepare reports the first step that is unknown or malformed.
func CheckPrepare(steps []string) error {
	for _, step := range steps {
		switch name, _, _ := strings.Cut(step, ":"); {
		case name == Downsample && blockLength(step) < 1:
			return fmt.Errorf("prepare: %q needs a whole number of rows, as in downsample:4", step)
		case name != Downsample && step != StandardizeEach && step != DetrendEach && !isDifference(step):
			return fmt.Errorf(
				"prepare: %q is not a step; the steps are standardize_each, detrend_each, log_returns, diff and downsample:N", step)
		}
	}
	return nil
}

// blockLength returns the N of downsample:N, or 0.
func blockLength(step string) int {
	n, err := strconv.Atoi(strings.TrimPrefix(step, Downsample+":"))
	if err != nil {
		return 0
	}
	return n
}

// ReadsAhead returns the first step of Prepare that reads whole sequences, and
// so their future, or "".
func (o Options) ReadsAhead() string {
	for _, step := range o.Prepare {
		if step == StandardizeEach || step == DetrendEach {
			return step
		}
	}
	return ""
}

// Prepared returns the set after the steps of Options.Prepare.
func (s *Set) Prepared() (*Set, error) {
	steps := s.Options.Prepare
	if err := CheckPrepare(steps); err != nil {
		return nil, err
	}
	for k, step := range steps {
		in := *s
		in.Levels, in.FirstLevels = nil, nil
		var err error
		switch step {
		case StandardizeEach:
			s = in.mapRecordings(standardize)
		case DetrendEach:
			s = in.mapRecordings(detrend)
		case LogReturns, Diff:
			s, err = in.differences(step == LogReturns)
		default:
			s = in.downsample(blockLength(step), slices.ContainsFunc(steps[k:], isDifference))
		}
		if err == nil && s.Rows() == 0 {
			err = errors.New("no rows are left, as every sequence is too short")
		}
		if err != nil {
			return nil, fmt.Errorf("prepare: %s: %w", step, err)
		}
	}
	return s, nil
}

// mapRecordings applies f to a copy of each variable in each recording.
func (s *Set) mapRecordings(f func([]float64)) *Set {
	out, recordings := *s, s.recordings()
	out.Columns = make([][]float64, len(s.Columns))
	parallel.Each(len(s.Columns), func(j int) {
		out.Columns[j] = slices.Clone(s.Columns[j])
		for _, r := range recordings {
			f(out.Columns[j][r.Start:r.End])
		}
	})
	return &out
}

// mean returns the mean of the values present: exactly, for a constant.
func mean(x []float64) float64 {
	x = num.Observed(x)
	if len(x) == 0 {
		return math.NaN()
	}
	sum := 0.0
	for _, v := range x {
		sum += v - x[0]
	}
	return x[0] + sum/float64(len(x))
}

// standardize divides by the deviation with n in the denominator. A constant
// becomes zero.
func standardize(x []float64) {
	present := num.Observed(x)
	centre, squares := mean(present), 0.0
	for _, v := range present {
		squares += (v - centre) * (v - centre)
	}
	scale := 1.0
	if squares > 0 {
		scale = math.Sqrt(squares / float64(len(present)))
	}
	for i := range x {
		x[i] = (x[i] - centre) / scale
	}
}

func detrend(x []float64) {
	var n, middle, moment, squares float64
	for i, v := range x {
		if !math.IsNaN(v) {
			n, middle = n+1, middle+float64(i)
		}
	}
	middle /= n
	centre := mean(x)
	for i, v := range x {
		if t := float64(i) - middle; !math.IsNaN(v) {
			moment, squares = moment+t*(v-centre), squares+t*t
		}
	}
	slope := 0.0
	if squares > 0 {
		slope = moment / squares
	}
	for i := range x {
		x[i] -= centre + slope*(float64(i)-middle)
	}
}

func (s *Set) differences(logs bool) (*Set, error) {
	for j, column := range s.Columns {
		if row := slices.IndexFunc(column, func(x float64) bool { return logs && x <= 0 }); row >= 0 {
			q := s.Sequences[s.sequenceAt(row)]
			place := fmt.Sprintf("row %d", row-q.Start+1)
			if s.times != nil {
				place = s.TimeLabel(row)
			}
			return nil, fmt.Errorf("%s: column %q is %g at %s, and only a positive price has a log; "+
				"leave it out with --exclude, list the value under --missing, or use diff",
				q.Name, s.Names[j], column[row], place)
		}
	}
	out := *s.where(func(q Sequence, row int) bool { return row > q.Start })
	out.Levels, out.Columns = out.Columns, num.Columns(len(s.Columns), out.Rows())
	out.FirstLevels = num.Columns(len(s.Columns), len(out.Sequences))
	long := slices.DeleteFunc(slices.Clone(s.Sequences), func(q Sequence) bool { return q.End-q.Start < 2 })
	parallel.Each(len(s.Columns), func(j int) {
		for k, q := range out.Sequences {
			last := s.Columns[j][long[k].Start]
			out.FirstLevels[j][k] = last
			for row := q.Start; row < q.End; row++ {
				level := out.Levels[j][row]
				out.Columns[j][row] = level - last
				if logs {
					out.Columns[j][row] = math.Log(level / last)
				}
				if !math.IsNaN(level) {
					last = level
				}
			}
		}
	})
	return &out, nil
}

// lastSeen returns the last value that is present, or NaN.
func lastSeen(x []float64) float64 {
	for _, v := range slices.Backward(x) {
		if !math.IsNaN(v) {
			return v
		}
	}
	return math.NaN()
}

// levelBefore returns the last level of variable j before a row of sequence k.
func (s *Set) levelBefore(j, k, row int) float64 {
	return lastSeen([]float64{s.FirstLevels[j][k], lastSeen(s.Levels[j][s.Sequences[k].Start:row])})
}

// LastLevels returns each variable's last level seen in the last recording, or
// nil if the set has no Levels.
func (s *Set) LastLevels() []float64 {
	if s.Levels == nil {
		return nil
	}
	levels := slices.Repeat([]float64{math.NaN()}, len(s.Levels))
	for j := range levels {
		for k, q := range slices.Backward(s.Sequences) {
			if math.IsNaN(levels[j]) && q.Name == s.Sequences[len(s.Sequences)-1].Name {
				levels[j] = s.levelBefore(j, k, q.End)
			}
		}
	}
	return levels
}

// downsample gives each block the time of its last row, and drops the rows
// after a sequence's last whole block.
func (s *Set) downsample(n int, last bool) *Set {
	summary := mean
	if last {
		summary = lastSeen
	}
	out := *s.where(func(q Sequence, row int) bool { return (row-q.Start+1)%n == 0 })
	out.Columns = make([][]float64, len(s.Columns))
	out.Rate = clock.Round(s.Rate / float64(n))
	out.rhythm = s.rhythm.Every(n)
	parallel.Each(len(s.Columns), func(j int) {
		for _, q := range s.Sequences {
			for start := q.Start; n <= q.End-start; start += n {
				out.Columns[j] = append(out.Columns[j], summary(s.Columns[j][start:start+n]))
			}
		}
	})
	return &out
}
