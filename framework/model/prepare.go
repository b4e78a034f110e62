package model

import (
	"errors"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/num"
)

// Prepare returns the model's variables, in its order and its units and on its clock,
// from data that are as read or already prepared.
func (m *Model) Prepare(set *dataset.Set) (*dataset.Set, error) {
	set, err := m.admit(set)
	if err != nil {
		return nil, err
	}
	return set.PreparedAs(m.Data)
}

// admit is Prepare without the steps.
func (m *Model) admit(set *dataset.Set) (*dataset.Set, error) {
	set, err := m.OnClock(set)
	if err != nil {
		return nil, err
	}
	return set.Select(m.Names())
}

// OnClock returns the set on the model's clock, with a row for each time that is absent
// by that clock. It refuses data on another.
func (m *Model) OnClock(set *dataset.Set) (*dataset.Set, error) {
	set, err := set.WithIndicators(dataset.Options{Levels: m.Data.Levels})
	if err != nil || m.Calendar == nil {
		return set, err
	}
	if set.TimeName == "" && m.FollowsCalendar() {
		return nil, errors.New("the model's seasons follow the calendar, and these data have no time; give them their dates")
	}
	return set.On(*m.Calendar)
}

func (m *Model) dated() bool { return m.Calendar != nil && m.Calendar.Dated && m.Calendar.Counts() }

// FollowsCalendar reports whether what the model expects of a row depends on its date.
func (m *Model) FollowsCalendar() bool {
	if !m.dated() || m.End == nil {
		return false
	}
	if slices.ContainsFunc(m.Variables, func(v margin.Variable) bool { return v.Shift != nil }) {
		return true
	}
	var first chain.Prediction
	for _, later := range []float64{0, 1, 1000003} {
		states, row := m.Resume(nil).nextFilterStates(), num.Unknown(len(m.Variables), 1)
		p, err := m.chain.Predict(states, row, []float64{m.End.State.Step + later})
		if later == 0 {
			first = p
		}
		if err == nil && !slices.EqualFunc(p.Mean, first.Mean, slices.Equal) {
			return true
		}
	}
	return false
}
