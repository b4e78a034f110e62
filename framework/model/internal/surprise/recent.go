package surprise

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
)

// A sound column's innovations are standard normal. In any row it may fall into one of the faults, under which most of
// them have another mean or deviation. The evidence is the sum, over faults and rows of onset, of the likelihood ratio
// since then: the Shiryaev–Roberts statistic. Once it has fallen by the factor recovery, the fault has ended, and the
// evidence starts anew.
const faultyShare, recovery = 0.95, 400

// Cause is what is wrong with a column.
type Cause uint8

// The causes.
const (
	High Cause = iota
	Low
	Noisy
	Quiet
	Stuck
	Broken
)

func (c Cause) String() string {
	return [...]string{"too high", "too low", "too noisy", "too quiet", "stuck", "off its rule"}[c]
}

// normal is a law that a fault may give to innovations or to normal scores.
type normal struct{ mean, deviation float64 }

var sound = normal{0, 1}

// Sound sensors wander by a deviation or so, which leaves a slight bias in their innovations. So a slight bias is a
// fault only where the column's normal scores are far out too: each row counts by the lesser of the two ratios.
var faults = [...]struct {
	innovations, scores normal
	cause               Cause
}{
	{normal{0.75, 1}, normal{2.5, 1}, High}, {normal{3, 1.2}, sound, High},
	{normal{-0.75, 1}, normal{-2.5, 1}, Low}, {normal{-3, 1.2}, sound, Low},
	{normal{0, 2.5}, sound, Noisy}, {normal{0, 0.4}, sound, Quiet}, {normal{0, 0.15}, sound, Quiet},
}

// The last fault is judged on the changes of the innovations, since a sensor may fall quiet at any value.
const steady = len(faults) - 1

// Likelihood ratios are tabled in steps of 1/fineness up to farthest, so that one wild row is not a lasting fault.
const fineness, farthest = 32, 5

func place(w float64) int { return int((min(max(w, -farthest), farthest)+farthest)*fineness + 0.5) }

func (n normal) ratio(w float64) float64 {
	if n == sound {
		return math.Inf(1) // it sets no limit
	}
	ratio := math.Exp(num.LogNormal((w-n.mean)/n.deviation)-num.LogNormal(w)) / n.deviation
	return faultyShare*ratio + 1 - faultyShare
}

type ratioTable [2*farthest*fineness + 1][len(faults)]float64

var ratios = sync.OnceValues(func() (ofInnovation, ofScore *ratioTable) {
	ofInnovation, ofScore = new(ratioTable), new(ratioTable)
	for at := range ofScore {
		w := float64(at)/fineness - farthest
		for k, f := range faults {
			ofInnovation[at][k], ofScore[at][k] = f.innovations.ratio(w), f.scores.ratio(w)
		}
	}
	return ofInnovation, ofScore
})

// watch holds the evidence of each fault, and the highest that their sum has been.
type watch struct {
	odds [len(faults)]float64
	peak float64
	// last is the innovation before.
	last float64
}

// take adds a cell with the innovation w and the normal score z, and returns the log of the evidence.
func (s *watch) take(w, z float64) float64 {
	const ample = 1e30
	ofInnovation, ofScore := ratios()
	ratio, limit := ofInnovation[place(w)], &ofScore[place(z)]
	ratio[steady] = ofInnovation[place((w-s.last)/math.Sqrt2)][steady]
	sum := 0.0
	for k := range s.odds {
		s.odds[k] = min(ratio[k], limit[k]) * (1 + s.odds[k])
		sum += s.odds[k]
	}
	if sum > ample {
		floats.Scale(ample/sum, s.odds[:])
		sum = ample
	}
	if sum*recovery < s.peak {
		*s = watch{}
		return s.take(w, z)
	}
	s.peak, s.last = max(s.peak, sum), w
	return math.Log(sum)
}

func (s *watch) cause() Cause { return faults[slices.Index(s.odds[:], slices.Max(s.odds[:]))].cause }

// soundTail is the distribution of the log evidence of a sound column, from a simulation. Evidence is a martingale but
// for its onsets, so far out its tail is exponential.
var soundTail = sync.OnceValue(func() *Tail {
	var s watch
	random, logs := num.Random(0, 0), make([]float64, 20000)
	for i := range logs {
		w := random.NormFloat64()
		logs[i] = s.take(w, w)
	}
	t := &Tail{Scale: 1}
	for k, level := range knotLevels {
		t.Knots[k] = num.Ranked(logs, int((1-level)*float64(len(logs))))
	}
	return t
})

// tamed returns the normal score of an innovation among those of the training rows.
func (t Tails) tamed(w float64) float64 {
	if t.Cell == nil {
		return w
	}
	return math.Copysign(num.LogQuantile(-t.Cell.surprise(CellSurprise(w))-math.Ln2), w)
}

// Recent sets the surprise of the evidence that has built up by each row of a column, and its likeliest cause. x holds
// its values and z their normal scores. A row without an innovation gets NaN.
func (t Tails) Recent(h Habit, x, z, innovations, surprises []float64, causes []Cause) {
	var s watch
	run, level := 0, h.Level.Mean
	for i, w := range innovations {
		if run++; i == 0 || x[i] != x[i-1] {
			run = 1
		}
		if math.IsNaN(w) {
			surprises[i] = w
			continue
		}
		surprises[i] = soundTail().surprise(s.take(t.tamed(w), z[i])) / (1 + h.Excess)
		causes[i] = s.cause()
		level = h.Level.next(level, x[i])
		if away := h.Level.surprise(level); away > surprises[i] && level > h.Level.Mean {
			surprises[i], causes[i] = away, High
		} else if away > surprises[i] {
			surprises[i], causes[i] = away, Low
		}
		if stuck := h.stuck(run); stuck > surprises[i] {
			surprises[i], causes[i] = stuck, Stuck
		}
	}
}
