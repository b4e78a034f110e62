package combination

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Training is what a combination is fitted to.
type Training struct {
	Sequences []Rows
	// Variables are those to forecast, ascending. Supports holds what each can be.
	Variables  []int
	Supports   []sdk.Support
	Covariates []Covariate
	// Cycles are those of the calendar, shortest first.
	Cycles []sdk.Cycle
	Seed   uint64
}

// Rehearsal is the last rows of a sequence, on which the members are judged beside the model.
type Rehearsal struct {
	Sequence int
	// A forecast of so many Steps starts at each of the Origins, which are ascending rows of the sequence.
	Origins []int
	Steps   int
	// own holds the model's quantiles, as [origin][variable][step − 1].
	own [][][]quantiles
}

// Paths is the number that the model draws from each origin.
const Paths = 45

// Record takes the model's paths from the next origin, as [variable][step·paths + path]. It reorders them.
func (r *Rehearsal) Record(x [][]float64) {
	own := make([][]quantiles, len(x))
	for j, column := range x {
		for draws := range slices.Chunk(column, Paths) {
			own[j] = append(own[j], quantilesOf(draws))
		}
	}
	r.own = append(r.own, own)
}

// UsualRows is the median length of the sequences.
func (t *Training) UsualRows() int {
	lengths := make([]float64, len(t.Sequences))
	for k, q := range t.Sequences {
		lengths[k] = float64(len(q.Steps))
	}
	return int(num.Median(lengths))
}

// Rehearsals holds back up to a quarter of each sequence, of as many as it takes to judge the members.
func (t *Training) Rehearsals() (all []*Rehearsal) {
	const fewestRows, mostSteps, mostSeries, forecasts = 12, 32, 400, 32
	clock, d := newClock(t.Cycles, t.UsualRows()), len(t.Variables)
	chosen := min(len(t.Sequences), (mostSeries+d-1)/d)
	// Series that share their dates also share their luck, so they do not make up for origins in full.
	origins := int(math.Ceil(forecasts / math.Sqrt(float64(d)) / float64(chosen)))
	for k := range chosen {
		r := &Rehearsal{Sequence: k * len(t.Sequences) / chosen}
		rows := len(t.Sequences[r.Sequence].Steps)
		if rows < fewestRows {
			continue
		}
		r.Steps = min(clock.Reach, mostSteps, rows/5)
		spare := rows/4 - r.Steps
		stride := min(max(spare/max(origins-1, 1), (r.Steps+3)/4), r.Steps)
		for earlier := min(origins-1, spare/stride); earlier >= 0; earlier-- {
			r.Origins = append(r.Origins, rows-r.Steps-earlier*stride)
		}
		all = append(all, r)
	}
	return all
}

// Fit trains the network without the rehearsed rows, weighs the members on those, and then trains it on all.
// It returns nil if no member earns any weight.
func (t *Training) Fit(rehearsals []*Rehearsal) *Combination {
	// At an effort of 1, the network takes so many steps over so many examples before it is judged, and again after.
	const usualExamples, usualSteps, rate, negligible = 30000, 425, 0.014, 0.02
	c := &Combination{Variables: t.Variables, Covariates: t.Covariates, Clock: newClock(t.Cycles, t.UsualRows())}
	bySequence := t.holdBack(c, rehearsals)
	all := slices.Concat(bySequence...)
	values := 0
	for _, s := range all {
		values += len(s.y)
	}
	effort, random := effortFor(len(all), values), num.Random(t.Seed, 1)
	examples, early := c.examples(all, int(effort*usualExamples), random)
	if early > 0 {
		c.Network = new(newNetwork(c.inputCount(), random))
		c.Network.train(examples[:early], int(effort*usualSteps), rate, random)
	}
	candidates, records := c.candidates(), make([]record, len(c.Variables))
	for _, r := range rehearsals {
		for _, s := range bySequence[r.Sequence] {
			records[s.member].add(c.judge(candidates, s, t.Supports[s.member], r), 1)
		}
	}
	c.Weights = weigh(candidates, prior(candidates, values), records)
	if !slices.ContainsFunc(c.Weights, func(w Weights) bool { return w.own() < 1-negligible }) {
		return nil
	}
	if c.Network != nil {
		c.Network.train(examples, int(effort*usualSteps), rate, random)
	}
	return c
}

// holdBack returns the series of each sequence. Those that are not rehearsed may hold the same dates as those that
// are, so they keep the same share of their rows from the network.
func (t *Training) holdBack(c *Combination, rehearsals []*Rehearsal) [][]*series {
	var share mean
	for _, r := range rehearsals {
		share.add(float64(r.Origins[0]) / float64(len(t.Sequences[r.Sequence].Steps)))
	}
	bySequence := make([][]*series, len(t.Sequences))
	for k, rows := range t.Sequences {
		bySequence[k] = c.split(rows)
		for _, s := range bySequence[k] {
			s.heldBack = int(share.value() * float64(len(s.y)))
		}
	}
	for _, r := range rehearsals {
		for _, s := range bySequence[r.Sequence] {
			s.heldBack = s.places[r.Origins[0]]
		}
	}
	return bySequence
}

// effortFor says how long to train: longer on many series, and less on few values, which would be learned by heart.
func effortFor(series, values int) float64 {
	const usualSeries, usualValues, most = 16, 4000, 4
	return min(math.Sqrt(max(float64(series)/usualSeries, 1)), math.Sqrt(float64(values)/usualValues), most)
}
