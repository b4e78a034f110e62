package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// warmUp is the number of rows, for each step of the horizon, after which a
// filter or DCC has forgotten how it started. Twenty times that are replayed.
const warmUp = 250

// End is where the training data left off, so that new rows can go on from it.
type End struct {
	// Time labels the last row, and Next the rows that may follow it.
	Time string   `json:"time,omitempty"`
	Next []string `json:"next,omitempty"`
	// Rows counts those of the last sequence.
	Rows int `json:"rows"`
	// Levels are the last prices, if the data were made returns.
	Levels []float64 `json:"levels,omitempty"`
	State  State     `json:"state"`
}

func (m *Model) stateful() bool { return len(m.Filters) > 0 || m.Process.traits.State != nil }

// recent returns the rows of the set's last sequence that the next row depends on.
// It sets the paths' clock to them.
func (m *Model) recent(set *dataset.Set, p *Paths) [][]float64 {
	q, rows := set.Sequences[len(set.Sequences)-1], max(m.Depth(), 1)
	if m.stateful() {
		rows += 20 * warmUp * m.Config.Horizon
	}
	last := func() [][]float64 { return num.Rows(set.Columns, max(q.Start, q.End-rows), q.End) }
	if slices.ContainsFunc(last(), num.HasNaN) {
		rows += 50 * m.Depth() // the rows before a gap say what it hides
	}
	x := last()
	p.Expect(set.Steps()[q.End-len(x[0]) : q.End])
	return x
}

func (m *Model) noteEnd(ctx context.Context, set *dataset.Set) error {
	p := m.Start(1, num.Random(m.Config.Seed, 0))
	p, err := p.Follow(ctx, m.recent(set, p))
	if err == nil {
		m.EndAt(p, set)
	}
	return err
}

// Resume returns one path at the model's End.
func (m *Model) Resume(random *rand.Rand) *Paths {
	return (&Paths{State: m.End.State, model: m}).Fork(random)
}

// EndAt moves the model's End to the set's last row, where the paths stand.
func (m *Model) EndAt(p *Paths, set *dataset.Set) {
	set, _ = set.Select(m.Names())
	q := set.Sequences[len(set.Sequences)-1]
	m.End = &End{Rows: min(q.End-q.Start, m.Rows), State: p.Spread(1).State}
	if levels := set.LastLevels(); finite(levels) {
		m.End.Levels = levels
	}
	if set.TimeName != "" {
		m.End.Time = set.TimeLabel(set.Rows() - 1)
		m.End.Next = set.FutureLabels(1)
		if set.Clock() == "business days" { // the next may be a holiday
			m.End.Next = set.FutureLabels(2)
		}
	}
}

func (m *Model) checkEnd() error {
	if m.End == nil {
		return nil
	}
	s, d := m.End.State, len(m.Variables)
	shaped := func(rows [][]float64, count, length int) bool {
		return len(rows) == count && !slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != length })
	}
	count := func(present bool, n int) int {
		if present {
			return n
		}
		return 0
	}
	if len(s.Filter) == 0 {
		m.End.State.Filter = nil
	}
	if len(s.Held) == 0 {
		m.End.State.Held = nil
	}
	free, held, horizon := len(m.free), len(m.heldValues()), m.Config.Horizon
	if s.Paths != 1 || len(s.Past) != free || !shaped(s.Past, free, min(len(s.Past[0]), m.Depth())) ||
		!shaped(s.Law, horizon, len(m.Process.traits.State)) || len(m.End.Levels) != 0 && len(m.End.Levels) != d ||
		!shaped(s.Filter, count(len(m.Filters) > 0, horizon), len(m.chain.start())) ||
		!shaped(s.Held, count(held > 0, 1), held) {
		return errors.New("the model's last state is malformed")
	}
	return nil
}

// History is the past that a forecast starts from.
type History struct {
	// From is the state before X, the rows in the model's order and units.
	From *Paths
	X    [][]float64
	// Levels are the last prices, or nil if the data were not made returns.
	Levels []float64
	// Set is the data, for their time, and Prepared all their rows that the model
	// could use, in its units.
	Set, Prepared *dataset.Set
}

// Prepare returns the model's variables, in its order and its units, from data
// that are as read or already prepared.
func (m *Model) Prepare(set *dataset.Set) (*dataset.Set, error) {
	set, err := set.Select(m.Names())
	if err != nil {
		return nil, err
	}
	return set.PreparedAs(m.Data)
}

// History takes data as read or prepared. If they are too short to stand alone but
// follow on from the training data, it continues from the saved prices and state.
// Otherwise too few rows are an error.
func (m *Model) History(given *dataset.Set, seed uint64) (*History, error) {
	raw, err := given.AsRead().Select(m.Names())
	if err != nil {
		return nil, err
	}
	if raw.Options.Prepare == nil {
		raw.Options.Prepare = m.Data.Prepare
	}
	if step := raw.Options.ReadsAhead(); step != "" {
		return nil,
			fmt.Errorf("%s reads each sequence to its end, so nothing that predicts forward can use it; fit without it", step)
	}
	h := &History{From: m.Start(1, num.Random(seed, 0)), Set: raw}
	need, have := m.Depth(), 0
	if m.stateful() {
		need += warmUp * m.Config.Horizon
		if m.End != nil {
			need = max(min(need, m.End.Rows), m.Depth())
		}
	}
	if set, err := m.Prepare(given); err == nil && set.Rows() > 0 {
		q := set.Sequences[len(set.Sequences)-1]
		have = q.End - q.Start
		if have >= need {
			h.X = m.recent(set, h.From)
			h.Levels = set.LastLevels()
			h.Set = set
			h.Prepared = set
			return h, nil
		}
	} else if raw.Rows() > 1 {
		return nil, err
	}
	fresh, ok := m.sinceEnd(raw)
	if !ok {
		advice := "give a longer history"
		if m.End != nil && m.End.Time != "" {
			advice += ", or the rows that follow " + m.End.Time
		}
		return nil, fmt.Errorf("the model needs %d unbroken rows of history, and the data end with %d; %s",
			need, have, advice)
	}
	h.From = m.Resume(h.From.random)
	h.X = num.Columns(len(m.Variables), 0)
	h.Levels = m.End.Levels
	h.Prepared = dataset.New(raw.Names, h.X)
	if fresh.Rows() == 0 || m.End.Levels != nil && fresh.Rows() == 1 {
		return h, nil
	}
	if fresh, err = m.Prepare(fresh); err != nil {
		return nil, err
	}
	h.X = fresh.Columns
	h.Levels = fresh.LastLevels()
	h.Prepared = fresh
	return h, nil
}

// sinceEnd returns the rows after the training data, led by the last prices if
// there are any. It is false unless raw reaches back to the end of training.
func (m *Model) sinceEnd(raw *dataset.Set) (*dataset.Set, bool) {
	_, plain := raw.Options.Changes(raw.Names)
	if m.End == nil || m.End.Time == "" || raw.TimeName == "" || !plain ||
		(len(raw.Options.Prepare) > 0) != (m.End.Levels != nil) {
		return nil, false
	}
	q := raw.Sequences[len(raw.Sequences)-1]
	columns := num.Rows(raw.Columns, q.Start, q.End)
	last := slices.IndexFunc(num.Indices(q.End-q.Start), func(i int) bool {
		return raw.TimeLabel(q.Start+i) == m.End.Time
	})
	switch {
	case last >= 0 && m.End.Levels == nil:
		columns = num.Rows(columns, last+1, q.End-q.Start)
	case last >= 0:
		columns = num.Rows(columns, last, q.End-q.Start)
	case !slices.Contains(m.End.Next, raw.TimeLabel(q.Start)):
		return nil, false
	default:
		for j, level := range m.End.Levels {
			columns[j] = slices.Concat([]float64{level}, columns[j])
		}
	}
	set := dataset.New(raw.Names, columns)
	set.Options = raw.Options
	return set, true
}

// Paths returns the paths at the end of the history: one, or many if it ends near
// a gap.
func (h *History) Paths(ctx context.Context) (*Paths, error) {
	return h.From.Spread(1).Follow(ctx, h.X)
}
