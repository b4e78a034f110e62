package season

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// The responses to an exogenous series are its value, the two before, a quick and a slow trace of all earlier ones,
// and the next value. The state remembers all but the first and the last.
const responses, remembered, lead = 6, 4, 5

// place is what one series knows of a row before it comes.
type place struct {
	step float64
	// first, second and idle are slots.
	first, second, idle int32
	// size is that of the slot's errors, over the typical.
	size float64
	// effect is the sum of the terms', and fade the share of the drift that is left.
	effect, fade float64
}

// placeOf returns the place of a step, without the effects. No trend lasts for ever: the drift has faded to a half
// after twice the span of the training rows.
func (s *series) placeOf(step float64) place {
	at := place{step: step, size: 1, fade: 1}
	at.first = int32(slot(step, s.first.period, slots(s.first.period)))
	at.second = int32(slot(step, s.second.period, slots(s.second.period)))
	at.idle = at.second
	if len(s.idle) == slots(s.first.period) {
		at.idle = at.first
	}
	if s.phased && len(s.sizes) > 0 {
		at.size = s.sizes[at.first]
	}
	if step > s.end && !s.stranger {
		spans := (step - s.end) / (2 * (s.end - s.start + 1))
		at.fade = 1 / (1 + spans*spans)
	}
	return at
}

// columns returns the regressors of an effect.
func (s *series) columns(e effect, rows *terms.Rows) [][]float64 {
	columns := e.term.Columns(rows)
	if profile := s.first.profile; e.shaped && len(profile) > 0 {
		for i, step := range rows.Steps {
			columns[0][i] *= profile[slot(step, s.first.period, len(profile))]
		}
	}
	return columns
}

// places returns those of some rows.
func (s *series) places(rows *terms.Rows) []place {
	places := make([]place, len(rows.Steps))
	for i, step := range rows.Steps {
		places[i] = s.placeOf(step)
	}
	for _, e := range s.effects {
		for k, column := range s.columns(e, rows) {
			for i, x := range column {
				places[i].effect += e.weights[k] * x
			}
		}
	}
	return places
}

// read takes in the known columns of a run, and moves the shared part of its states. Paths at the same step share
// one of the rows that it returns, unless their exogenous series may differ; index gives that of each row of the run.
func (m *model) read(r *sdk.Run) (rows *terms.Rows, index []int32) {
	var steps []float64
	index = make([]int32, r.Rows())
	inputs := num.Columns(responses*len(m.exogenous), r.Rows())
	for i := range index {
		shared := r.State(i)
		step := shared[0]
		shared[0]++
		if r.Known.Steps != nil {
			step = r.Known.Steps[i]
		}
		if i == 0 || step != steps[len(steps)-1] || len(m.exogenous) > 0 {
			steps = append(steps, step)
		}
		index[i] = int32(len(steps) - 1)
		for e := range m.exogenous {
			m.respond(inputs[responses*e:], shared[1+remembered*e:], r.Known, e, i)
		}
	}
	return m.rowsAt(steps, inputs), index
}

func (m *model) rowsAt(steps []float64, inputs [][]float64) *terms.Rows {
	return terms.NewRows(steps, m.dates, m.holidays, inputs)
}

// respond sets the responses to exogenous series e in row i, and updates its memory. A gap counts as the mean.
func (m *model) respond(inputs [][]float64, memory []float64, known sdk.Known, e, i int) {
	const quick, slow = 0.25, 0.06
	centred := func(x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return x - m.exogenous[e]
	}
	x := centred(known.Exogenous[e][i])
	inputs[0][i] = x
	for k, earlier := range memory[:remembered] {
		inputs[1+k][i] = earlier
	}
	if e < len(known.Next) {
		inputs[lead][i] = centred(known.Next[e][i])
	}
	memory[0], memory[1] = x, memory[0]
	memory[2] += quick * (x - memory[2])
	memory[3] += slow * (x - memory[3])
}
