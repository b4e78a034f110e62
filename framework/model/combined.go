package model

import (
	"errors"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/combination"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// Marginals returns the laws that the model's Combination gives the rows after the history, as
// [variable][step − 1], or nil. The rows lie at these steps of the clock, and only their exogenous values are read.
func (h *History) Marginals(future [][]float64, steps []float64) [][]*combination.Marginal {
	m := h.From.model
	if m.Combination == nil {
		return nil
	}
	rows := m.lastRows(h)
	if len(rows.Steps) == 0 {
		return nil
	}
	rows = m.ordinary(rows, h.Set.Sequences[len(h.Set.Sequences)-1].Name)
	steps = steps[:min(len(steps), m.Combination.Steps())]
	rows.Steps = slices.Concat(rows.Steps, steps)
	unknown := num.Unknown(1, len(steps))[0]
	for j, v := range m.Variables {
		if v.Exogenous {
			rows.Columns[j] = slices.Concat(rows.Columns[j], future[j][:len(steps)])
		} else {
			rows.Columns[j] = slices.Concat(rows.Columns[j], unknown)
		}
	}
	return m.Combination.Forecast(rows, len(steps))
}

// ordinary returns rows of a recording with gaps for the model's Episodes, which the members would take for the rule.
func (m *Model) ordinary(rows combination.Rows, recording string) combination.Rows {
	rows.Columns = slices.Clone(rows.Columns)
	copied := make([]bool, len(rows.Columns))
	for _, e := range m.Episodes {
		if e.Recording != "" && e.Recording != recording {
			continue
		}
		j := m.Index(e.Variable)
		i, _ := slices.BinarySearch(rows.Steps, e.FromStep)
		for ; j >= 0 && i < len(rows.Steps) && rows.Steps[i] <= e.ToStep; i++ {
			if !copied[j] {
				rows.Columns[j], copied[j] = slices.Clone(rows.Columns[j]), true
			}
			rows.Columns[j][i] = math.NaN()
		}
	}
	return rows
}

// Settle lets move change the values of some rows. It then makes them hold only what their columns can, and works out
// again the columns that follow from others.
func (m *Model) Settle(x [][]float64, move func()) {
	var before [][]float64
	if m.rules != nil {
		before = num.Clone(x)
	}
	move()
	for _, j := range m.free {
		if v := &m.Variables[j]; !v.Exogenous && v.Rule == nil {
			v.Confine(x[j])
		}
	}
	m.rules.Carry(before, x)
	m.leaveRoom(x)
	for j, v := range m.Variables {
		if v.Derived == nil || v.Derived.Held() {
			continue
		}
		for i := range x[j] {
			x[j][i] = v.Support.Nearest(v.Derived.Value(x, i))
		}
	}
}

// Recent is the last rows before a model's End, which its Combination reads.
type Recent struct {
	// Columns is indexed [variable][row], with nil for a gap. Steps are the rows' places on the clock.
	Columns [][]*float64 `json:"columns"`
	Steps   []float64    `json:"steps"`
}

// newRecent returns nil for a model that no later rows can follow on from.
func (m *Model) newRecent(rows combination.Rows) *Recent {
	if m.End == nil || m.End.Time == "" {
		return nil
	}
	first := max(len(rows.Steps)-m.Combination.Memory(), 0)
	r := &Recent{Steps: slices.Clone(rows.Steps[first:])}
	for _, column := range num.Clone(num.Rows(rows.Columns, first, len(rows.Steps))) {
		cells := make([]*float64, len(column))
		for i := range column {
			if !math.IsNaN(column[i]) {
				cells[i] = &column[i]
			}
		}
		r.Columns = append(r.Columns, cells)
	}
	return r
}

// before returns the first so many of the recent rows, and then the later ones.
func (r *Recent) before(count int, later combination.Rows) combination.Rows {
	rows := combination.Rows{Steps: slices.Concat(r.Steps[:count], later.Steps)}
	for j, column := range num.Unknown(len(r.Columns), count) {
		for i, cell := range r.Columns[j][:count] {
			if cell != nil {
				column[i] = *cell
			}
		}
		rows.Columns = append(rows.Columns, slices.Concat(column, later.Columns[j]))
	}
	return rows
}

// recentRows returns the Recent of an End that has moved to that of a history.
func (m *Model) recentRows(h *History) *Recent {
	if m.Combination == nil {
		return nil
	}
	return m.newRecent(m.lastRows(h))
}

// lastRows returns those of the history that the Combination reads. The model's own Recent
// makes up for a short history that follows on from it.
func (m *Model) lastRows(h *History) combination.Rows {
	q, end := h.Prepared.Sequences[len(h.Prepared.Sequences)-1], h.Set.Rows()
	count := min(q.End-q.Start, m.Combination.Memory())
	rows := combination.Rows{
		Columns: num.Rows(h.Prepared.Columns, q.End-count, q.End),
		Steps:   h.Set.Take(dataset.Span{Start: end - count, End: end}).Steps(),
	}
	if m.End == nil || m.End.Recent == nil || count == m.Combination.Memory() {
		return rows
	}
	first, follows := m.firstNew(h.Set)
	if !follows {
		return rows
	}
	repeated := max(count-(end-first), 0)
	return m.End.Recent.before(max(len(m.End.Recent.Steps)-repeated, 0), rows)
}

func (m *Model) checkCombination() error {
	if m.Combination == nil {
		return nil
	}
	valid := m.Combination.Valid(len(m.Variables)) &&
		!slices.ContainsFunc(m.Combination.Variables, func(j int) bool { return !m.Variables[j].Scored() })
	if m.End != nil && m.End.Recent != nil {
		r := m.End.Recent
		ragged := func(column []*float64) bool { return len(column) != len(r.Steps) }
		valid = valid && len(r.Columns) == len(m.Variables) && !slices.ContainsFunc(r.Columns, ragged)
	}
	if !valid {
		return errors.New("the model's combination is malformed")
	}
	return nil
}
