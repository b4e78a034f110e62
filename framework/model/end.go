package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// End is where the model's data left off, so that new rows can go on from it.
type End struct {
	// Time labels the last row, and Next the rows that follow it: one, or more where
	// some may be holidays.
	Time string   `json:"time,omitempty"`
	Next []string `json:"next,omitempty"`
	// Rows counts those of the last sequence. Recording names it, if it was one of several.
	Rows      int    `json:"rows"`
	Recording string `json:"recording,omitempty"`
	lastPrices
	State State `json:"state"`
	// Recent is set if the model has a Combination.
	Recent *Recent `json:"recent,omitempty"`
}

// lastPrices are the levels that the next changes start from. Levels is nil if the
// model is not of changes, and either of the others if it is all zero.
type lastPrices struct {
	Levels []float64 `json:"levels,omitempty"`
	// Ages count the rows since each level was seen, and Repeats those since it moved.
	Ages    []int `json:"ages,omitempty"`
	Repeats []int `json:"repeats,omitempty"`
}

// mostRepeats are more than it takes to tell that a price was filled forward.
const mostRepeats = 20

func lastPricesOf(set *dataset.Set) lastPrices {
	p := lastPrices{Levels: set.LastLevels(), Ages: set.Ages()}
	if p.Levels == nil {
		return p
	}
	p.Repeats = make([]int, len(p.Levels))
	changes, _ := set.Options.Changes(set.Names)
	for j, column := range set.Columns {
		for k := &p.Repeats[j]; changes[j] == dataset.LogReturns && *k < min(len(column), mostRepeats); *k++ {
			if column[len(column)-1-*k] != 0 {
				break
			}
		}
	}
	if slices.Max(p.Ages) == 0 {
		p.Ages = nil
	}
	if slices.Max(p.Repeats) == 0 {
		p.Repeats = nil
	}
	return p
}

// lead returns rows of levels that would have left these last prices.
func (p lastPrices) lead() [][]float64 {
	zeros := make([]int, len(p.Levels))
	ages, repeats := slices.Concat(p.Ages, zeros), slices.Concat(p.Repeats, zeros)
	rows := 1 + max(slices.Max(ages), slices.Max(repeats))
	columns := num.Unknown(len(p.Levels), rows)
	for j, level := range p.Levels {
		last := rows - 1 - ages[j]
		num.Fill(columns[j][max(last-repeats[j], 0):last+1], level)
	}
	return columns
}

// before returns the rows of x after those of the lead. A stale price that is only
// repeated stays a gap.
func (p lastPrices) before(x [][]float64, changes []dataset.Change) [][]float64 {
	columns := p.lead()
	for j, column := range x {
		first := len(columns[j])
		columns[j] = slices.Concat(columns[j], column)
		if p.Ages == nil || p.Ages[j] == 0 || changes[j] != dataset.LogReturns {
			continue
		}
		for i := first; i < len(columns[j]) && columns[j][i] == p.Levels[j]; i++ {
			columns[j][i] = math.NaN()
		}
	}
	return columns
}

func (p lastPrices) valid(d int) bool {
	const oldest = 1 << 22
	counts := func(x []int) bool {
		return x == nil || len(x) == d && len(p.Levels) == d && slices.Min(x) >= 0 && slices.Max(x) < oldest
	}
	return (p.Levels == nil || len(p.Levels) == d) && counts(p.Ages) && counts(p.Repeats)
}

// noteEnd records the clock of the training rows, and the state after them.
func (m *Model) noteEnd(ctx context.Context, set *dataset.Set) error {
	if known := m.KnownRows(set); known > 0 && known < set.Rows() {
		set = set.Take(dataset.Span{End: set.Rows() - known})
	}
	if m.Calendar = new(set.Calendar()); m.dated() {
		m.FirstTime = set.TimeLabel(0)
	}
	p := m.inLast(set).Start(1, num.Random(m.Config.Seed, 0))
	p, err := p.follow(ctx, m.recent(set, p), 1)
	if err == nil {
		m.EndAt(p, set)
	}
	return err
}

// KnownRows counts the last rows of a set that are a known future: those after the last
// modelled value, if they hold an exogenous one.
func (m *Model) KnownRows(set *dataset.Set) int {
	last, given := -1, -1
	for j, name := range set.Names {
		k := m.Index(name)
		if k < 0 {
			continue
		}
		row := set.Rows() - 1
		for row >= 0 && math.IsNaN(set.Columns[j][row]) {
			row--
		}
		switch v := &m.Variables[k]; {
		case v.Exogenous:
			given = max(given, row)
		case v.Scored():
			last = max(last, row)
		}
	}
	if given <= last {
		return 0
	}
	return set.Rows() - 1 - last
}

// Resume returns one path at the model's End.
func (m *Model) Resume(random *rand.Rand) *Paths {
	return (&Paths{State: m.End.State, model: m}).Fork(random)
}

// EndAt moves the model's End to the last row of a prepared set, where the paths stand.
func (m *Model) EndAt(p *Paths, set *dataset.Set) {
	set, _ = set.Select(m.Names())
	m.End = m.newEnd(p, set, lastPricesOf(set))
}

func (m *Model) newEnd(p *Paths, set *dataset.Set, prices lastPrices) *End {
	const longestClosure = 30
	q := set.Sequences[len(set.Sequences)-1]
	e := &End{Rows: min(q.End-q.Start, m.Rows), State: p.Spread(1).State}
	if set.Sequences[0].Name != q.Name {
		e.Recording = q.Name
	}
	if num.Finite(prices.Levels) {
		e.lastPrices = prices
	}
	if set.TimeName != "" {
		e.Time, e.Next = set.TimeLabel(set.Rows()-1), set.FutureLabels(1)
		if set.Calendar().Business() {
			e.Next = set.FutureLabels(longestClosure)
		}
	}
	return e
}

// Update returns the model with its End moved on to the end of a history. Its
// parameters stay as they were fitted.
func (m *Model) Update(ctx context.Context, h *History) (*Model, error) {
	p, err := h.start().follow(ctx, h.X, 1)
	if err != nil {
		return nil, err
	}
	next := *m
	next.End = m.newEnd(p, h.Set, h.prices)
	next.End.Recent = m.recentRows(h)
	if m.End == nil {
		return &next, nil
	}
	if m.dated() && h.Set.TimeName != "" && p.Step < m.End.State.Step {
		return nil, fmt.Errorf("the data end at %s, and the model has already seen the rows up to %s; give later rows",
			next.End.Time, m.End.Time)
	}
	if next.End.Rows = m.End.Rows; m.End.Recording != "" {
		next.End.Recording = h.Set.Sequences[len(h.Set.Sequences)-1].Name
	}
	return &next, nil
}

func (m *Model) checkEnd() error {
	if m.End == nil {
		return nil
	}
	s := m.End.State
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
	free, held, minLag := len(m.free), len(m.heldValues()), m.Config.MinLag
	if s.Paths != 1 || len(s.Past) != free || !shaped(s.Past, free, min(len(s.Past[0]), m.Depth())) ||
		!shaped(s.Law, minLag, len(m.Process.traits.State)) || !m.End.valid(len(m.Variables)) ||
		!shaped(s.Filter, count(len(m.Filters) > 0, minLag), len(m.chain.Start())) ||
		!shaped(s.Held, count(held > 0, 1), held) {
		return errors.New("the model's last state is malformed")
	}
	return nil
}
