package model

import (
	"context"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Follow returns the paths after the rows of x: one, or many if a gap is among the
// rows that the next depends on. The filters pass over gaps by themselves.
func (p *Paths) Follow(ctx context.Context, x [][]float64) (*Paths, error) {
	return p.follow(ctx, x, mostParticles)
}

// follow is Follow on at most n paths.
func (p *Paths) follow(ctx context.Context, x [][]float64, n int) (*Paths, error) {
	if len(x[0]) == 0 {
		return p, nil
	}
	m := p.model
	values := m.deduce(x)
	x = p.offsets(values)
	one := new(*p)
	if p.Paths > 1 {
		one = p.Resample([]int{0})
	}
	steps := one.tick(len(x[0]))
	predicted, err := m.chain.Predict(one.Filter, x, steps)
	if err != nil {
		return nil, err
	}
	// A process without a state reads only its last rows, however long the filters' past.
	first, rows := 0, len(steps)
	if m.Process.traits.State == nil && p.Paths == 1 && !slices.ContainsFunc(x, num.HasNaN) {
		first = max(rows-2*m.Depth()-1, 0)
	}
	z, ties, err := m.standardize(num.Rows(x, first, rows), predicted.From(first), steps[first:], nil)
	if err != nil {
		return nil, err
	}
	one.noteHeld(values)
	alone := *p
	alone.Filter, alone.Held, alone.ties, alone.taken = nil, nil, ties, 0
	after, err := alone.followProcess(ctx, z, n)
	if err != nil {
		return nil, err
	}
	one.Past, one.Law = num.Columns(len(m.free), 0), nil
	next := one.Resample(make([]int, after.Paths))
	next.Past, next.Law, next.clear = after.Past, after.Law, after.clear
	return next, nil
}

// noteHeld is derive without a change to x.
func (p *Paths) noteHeld(x [][]float64) {
	x = slices.Clone(x)
	for j, v := range p.model.Variables {
		if v.Derived != nil {
			x[j] = slices.Clone(x[j])
		}
	}
	p.derive(x)
}

// followProcess takes paths of the process alone through the scores z. A gap that is
// long past matters little, and takes a single draw.
func (p *Paths) followProcess(ctx context.Context, z [][]float64, n int) (*Paths, error) {
	const reach = 5
	m, rows := p.model, len(z[0])
	first := max(rows-reach*m.Depth(), 0)
	if !slices.ContainsFunc(num.Rows(z, max(rows-m.Depth(), 0), rows), num.HasNaN) {
		first = rows
	}
	process, linear := m.gaussian()
	if linear && p.Paths == 1 && first < rows {
		return p.drawPast(process, freeOf(m, z), n), nil
	}
	if p.Paths > 1 {
		first = 0
	}
	if old := num.Rows(z, 0, first); first > 0 {
		var noise [][]float64
		if slices.ContainsFunc(old, num.HasNaN) {
			noise = p.noise(first)
		}
		if err := p.advance(old, noise, Cells{}); err != nil {
			return nil, err
		}
	}
	recent := num.Rows(z, first, rows)
	return follower{particles: min(n, affordableParticles(recent, thoroughEffort))}.follow(ctx, p, recent)
}

// gaussian returns the process of the free variables in linear form, if it has one.
func (m *Model) gaussian() (p kalman.Process, ok bool) {
	p, _ = m.Linear()
	return p, p.Initial != nil && p.Transition != nil
}

// drawPast returns n paths after the free variables' scores z, by exact joint draws.
func (p *Paths) drawPast(process kalman.Process, z [][]float64, n int) *Paths {
	const reach, spare = 10, 200
	m, rows := p.model, len(z[0])
	window := make([][]float64, len(z))
	for j := range window {
		window[j] = slices.Concat(p.Past[j], z[j])
	}
	end := len(window[0])
	window = num.Rows(window, max(end-reach*m.Depth()-spare, 0), end)
	posterior := process.Condition(kalman.Evidence{Z: window})
	drawn, kept := num.Clone(window), min(m.Depth(), len(window[0]))
	ties := freeOf(m, sdk.SliceTies(p.ties, 0, rows))
	next := p.Spread(n)
	next.Past = num.Columns(len(z), kept*n)
	for path := range n {
		posterior.Draw(drawn, p.random)
		for j, column := range drawn {
			for t, score := range column[len(column)-kept:] {
				if row := rows - kept + t; row >= 0 {
					score = ties[j].Snap(row, score)
				}
				next.Past[j][t*n+path] = score
			}
		}
	}
	return next
}
