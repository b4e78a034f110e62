package model

import (
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// in returns the model for a sequence of a set whose rows lie at those steps. Its filters know whose rows they see,
// and the exogenous values that come next.
func (m *Model) in(set *dataset.Set, q dataset.Sequence, steps []float64) *Model {
	bound := *m
	bound.chain = m.chain.In(q.Name, num.Rows(set.Columns, q.Start, q.End), steps[q.Start:q.End])
	return &bound
}

// inLast is in for the set's last sequence.
func (m *Model) inLast(set *dataset.Set) *Model {
	if len(set.Sequences) == 0 || len(m.Filters) == 0 {
		return m
	}
	return m.in(set, set.Sequences[len(set.Sequences)-1], set.Steps())
}

// Foreseeing returns the history with the exogenous values of the rows after it, which lie at those steps, so that
// an event can have its effect on the row before.
func (h *History) Foreseeing(future [][]float64, steps []float64) *History {
	m := *h.From.model
	if len(m.chain.Context.Exogenous) == 0 {
		return h
	}
	context := &m.chain.Context
	context.Steps = slices.Concat(context.Steps, steps)
	context.Exogenous = slices.Clone(context.Exogenous)
	for e, j := range m.chain.Exogenous {
		context.Exogenous[e] = slices.Concat(context.Exogenous[e], future[j][:len(steps)])
	}
	told, from := *h, *h.From
	from.model, told.From = &m, &from
	return &told
}
