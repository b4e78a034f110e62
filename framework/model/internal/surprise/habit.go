package surprise

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// window is about the number of rows that a slight fault takes to show.
const window = 50

// Habit is how a column behaved in the training rows. The zero value takes the model at its word.
type Habit struct {
	// Excess is how far the long-run variance of its innovations, or of their sizes, lay above the model's 1. Chance
	// then builds up evidence so much faster.
	Excess float64 `json:"excess,omitempty"`
	// Runs counts its runs of equal values, and Longest the rows of the longest.
	Runs    int   `json:"runs,omitempty"`
	Longest int   `json:"longest,omitempty"`
	Level   Level `json:"level,omitzero"`
}

func (h Habit) valid() bool {
	return h.Excess >= 0 && (h.Runs == 0 || h.Runs > 0 && h.Longest > 0) && (h.Level.Swings <= 0 || h.Level.Deviation > 0)
}

// NewHabit describes a column by its values and by some of its innovations. filtered says that a filter follows it.
func (t Tails) NewHabit(x, innovations []float64, filtered bool) (h Habit) {
	run := 0
	for i, value := range x {
		if i > 0 && value == x[i-1] {
			run++
		} else if run = 1; !math.IsNaN(value) {
			h.Runs++
		}
		h.Longest = max(h.Longest, run)
	}
	signed := slices.Clone(num.Observed(innovations))
	sizes := make([]float64, len(signed))
	for i, w := range signed {
		signed[i] = min(max(t.tamed(w), -farthest), farthest)
		sizes[i] = (math.Abs(signed[i]) - math.Sqrt(2/math.Pi)) / math.Sqrt(1-2/math.Pi)
	}
	h.Excess = max(longRunVariance(signed), longRunVariance(sizes), 1) - 1
	if filtered {
		h.Level = newLevel(num.Observed(x))
	}
	return h
}

// longRunVariance returns the mean square of the sums of a window of values, for each value: 1 if they are independent
// and standardised.
func longRunVariance(x []float64) float64 {
	sum, squares := 0.0, 0.0
	for i, value := range x {
		sum += value
		if i >= window {
			sum -= x[i-window]
			squares += sum * sum
		}
	}
	return squares / float64(window*max(len(x)-window, 1))
}

// stuck returns the surprise of a run of so many equal values. The longest of the training rows was one in h.Runs, and
// each further stretch of that length is taken to be as rare.
func (h Habit) stuck(run int) float64 {
	if h.Runs == 0 {
		return 0
	}
	return math.Log(float64(h.Runs)) * (float64(run-1)/float64(h.Longest) - 1)
}

// Level is the law of a column's moving average, if that kept coming back. A filter soon takes a step for the new
// normal, and so hides it from the innovations, but not from this.
type Level struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	// Swings counts how often it went from one side to the other, beyond what a random walk does.
	Swings int `json:"swings"`
}

func newLevel(x []float64) Level {
	const ofRandomWalk = 6
	mean, _ := num.MeanDeviation(x)
	averages, average := make([]float64, len(x)), mean
	for i, value := range x {
		average += (value - average) * 2 / window
		averages[i] = average
	}
	l, side := Level{Swings: -ofRandomWalk}, 0.0
	l.Mean, l.Deviation = num.MeanDeviation(averages)
	for _, average := range averages {
		if away := average - l.Mean; math.Abs(away) > l.Deviation/2 && away*side <= 0 {
			l.Swings++
			side = away
		}
	}
	if l.Swings <= 0 {
		return Level{}
	}
	return l
}

// next moves the average on by a value. One far out counts no more than it takes to stand out, so that the average is
// soon back when a fault has ended.
func (l Level) next(average, x float64) float64 {
	const reach = 25
	x = min(max(x, l.Mean-reach*l.Deviation), l.Mean+reach*l.Deviation)
	return average + (x-average)*2/window
}

// surprise is that of an average, near enough as Student's t with a degree of freedom for each swing. It leaves all
// but a twentieth of the false alarms to the innovations.
func (l Level) surprise(average float64) float64 {
	const share = 0.05
	if l.Swings <= 0 {
		return 0
	}
	z, freedom := (average-l.Mean)/l.Deviation, float64(l.Swings)
	return freedom/2*math.Log1p(z*z/freedom) + math.Log(share)
}
