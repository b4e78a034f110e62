package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// warmUp is the number of rows, for each step of the smallest lag, after which a
// filter or DCC has forgotten how it started. Twenty times that are replayed.
const warmUp = 250

// History is the past that a forecast starts from.
type History struct {
	// From is the state before X, the rows in the model's order and units.
	From *Paths
	X    [][]float64
	// Levels are the last prices seen, and Ages count the rows since each. Both are
	// nil if the data were not made changes.
	Levels []float64
	Ages   []int
	// Set is the data, for their time, and Prepared all their rows that the model
	// could use, in its units.
	Set, Prepared *dataset.Set

	prices lastPrices
	seed   uint64
}

// start returns a copy of From with random numbers of its own, so that every use of the
// history gives the same answer.
func (h *History) start() *Paths { return h.From.Fork(num.Random(h.seed, 0)) }

func (h *History) endOn(prices lastPrices) *History {
	h.prices, h.Levels, h.Ages = prices, prices.Levels, prices.Ages
	if h.Levels != nil && h.Ages == nil {
		h.Ages = make([]int, len(h.Levels))
	}
	return h
}

func (m *Model) stateful() bool { return len(m.Filters) > 0 || m.Process.traits.State != nil }

// recent returns the rows of the set's last sequence that the next row depends on.
// It sets the paths' clock to them.
func (m *Model) recent(set *dataset.Set, p *Paths) [][]float64 {
	q, rows := set.Sequences[len(set.Sequences)-1], max(m.Depth(), 1)
	if m.stateful() {
		rows += 20 * warmUp * m.Config.MinLag
	}
	unseen := slices.Max(append(set.Ages(), 0))
	for _, x := range num.Rows(set.Columns, q.Start, q.End) {
		if open := openRows(x); open < len(x) {
			unseen = max(unseen, open)
		}
	}
	rows += unseen
	last := func() [][]float64 { return num.Rows(set.Columns, max(q.Start, q.End-rows), q.End) }
	if slices.ContainsFunc(last(), num.HasNaN) {
		rows += 50 * m.Depth() // the rows before a gap say what it hides
	}
	x := last()
	p.Expect(set.Steps()[q.End-len(x[0]) : q.End])
	return x
}

// History takes data as read or prepared. If they are too short to stand alone but
// follow on from the model's End, it continues from the saved prices and state.
// Otherwise too few rows are an error.
func (m *Model) History(given *dataset.Set, seed uint64) (*History, error) {
	raw, err := m.admit(given.AsRead())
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
	h := &History{From: m.Start(1, num.Random(seed, 0)), Set: raw, seed: seed}
	need, have := m.needs(), 0
	set, err := m.Prepare(given)
	if err != nil && raw.Rows() > 1 {
		return nil, err
	}
	if err == nil && set.Rows() > 0 {
		q := set.Sequences[len(set.Sequences)-1]
		have = q.End - q.Start
	}
	// A price that the data never show may be among the model's.
	first, follows := m.firstNew(raw)
	if have >= max(need, 1) && (num.Finite(set.LastLevels()) || !follows) {
		return m.alone(h, set), nil
	}
	if follows {
		return m.resume(h, first)
	}
	// One of a panel may be new, and too short for the lags that the others showed.
	if m.End != nil && m.End.Recording != "" && have >= max(min(m.Depth(), depth(m.Config.Lags)), 1) {
		return m.alone(h, set), nil
	}
	if err := m.checkHolidays(raw); err != nil {
		return nil, err
	}
	advice := "give a longer history"
	if m.End != nil && m.End.Time != "" {
		advice += ", or the rows that follow " + m.End.Time
	}
	return nil, fmt.Errorf("the model needs %d unbroken rows of history, and the data end with %d; %s", need, have, advice)
}

// alone makes h start afresh, with the rows of a prepared set.
func (m *Model) alone(h *History, set *dataset.Set) *History {
	h.From.model = m.inLast(set)
	h.X, h.Set, h.Prepared = m.recent(set, h.From), set, set
	return h.endOn(lastPricesOf(set))
}

// needs returns the number of rows that make a history by themselves.
func (m *Model) needs() int {
	if !m.stateful() || len(m.Filters) == 0 && m.Process.traits.Brief {
		return m.Depth()
	}
	need := m.Depth() + warmUp*m.Config.MinLag
	if m.End != nil {
		need = max(min(need, m.End.Rows), m.Depth())
	}
	return need
}

// firstNew returns the first row after the model's End. It is false unless the last
// sequence of raw reaches back to there.
func (m *Model) firstNew(raw *dataset.Set) (row int, follows bool) {
	_, plain := raw.Options.Changes(raw.Names)
	if m.End == nil || m.End.Time == "" || raw.TimeName == "" || !plain || raw.Rows() == 0 ||
		(len(raw.Options.Prepare) > 0) != (m.End.Levels != nil) {
		return 0, false
	}
	q := raw.Sequences[len(raw.Sequences)-1]
	if m.End.Recording != "" && m.End.Recording != q.Name {
		return 0, false
	}
	if absent, near := m.absent(raw); near {
		return q.Start, absent == nil
	}
	last := raw.Take(dataset.Span{Start: q.Start, End: q.End})
	at, err := last.Locate(m.End.Time)
	return q.Start + at + 1, err == nil && last.TimeLabel(at) == m.End.Time
}

// absent returns the times between the model's End and the last sequence of raw that
// were not declared holidays. It is false unless that starts at one of End.Next.
func (m *Model) absent(raw *dataset.Set) (times []string, near bool) {
	k := slices.Index(m.End.Next, raw.TimeLabel(raw.Sequences[len(raw.Sequences)-1].Start))
	for _, label := range m.End.Next[:max(k, 0)] {
		day := dataset.DayOf(label)
		if !slices.Contains(raw.Options.Holidays, day) && !slices.Contains(times, day) {
			times = append(times, day)
		}
	}
	return times, k >= 0
}

func (m *Model) checkHolidays(raw *dataset.Set) error {
	if m.End == nil || raw.TimeName == "" || raw.Rows() == 0 {
		return nil
	}
	if absent, _ := m.absent(raw); absent != nil {
		return fmt.Errorf("the model has seen the rows up to %s, and the data lack those of %s; add them or, "+
			"if the market was closed, use --holidays %s", m.End.Time, strings.Join(absent, ", "), strings.Join(absent, ","))
	}
	return nil
}

// resume makes h go on from the model's End, with the rows of h.Set from first on.
func (m *Model) resume(h *History, first int) (*History, error) {
	raw := h.Set
	h.From = m.inLast(raw).Resume(h.From.random).Expect(raw.Steps()[first:])
	x := num.Rows(raw.Columns, first, raw.Rows())
	rows := len(x[0])
	h.X, h.Prepared = x, dataset.New(raw.Names, x)
	if m.End.Levels == nil || rows == 0 {
		return h.endOn(m.End.lastPrices), nil
	}
	changes, _ := raw.Options.Changes(raw.Names)
	led := dataset.New(raw.Names, m.End.before(x, changes))
	led.Options = raw.Options
	led, err := led.PreparedAs(m.Data)
	if err != nil {
		return nil, err
	}
	h.Prepared = led.Take(dataset.Span{Start: led.Rows() - rows, End: led.Rows()})
	h.X = h.Prepared.Columns
	return h.endOn(lastPricesOf(led)), nil
}
