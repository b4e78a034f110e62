package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// The scalars of a series' state.
const (
	// seen counts the rows that had a value, and missed those since the last.
	seen = iota
	missed
	// The trend is a level, a damped slope and a lasting drift.
	level
	slope
	drift
	// These are the covariances of those three, in units of the error's variance.
	levelDoubt
	levelSlope
	levelDrift
	slopeDoubt
	slopeDrift
	driftDoubt
	// home is where a level that is not loose returns to.
	home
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
	// strikes counts, with their sign, the errors in a row that were far out. forgets says that the next value
	// sets the level anew.
	strikes
	forgets
	// passed counts the breaks that have begun. aside is how far a temporary change lies from the level, by so
	// many rows.
	passed
	aside
	asideRows
	// anchored says that a sequence which begins where the training rows did has their first level.
	anchored
	// renewed says that the first season has its later profile, and beyond that the training rows have ended.
	renewed
	beyond
	scalars
)

type header [scalars]float64

// state is a view of one series' part of a path's state.
type state struct {
	*header
	first, second, echo, spread, idle []float64
	// firstDoubt and secondDoubt hold the variances of the slots, unless the tables are known to be in phase.
	firstDoubt, secondDoubt []float64
}

// derived holds what follows from a series' parameters.
type derived struct {
	// phased says that the profiles hold for the sequence, and stranger that it is not the one that was fitted.
	phased, stranger bool
	// lag1 and lag2 are the autoregression's coefficients.
	lag1, lag2 float64
	// toLevel, toSlope, toFirst and toSecond are the shares of a deviation that those take.
	toLevel, toSlope, toFirst, toSecond float64
	// homing is the share of the way home that the level goes in a row.
	homing float64
	// The weights are 0 for a part that is absent.
	echoWeight, echoGain, ringWeight, ringGain, cos, sin float64
	// smoothness is the correlation of neighbouring slots in a first season that must be learned from nothing.
	smoothness float64
	// lost caches the variance that the first rows of a gap add.
	lost []float64
}

func (s *series) derive(dated bool) {
	r := &s.rates
	d := derived{phased: dated && !s.stranger, stranger: s.stranger}
	d.lag1, d.lag2 = r[firstLag]*(1-r[secondLag]), r[secondLag]
	if p := s.first.period; p > 0 {
		share := min(float64(slots(p))/p, 1)
		d.toFirst = share * r[firstGain]
		d.echoWeight, d.echoGain = r[echoWeight], share*r[echoGain]
		if p > 4 {
			d.ringWeight, d.ringGain = r[ringWeight], r[ringGain]/(p+4)
			d.sin, d.cos = math.Sincos(2 * math.Pi / p)
		}
	}
	if p := s.second.period; p > 0 {
		d.toSecond = (1 - d.toFirst) * min(float64(slots(p))/p, 1) * r[secondGain]
	}
	if profile := s.first.profile; !dated && len(profile) > 0 {
		d.smoothness = num.Dot(profile[1:], profile) / max(num.Dot(profile, profile), math.SmallestNonzeroFloat64)
	}
	lasting := (1 - d.toFirst - d.toSecond) * r[levelGain]
	d.toSlope = lasting * r[slopeGain]
	d.toLevel = lasting + d.toSlope
	if !s.loose {
		d.homing = min(2/s.rows, 0.5)
	}
	s.derived = d
}

func (s *series) stateSize(phased bool) int {
	first, second := slots(s.first.period), slots(s.second.period)
	size := scalars + 3*first + second + len(s.idle)
	if !phased {
		size += first + second
	}
	return size
}

func (s *series) view(memory []float64) state {
	take := func(n int) []float64 {
		part := memory[:n:n]
		memory = memory[n:]
		return part
	}
	first, second := slots(s.first.period), slots(s.second.period)
	st := state{
		header: (*header)(take(scalars)), first: take(first), echo: take(first), spread: take(first),
		second: take(second), idle: take(len(s.idle)),
	}
	if !s.phased {
		st.firstDoubt, st.secondDoubt = take(first), take(second)
	}
	return st
}

func (st *state) begun() bool { return st.header[usual] > 0 }

// begin fills a state of zeros. A recording without dates must learn the phase of its seasons, but a simulation is
// free to choose it.
func (s *series) begin(st *state, simulated bool) {
	h := st.header
	h[usual], h[surge] = s.typical, 1
	h[drift], h[home] = s.drift, s.outset
	h[levelDoubt] = 1 / s.rows
	h[slopeDoubt] = s.toSlope * s.toSlope / (1 - s.rates[damping]*s.rates[damping])
	if s.phased || simulated {
		h[anchored] = 1
	}
	num.Fill(st.spread, 1)
	if s.phased || s.stranger || simulated {
		copy(st.first, s.first.profile)
		copy(st.first, s.earlier)
		copy(st.second, s.second.profile)
		copy(st.idle, s.idle)
	}
	if !simulated {
		num.Fill(st.firstDoubt, s.first.strength)
		num.Fill(st.secondDoubt, s.second.strength)
	}
}

// arrive brings the state to a step, and returns the break that holds there.
func (s *series) arrive(st *state, step float64) event {
	h := st.header
	if h[seen] == 0 {
		h[level] = s.outset + (s.outcome-s.outset)*min(max((step-s.start)/max(s.end-s.start, 1), 0), 1)
		h[level] += s.drift * max(step-s.end, 0)
		if h[anchored] > 0 && step <= s.start {
			h[forgets] = 0
		} else if s.loose {
			h[forgets] = 1
		}
	}
	if (step > s.end || s.stranger) && h[beyond] == 0 {
		// A level lags so many rows behind, which a wrong drift has added up over.
		lag := min((1-s.rates[levelGain])/s.rates[levelGain], h[seen]/2)
		h[beyond] = 1
		h[driftDoubt], h[levelDrift] = s.driftDoubt, lag*s.driftDoubt
		h[levelDoubt] += lag * lag * s.driftDoubt
	}
	if len(s.earlier) > 0 && step >= s.changed && h[renewed] == 0 {
		h[renewed], h[forgets] = 1, 1
		copy(st.first, s.first.profile)
	}
	if len(s.breaks) == 0 {
		return ordinary
	}
	next := min(max(int(h[passed]), 0), len(s.breaks))
	for ; next < len(s.breaks) && s.breaks[next].from <= step; next++ {
		h[aside], h[asideRows] = 0, 0
		if s.phased {
			h[aside] = s.breaks[next].size
		}
		if s.breaks[next].kind == shift {
			h[forgets] = 1
		}
	}
	h[passed] = float64(next)
	if next > 0 && step <= s.breaks[next-1].to {
		return s.breaks[next-1].kind
	}
	return ordinary
}
