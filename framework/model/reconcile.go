package model

import (
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
)

// Both engines condition on offsets. A known value whose base is unknown has none, and is brought in afterwards.

// reconcile brings the rows into line with their known cells. before is the paths that they were drawn from.
func (c *Conditioned) reconcile(before *Paths, known [][]float64) {
	m, n := before.model, before.Paths
	if m.rules == nil || before.ties != nil {
		return
	}
	x := c.X
	for _, group := range m.rules.Groups() {
		for t := range known[0] {
			m.reconcileRow(group, num.Rows(x, t*n, (t+1)*n), known, t)
		}
	}
	before.eachMeter(func(j int, readings []reading) {
		for path, r := range num.Pick(readings, c.From) {
			// The misses are slight, so it is enough to keep each value between the known ones around it.
			limit, side := math.Inf(1), m.rules[j].Side
			for t, value := range slices.Backward(known[j]) {
				if cell := &x[j][t*n+path]; !math.IsNaN(value) {
					*cell, limit = value, side*value
				} else if side != 0 {
					*cell = side * max(min(side**cell, limit), side*r[lastValue])
				}
			}
			for t := 1; t < len(known[j]) && side != 0; t++ {
				if i := t*n + path; math.IsNaN(known[j][t]) {
					x[j][i] = side * max(side*x[j][i], side*x[j][i-n])
				}
			}
		}
	})
	for j, v := range m.Variables {
		for t := 0; t < len(known[j]) && v.Derived != nil && !v.Derived.Held(); t++ {
			num.Fill(x[j][t*n:(t+1)*n], known[j][t])
		}
	}
	c.Paths.derive(x)
}

func (m *Model) reconcileRow(group []int, draws, known [][]float64, row int) {
	m.rules.Reconcile(group, draws, func(j int) float64 { return known[j][row] })
	for _, j := range group {
		support := m.Variables[j].Range()
		for i := 0; i < len(draws[j]) && math.IsNaN(known[j][row]); i++ {
			draws[j][i] = support.Nearest(draws[j][i])
		}
	}
}

// guessRuled is Guess for a model with rules. The gaps of their columns are described by joint draws.
func (m *Model) guessRuled(ctx context.Context, set *dataset.Set, ask Guessing) ([]Guess, error) {
	const fewest, enough, effort = 40, 400, 1e7
	seen, wanted := *set, ask.Draws
	seen.Columns, _ = offsets(m.rules, set)
	ask.Draws = max(wanted, fewest, min(enough, int(effort)/(1+len(kalman.Unknown(seen.Columns)))))
	guesses, err := m.guess(ctx, &seen, ask)
	if err != nil {
		return nil, err
	}
	d := drawnCells{set: set, offsets: seen.Columns, draws: map[kalman.Cell][]float64{}, count: ask.Draws}
	for _, g := range guesses {
		d.draws[kalman.Cell{Variable: g.Variable, Row: g.Row}] = g.Draws
	}
	ruled := make([]bool, len(m.rules))
	for _, j := range m.rules.InTurn() {
		ruled[j], ruled[m.rules.Anchor(j)] = true, true
		if m.rules[j].Meter() {
			d.bridge(m, j)
		}
	}
	for _, group := range m.rules.Groups() {
		d.order(m, group)
	}
	guesses = slices.DeleteFunc(guesses, func(g Guess) bool { return !math.IsNaN(set.Columns[g.Variable][g.Row]) })
	for k, g := range guesses {
		if guesses[k].Draws = g.Draws[:wanted]; ruled[g.Variable] {
			guesses[k] = ask.summarize(kalman.Cell{Variable: g.Variable, Row: g.Row}, g.Draws, num.Indices(wanted))
		}
	}
	return guesses, nil
}

// drawnCells holds joint draws of the unknown offsets of a set, which it turns into values in place.
type drawnCells struct {
	set     *dataset.Set
	offsets [][]float64
	draws   map[kalman.Cell][]float64
	count   int
}

// at returns the draws of a cell, which are all the same if it is known.
func (d drawnCells) at(j, row int) []float64 {
	if draws := d.draws[kalman.Cell{Variable: j, Row: row}]; draws != nil {
		return draws
	}
	return slices.Repeat(d.offsets[j][row:row+1], d.count)
}

// order builds the rows in which a group of ordered columns has a gap.
func (d drawnCells) order(m *Model, group []int) {
	draws := make([][]float64, len(m.rules))
	for row, gap := range gapRows(num.Pick(d.set.Columns, group)) {
		if !gap {
			continue
		}
		for k, j := range group {
			if draws[j] = d.at(j, row); k > 0 {
				m.rules[j].Build(draws, j, nil)
			}
		}
		m.reconcileRow(group, draws, d.set.Columns, row)
	}
}

// bridge builds the gaps of a meter.
func (d drawnCells) bridge(m *Model, j int) {
	x := d.set.Columns[j]
	for _, q := range d.set.Sequences {
		from := math.NaN()
		var gap [][]float64
		for row := q.Start; row < q.End; row++ {
			if math.IsNaN(x[row]) || gap != nil {
				gap = append(gap, d.at(j, row))
			}
			if math.IsNaN(x[row]) && row < q.End-1 {
				continue
			}
			path := make([]float64, len(gap))
			for draw := 0; draw < d.count && gap != nil; draw++ {
				for k := range gap {
					path[k] = gap[k][draw]
				}
				m.rules[j].Bridge(path, from, x[row], num.Golden(draw))
				for k := range gap {
					gap[k][draw] = path[k]
				}
			}
			from, gap = x[row], nil
		}
	}
}
