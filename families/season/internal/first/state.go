package first

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// The scalars of a series' state.
const (
	// seen counts the rows that had a value, and firstCycles and secondCycles what
	// the tables have learned from.
	seen = iota
	firstCycles
	secondCycles
	level
	slope
	// extra is what the rows after the training rows have added to the drift, and later
	// counts them.
	extra
	later
	// tabled is what the tables have added to their means.
	tabled
	// lowest and highest bound the heights seen, and ahead counts the rows simulated since.
	lowest
	highest
	ahead
	// doubt is the variance of the level, and excess what gaps add to that of the
	// next error, both in units of the usual error's.
	doubt
	excess
	// missed is how far the response to a gap's first error has come, from 0 to 1.
	missed
	// ring and ringAcross turn once in a cycle of the first season.
	ring
	ringAcross
	swing
	// last and beforeLast are what the autoregression reads.
	last
	beforeLast
	// usual is the sequence's typical error, and surge its recent errors over their scales.
	usual
	surge
	// strikes counts, with their sign, the errors in a row that were far out.
	strikes
	scalars
)

// state is a view of one series' part of a path's state.
type state struct {
	*header
	first, second, echo, spread, idle []float64
}

type header [scalars]float64

// derived holds what follows from a series' parameters.
type derived struct {
	// lag1 and lag2 are the autoregression's coefficients.
	lag1, lag2 float64
	// wander is the variance that a row adds to the level.
	wander float64
	// The response to an error goes from firstResponse to lastResponse, and memory is
	// what a row leaves of the way. That is near enough for widening after a gap.
	firstResponse, lastResponse, memory float64
	// The weights are 0 for a part that is absent.
	echoWeight, ringWeight, ringGain, cos, sin float64
	// firstPace and secondPace are in cycles a row, and firstShare and secondShare
	// in slots a step.
	firstPace, secondPace, firstShare, secondShare float64
}

func (s *series) derive() {
	r := &s.rates
	d := derived{
		lag1: r[firstLag] * (1 - r[secondLag]), lag2: r[secondLag],
		wander: r[levelGain] * r[levelGain] / (1 - r[levelGain]),
	}
	d.firstResponse = r[levelGain] + d.lag1 + r[swingWeight]*r[swingGain]
	d.memory = max(min(d.lag1+d.lag2, 0.99), 0)
	d.lastResponse = min(r[levelGain]/(1-min(d.lag1+d.lag2, 0.99))/(1-r[swingWeight]), 3)
	if p := s.first.period; p > 0 {
		d.echoWeight = r[echoWeight]
		d.firstPace, d.firstShare = 1/(p*s.awake), min(float64(slots(p))/p, 1)
		if p > 4 {
			d.ringWeight, d.ringGain = r[ringWeight], r[ringGain]/(p+4)
			d.sin, d.cos = math.Sincos(2 * math.Pi / p)
		}
	}
	if p := s.second.period; p > 0 {
		d.secondPace, d.secondShare = 1/(p*s.awake), min(float64(slots(p))/p, 1)
	}
	s.derived = d
}

func (s *series) stateSize() int {
	return scalars + 3*len(s.first.trained) + len(s.second.trained) + len(s.idle)
}

func (s *series) view(memory []float64) state {
	take := func(n int) []float64 {
		part := memory[:n:n]
		memory = memory[n:]
		return part
	}
	n := len(s.first.trained)
	return state{
		header: (*header)(take(scalars)), first: take(n), echo: take(n), spread: take(n),
		second: take(len(s.second.trained)), idle: take(len(s.idle)),
	}
}

func (st *state) begun() bool { return st.header[usual] > 0 }

// begin fills a state of zeros, with the trained tables or without.
func (s *series) begin(st *state, trained bool) {
	const settled = 0.1
	h := st.header
	h[level], h[doubt] = s.centre, settled+s.wander
	if s.loose {
		h[doubt] += unknown
	}
	h[lowest], h[highest] = s.walls.low, s.walls.high
	h[usual], h[surge] = s.typical, 1
	h[excess] = max(s.reach*s.reach/(s.typical*s.typical)-1, 0)
	copy(st.idle, s.idle)
	num.Fill(st.spread, 1)
	if trained {
		h[firstCycles], h[secondCycles] = s.first.cycles, s.second.cycles
		copy(st.first, s.first.trained)
		copy(st.second, s.second.trained)
	}
}
