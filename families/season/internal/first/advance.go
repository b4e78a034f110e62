package first

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Start is that of sdk.Filter. The state is filled at the first row, whose step
// says whether the trained tables apply.
func Start(p sdk.Params) ([]float64, error) {
	m, err := decode(p)
	if err != nil {
		return nil, err
	}
	return make([]float64, m.stateSize()), nil
}

// Advance is that of sdk.Filter.
func Advance(p sdk.Params, r *sdk.Run) error {
	m, err := decode(p)
	if err != nil || len(m.series) != len(r.X) || len(r.States[0]) != m.stateSize() ||
		len(r.Known.Exogenous) < len(m.exogenous) {
		return sdk.ErrParams
	}
	known := m.read(r)
	offsets := make([]int, len(m.series))
	at := m.sharedSize()
	for j := range m.series {
		offsets[j] = at
		at += m.series[j].stateSize()
	}
	const cellsForCore = 20000
	parallel.EachBlock(len(m.series), 1+cellsForCore/max(r.Rows(), 1), func(start, end int) {
		for j := start; j < end; j++ {
			m.advance(r, known, j, offsets[j])
		}
	})
	return nil
}

// begin fills the state of a series for a sequence that starts at a step, with the
// trained tables or without.
func (m *model) begin(s *series, st *state, step float64, trained bool) {
	s.begin(st, trained)
	st.header[level] += s.incline * (step - m.middle)
	if alone := len(s.firsts) == len(m.starts); trained && alone && s.loose && step == m.starts[0] {
		st.header[level], st.header[doubt], st.header[excess] = s.outset, s.wander, 0
	}
}

// replays reports whether a sequence that starts with x at a step is one of the training
// sequences. The trained tables would flatter those, so they learn them anew.
func (m *model) replays(s *series, step, x float64) bool {
	return slices.Contains(m.starts, step) && (math.IsNaN(x) || slices.Contains(s.firsts, x))
}

// advance runs variable j, whose state begins at offset, over the rows.
func (m *model) advance(r *sdk.Run, known *knownRows, j, offset int) {
	s := &m.series[j]
	s.derive()
	places := known.places(s)
	paths := make([]state, min(len(r.States), r.Rows()))
	for path := range paths {
		paths[path] = s.view(r.States[path][offset:])
	}
	var f prediction
	path := 0
	for i := range r.Rows() {
		st, at := &paths[path], &places[known.index[i]]
		// Without dates the phase is unknown, but a simulation is free to choose it.
		first, simulated := !st.begun(), r.Residual != nil
		if first {
			m.begin(s, st, known.steps[i], m.dated || simulated)
		}
		s.predict(st, at, &f)
		mean, scale := s.restore(&f, known.steps[i] > m.end)
		y := r.Observe(j, i, mean, scale)
		if first && m.dated && !simulated && m.replays(s, known.steps[i], y) {
			clear(r.State(i)[offset:][:s.stateSize()])
			m.begin(s, st, known.steps[i], false)
			s.predict(st, at, &f)
		}
		before := st.height()
		s.update(st, at, &f, s.link.apply(y))
		if s.driftRows > 0 && known.steps[i] > m.end {
			s.learnDrift(st.header, before)
		}
		if simulated {
			s.confine(st.header, known.steps[i] > m.end, m.rows)
		} else {
			st.witness()
		}
		if path++; path == len(paths) {
			path = 0
		}
	}
}

// restore returns a prediction's mean and scale in the data's units.
func (s *series) restore(f *prediction, afterTraining bool) (mean, scale float64) {
	mean, scale = s.link.restore(f.mean, f.scale*f.widening)
	if scale < s.grain {
		scale = s.grain
	}
	switch {
	case f.asleep == soundly:
		mean = -soundly * scale
	case f.asleep > 0:
		mean = -lightly * scale
	case afterTraining:
		mean -= s.lean * scale
	}
	return mean, scale
}
