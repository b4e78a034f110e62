package first

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// responses is the number of regressors that an exogenous series gives: its
// value, the two before, and a quick and a slow trace of all earlier ones.
const responses = 5

// regressors counts the cosine and sine of each wave, and then the responses.
func (m *model) regressors() int { return 2*len(m.waves) + responses*len(m.exogenous) }

// knownRows holds what is known of a block of rows. Paths at the same step share
// an entry, unless their exogenous series may differ.
type knownRows struct {
	// index gives each row's entry, and steps its step.
	index []int32
	steps []float64
	// entries holds the step of each entry, and regressors its regressors.
	entries    []float64
	regressors [][]float64
	loans      [][mostLoans]float64
	dated      bool
}

// place is what one series knows of a row before it comes.
type place struct {
	// first, second and idle are slots.
	first, second, idle int32
	// size is that of the slot's errors, over the typical.
	size float64
	// effect is that of the regressors and the shared profile.
	effect float64
	loans  [mostLoans]float64
}

// read takes in the known columns of a run, and moves the shared part of its states.
func (m *model) read(r *sdk.Run) *knownRows {
	k := &knownRows{dated: m.dated, index: make([]int32, r.Rows()), steps: make([]float64, r.Rows())}
	for i := range k.index {
		shared := r.State(i)
		step := shared[0]
		shared[0]++
		if r.Known.Steps != nil {
			step = r.Known.Steps[i]
		}
		k.steps[i] = step
		if i == 0 || step != k.steps[i-1] || len(m.exogenous) > 0 {
			k.entries = append(k.entries, step)
		}
		k.index[i] = int32(len(k.entries) - 1)
	}
	k.regressors = num.Columns(len(k.entries), m.regressors())
	k.loans = make([][mostLoans]float64, len(k.entries))
	for i, row := range k.regressors {
		for n := range m.loans {
			k.loans[i][n] = m.loans[n].at(k.entries[i])
		}
		for w, frequency := range m.waves {
			_, phase := math.Modf(frequency * k.entries[i])
			row[2*w+1], row[2*w] = math.Sincos(2 * math.Pi * phase)
		}
		for e, mean := range m.exogenous {
			respond(row[2*len(m.waves)+responses*e:], r.State(i)[1+(responses-1)*e:], r.Known.Exogenous[e][i]-mean)
		}
	}
	return k
}

// respond sets the responses to an exogenous series that is x above its mean, and
// updates its memory. A gap counts as the mean.
func respond(row, memory []float64, x float64) {
	const quick, slow = 0.25, 0.06
	if math.IsNaN(x) {
		x = 0
	}
	row[0] = x
	copy(row[1:responses], memory)
	memory[0], memory[1] = x, memory[0]
	memory[2] += quick * (x - memory[2])
	memory[3] += slow * (x - memory[3])
}

// places returns the place of each entry for a series.
func (k *knownRows) places(s *series) []place {
	places := make([]place, len(k.entries))
	first, second := slots(s.first.period), slots(s.second.period)
	for i, step := range k.entries {
		at := &places[i]
		at.first = int32(slot(step, s.first.period, first))
		at.second = int32(slot(step, s.second.period, second))
		at.size = 1
		if k.dated {
			at.size = s.spreads[at.first]
		}
		at.idle = at.first
		if len(s.idle) != first {
			at.idle = at.second
		}
		at.effect, at.loans = s.shared[at.first], k.loans[i]
		if len(s.weights) > 0 {
			at.effect += num.Dot(s.weights, k.regressors[i])
		}
	}
	return places
}

// loan is a season that several variables have in common. It holds their mean deviation at each training step.
type loan struct {
	period        float64
	steps, values []float64
	// sums and counts total the values by slot.
	sums, counts []float64
}

// at returns the mean of the step's slot in all other cycles.
func (l *loan) at(step float64) float64 {
	k := slot(step, l.period, len(l.sums))
	sum, count := l.sums[k], l.counts[k]
	if i, found := slices.BinarySearch(l.steps, step); found {
		sum, count = sum-l.values[i], count-1
	}
	return sum / max(count, 1)
}
