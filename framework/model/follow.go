package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
)

// Follower takes a model through rows that may have gaps. It goes through
// complete stretches on one path, and through gaps on many particles.
type Follower struct {
	Particles int
	// Cells, if set, receive the scores of the rows.
	Cells Cells
	// Visit, if set, is called for each row taken on many particles.
	Visit func(row int, c *Conditioned) error
}

// Follow returns the paths after the rows of x: one, or Particles if a gap is
// recent enough to matter.
func (f Follower) Follow(ctx context.Context, p *Paths, x [][]float64) (*Paths, error) {
	rows := len(x[0])
	gap := make([]bool, rows)
	for _, column := range x {
		for i, value := range column {
			if math.IsNaN(value) {
				gap[i] = true
			}
		}
	}
	for row, clear := 0, p.clear; row < rows; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if p.Paths == 1 && !gap[row] {
			end := rows
			if next := slices.Index(gap[row:], true); next >= 0 {
				end = row + next
			}
			var noise [][]float64
			if f.Cells.Innovation != nil {
				noise = p.noise(end - row)
			}
			if err := p.advance(num.Rows(x, row, end), noise, f.Cells.rows(row, end)); err != nil {
				return nil, err
			}
			row = end
			continue
		}
		if p.Paths == 1 {
			p = p.Spread(f.Particles)
		}
		c, err := p.Condition(num.Rows(x, row, row+1), nil)
		if err == nil && f.Visit != nil {
			err = f.Visit(row, c)
		}
		if err != nil {
			return nil, err
		}
		f.record(p.model, x, row, c)
		clear++
		if gap[row] {
			clear = 0
		}
		p, row = c.Paths, row+1
		if clear >= p.model.Memory() {
			p = p.Resample([]int{p.random.IntN(p.Paths)})
		}
		p.clear = clear
	}
	return p, nil
}

// Follow returns the paths after the rows of x. A gap that is long past matters
// little to them, and takes a single draw.
func (p *Paths) Follow(ctx context.Context, x [][]float64) (*Paths, error) {
	rows := len(x[0])
	recent := max(rows-10*p.model.Memory(), 0)
	if !slices.ContainsFunc(x, num.HasNaN) {
		recent = 0
	}
	p, err := Follower{Particles: 1}.Follow(ctx, p, num.Rows(x, 0, recent))
	if err != nil {
		return nil, err
	}
	return Follower{Particles: scoringParticles}.Follow(ctx, p, num.Rows(x, recent, rows))
}

// Memory is the number of complete rows after which a gap counts as forgotten.
// That is exact without a filter or DCC, whose states then go on from one draw.
func (m *Model) Memory() int {
	if len(m.Filters) > 0 {
		return m.Depth() + 4*m.Config.Horizon
	}
	return m.Depth()
}

// record shares the row's evidence out among its known cells.
func (f Follower) record(m *Model, x [][]float64, row int, c *Conditioned) {
	if f.Cells.Dependence == nil {
		return
	}
	rest := c.LogEvidence
	var known []int
	for j := range x {
		if math.IsNaN(x[j][row]) || !m.Variables[j].Scored() {
			continue
		}
		known = append(known, j)
		marginal := stat.Mean(c.Prior.Marginal[j], nil)
		if f.Cells.Marginal != nil {
			f.Cells.Marginal[j][row] = marginal
		}
		f.Cells.Dependence[j][row] = stat.Mean(c.Prior.Dependence[j], nil)
		rest -= marginal + f.Cells.Dependence[j][row]
		if f.Cells.Innovation != nil {
			var lower, upper float64
			for _, w := range c.Prior.Innovation[j] {
				lower, upper = lower+num.Phi(w), upper+num.Phi(-w)
			}
			f.Cells.Innovation[j][row] = num.Score(lower/(lower+upper), upper/(lower+upper))
		}
	}
	for _, j := range known {
		f.Cells.Dependence[j][row] += rest / float64(len(known))
	}
}
