package model

import (
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Paths returns the paths at the end of the history: one, or many if it ends near a gap.
//
// Where a filter follows a variable whose last rows are missing, each path takes its
// own draw of them, given what the other variables did meanwhile.
func (h *History) Paths(ctx context.Context) (*Paths, error) {
	const longest, effort, most = 200, 4e6, 1000
	m, rows := h.From.model, len(h.X[0])
	open := 0
	for j, v := range m.Variables {
		if v.Filtered {
			open = max(open, min(openGap(h.X[j]), longest))
		}
	}
	if open == 0 {
		return h.start().Follow(ctx, h.X)
	}
	s, err := h.smoother(ctx, open, 0)
	if err != nil {
		return nil, err
	}
	if !s.remembers() {
		return h.start().Follow(ctx, h.X)
	}
	n := max(min(int(effort)/(open*len(h.X)+len(m.chain.Start())), most), 2*fewestParticles)
	x, err := s.completions(ctx, open, n)
	if err != nil {
		return nil, err
	}
	p, err := h.start().follow(ctx, num.Rows(h.X, 0, rows-open), n)
	if err != nil {
		return nil, err
	}
	p = p.Spread(n)
	return p, p.advance(x, nil, Cells{})
}

// openGap returns the number of rows after the last value.
func openGap(x []float64) (rows int) {
	for rows < len(x) && math.IsNaN(x[len(x)-1-rows]) {
		rows++
	}
	return rows
}

// smoother returns one for the history's last rows, which are open, and for enough
// rows before them. Rows without values stand for those that it lacks of least.
func (h *History) smoother(ctx context.Context, open, least int) (*smoother, error) {
	const spare = 100
	m, rows := h.From.model, len(h.X[0])
	first := max(rows-2*open-2*m.Depth()-spare, 0)
	from, err := h.start().follow(ctx, num.Rows(h.X, 0, first), 1)
	if err != nil {
		return nil, err
	}
	x := m.deduce(num.Rows(h.X, first, rows))
	if lacking := least - rows; lacking > 0 {
		from.Expect(nil).Step -= float64(lacking)
		for j, blank := range num.Unknown(len(x), lacking) {
			x[j] = slices.Concat(blank, x[j])
		}
	}
	return newSmoother(from, x, make([]bool, len(x)), 0)
}

// completions returns the last rows on n interleaved paths, with their gaps drawn.
func (s *smoother) completions(ctx context.Context, rows, n int) ([][]float64, error) {
	if err := s.solve(ctx, func(int) {}); err != nil {
		return nil, err
	}
	draws, err := s.draws(ctx, n, s.from.random, func(int) {})
	first := len(s.steps) - rows
	x := num.PickRows(num.Rows(s.x, first, len(s.steps)), interleave(make([]int, n), 1, rows))
	for k, values := range draws {
		if c := s.field.Cells[k]; c.Row >= first {
			copy(x[s.model.free[c.Variable]][(c.Row-first)*n:], values)
		}
	}
	s.from.Spread(n).derive(x)
	return x, err
}

// Unseen returns draws of how far each stale price has moved since it was last seen,
// in the model's units, as [variable][draw]. A variable that is not stale has none.
func (h *History) Unseen(ctx context.Context) ([][]float64, error) {
	const fewest, most, effort = 50, 1000, 2e7
	oldest, unseen := slices.Max(slices.Concat(h.Ages, []int{0})), make([][]float64, len(h.X))
	if oldest == 0 {
		return unseen, nil
	}
	s, err := h.smoother(ctx, oldest, oldest)
	if err != nil {
		return nil, err
	}
	n := max(min(int(effort)/(oldest*len(h.X)), most), fewest)
	x, err := s.completions(ctx, oldest, n)
	if err != nil {
		return nil, err
	}
	for j, age := range h.Ages {
		if age > 0 {
			unseen[j] = make([]float64, n)
		}
		for i, change := range x[j][(oldest-age)*n:] {
			unseen[j][i%n] += change
		}
	}
	return unseen, nil
}
