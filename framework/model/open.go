package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
)

// A variable is open in the rows after its last value. Those are a forecast that starts early: their scores are drawn
// given what the other variables did meanwhile, and the filters turn them into values as in any simulation.

// Paths returns the paths at the end of the history: one, or many if it ends near a gap.
func (h *History) Paths(ctx context.Context) (*Paths, error) {
	m := h.From.model
	end, err := h.start().Follow(ctx, h.X)
	if err != nil {
		return nil, err
	}
	open, err := h.remembered()
	if err != nil || slices.Max(open) == 0 {
		return end, err
	}
	drawn, totals, err := h.drawOpen(ctx, open)
	if err != nil {
		return nil, err
	}
	end = end.Spread(drawn.Paths)
	end.Filter = drawn.Filter
	if len(drawn.Past[0]) == len(end.Past[0]) {
		end.Past = drawn.Past
	}
	end.eachMeter(func(j int, readings []reading) {
		for path, r := range readings {
			r[lastValue], r[stale] = m.rules[j].Add(r[lastValue], totals[j][path]), 0
		}
	})
	return end, nil
}

// remembered counts the open rows of each variable whose later values depend on them by more than the process.
func (h *History) remembered() ([]int, error) {
	const enough = 8 // rows to show any response
	m, x := h.From.model, h.From.model.deduce(h.X)
	open := make([]int, len(x))
	for j, y := range h.From.offsets(x) {
		if v := &m.Variables[j]; v.Rule.Meter() {
			open[j] = openRows(x[j])
		} else if v.Filtered {
			open[j] = openRows(y)
		}
	}
	if slices.Max(open) == 0 {
		return open, nil
	}
	responses, err := m.chain.Responses(enough, h.From.Step)
	for j, response := range responses {
		if response.Impulse == nil && !m.Variables[j].Rule.Meter() {
			open[j] = 0
		}
	}
	return open, err
}

// Unseen returns draws of how far each stale price has moved since it was last seen,
// in the model's units, as [variable][draw]. A variable that is not stale has none.
func (h *History) Unseen(ctx context.Context) ([][]float64, error) {
	if slices.Max(slices.Concat(h.Ages, []int{0})) == 0 {
		return make([][]float64, len(h.X)), nil
	}
	_, totals, err := h.drawOpen(ctx, h.Ages)
	for j := range totals {
		if h.Ages[j] == 0 {
			totals[j] = nil
		}
	}
	return totals, err
}

// openRows returns the number of rows after the last value.
func openRows(x []float64) (rows int) {
	for rows < len(x) && math.IsNaN(x[len(x)-1-rows]) {
		rows++
	}
	return rows
}

// drawOpen draws so many last rows of each variable. It returns paths with the filters' states and the past scores
// after them, and the total of each variable's draws on each path.
func (h *History) drawOpen(ctx context.Context, open []int) (*Paths, [][]float64, error) {
	const fewest, most, effort, blockCells = 40, 1000, 1e7, 1e6
	m, p, longest := h.From.model, h.start(), slices.Max(open)
	x := slices.Clone(p.offsets(m.deduce(h.X)))
	steps := p.tick(len(x[0]))
	if lacking := longest - len(steps); lacking > 0 { // a price went stale before the history began
		earlier := *p.Expect(nil)
		earlier.Step -= float64(longest)
		steps = earlier.tick(longest)
		for j, blank := range num.Unknown(len(x), lacking) {
			x[j] = slices.Concat(blank, x[j])
		}
	}
	n := max(min(int(effort)/(longest*len(x)+len(m.chain.Start())), most), fewest)
	first, rows := len(steps)-longest, len(steps)
	o, err := p.newOpening(x, steps, first, n)
	totals := num.Columns(len(x), n)
	for start, end := first, 0; start < rows && err == nil; start = end {
		end = min(start+1+int(blockCells)/(n*len(x)), rows)
		isOpen := make([]bool, len(x))
		for j, count := range open {
			if isOpen[j] = rows-count <= start; !isOpen[j] {
				end = min(end, rows-count)
			}
		}
		err = cmp.Or(ctx.Err(), o.take(start, end, isOpen, totals))
	}
	return o.paths, totals, err
}

// opening takes many paths through the rows from first on.
type opening struct {
	paths *Paths
	// x holds the rows, and residuals what the filters left of them as they passed over the gaps.
	x, residuals [][]float64
	steps        []float64
	first        int
	// scores holds, for each variable with gaps, its scores from first on, on the interleaved paths.
	scores [][]float64
}

// newOpening draws the scores of the gaps on n paths, under the Gaussian process that is nearest to the model's.
func (p *Paths) newOpening(x [][]float64, steps []float64, first, n int) (o opening, err error) {
	const spare = 100
	m, rows := p.model, len(steps)
	passed, err := m.chain.Predict(p.Fork(p.random).Filter, x, steps)
	if err != nil {
		return o, err
	}
	if first > 0 {
		if _, err := m.chain.Predict(p.Filter, num.Rows(x, 0, first), steps[:first]); err != nil {
			return o, err
		}
	}
	from := max(first-2*m.Depth()-spare, 0)
	z, ties, err := m.standardize(num.Rows(x, from, rows), passed.From(from), steps[from:], nil)
	if err != nil {
		return o, err
	}
	near, err := m.nearestGaussian()
	if err != nil {
		return o, err
	}
	o = opening{p.Spread(n), x, passed.Residual, steps, first, make([][]float64, len(x))}
	kept := min(m.Depth(), rows-from)
	o.paths.Past = num.Columns(len(m.free), kept*n)
	for _, j := range m.free {
		if num.HasNaN(x[j][first:]) {
			o.scores[j] = make([]float64, (rows-first)*n)
		}
	}
	posterior, drawn := near.Condition(kalman.Evidence{Z: freeOf(m, z)}), num.Clone(freeOf(m, z))
	for path := range n {
		posterior.Draw(drawn, p.random)
		for k, j := range m.free {
			for t := 0; t < rows-first && o.scores[j] != nil; t++ {
				o.scores[j][t*n+path] = drawn[k][first-from+t]
			}
			for t := range kept {
				row := rows - from - kept + t
				o.paths.Past[k][t*n+path] = ties[j].Snap(row, drawn[k][row])
			}
		}
	}
	return o, nil
}

// take moves the paths through some rows, in all of which the same variables are open. It adds their draws to totals.
func (o opening) take(start, end int, open []bool, totals [][]float64) error {
	p := o.paths
	m, n := p.model, p.Paths
	picks := interleave(make([]int, n), 1, end-start)
	steps := num.Pick(o.steps[start:end], picks)
	x, drawn := num.PickRows(num.Rows(o.x, start, end), picks), num.PickRows(num.Rows(o.residuals, start, end), picks)
	spare := num.Columns(len(x), len(steps))
	for j, scores := range o.scores {
		if scores == nil {
			continue
		}
		v, z := &m.Variables[j], scores[(start-o.first)*n:(end-o.first)*n]
		v.Shift.Undo(z, v.Shift.Ties(v.Intervals, steps))
		if err := v.Invert(z, spare[j]); err != nil {
			return err
		}
		fillGaps(drawn[j], spare[j])
	}
	if err := m.chain.Generate(p.Fork(p.random).Filter, drawn, spare, steps); err != nil {
		return err
	}
	for j := range x {
		if open[j] {
			fillGaps(x[j], drawn[j])
		}
	}
	_, err := m.chain.Predict(p.Filter, x, steps)
	for j := range x {
		fillGaps(x[j], drawn[j])
	}
	p.derive(x)
	for j := range x {
		for i := 0; i < len(steps) && open[j]; i++ {
			totals[j][i%n] += x[j][i]
		}
	}
	return err
}

func fillGaps(x, from []float64) {
	for i, value := range x {
		if math.IsNaN(value) {
			x[i] = from[i]
		}
	}
}
