package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
)

// The number of particles is what an effort allows, counted in cells of the rows
// that have gaps. Where the past matters little, few particles do.
const (
	fewestParticles, mostParticles = 10, 200
	quickEffort, thoroughEffort    = 2e6, 2e7
)

func affordableParticles(z [][]float64, effort float64) int {
	return max(int(min(effort/float64(max(cellsInGapRows(z), 1)), mostParticles)), fewestParticles)
}

// cellsInGapRows counts all cells of the rows that have a gap.
func cellsInGapRows(z [][]float64) (cells int) {
	for _, gap := range gapRows(z) {
		if gap {
			cells += len(z)
		}
	}
	return cells
}

func gapRows(x [][]float64) []bool {
	gap := make([]bool, len(x[0]))
	for _, column := range x {
		for i, value := range column {
			if math.IsNaN(value) {
				gap[i] = true
			}
		}
	}
	return gap
}

// follower takes the process alone through scores that may have gaps. It goes
// through complete stretches on one path, and through gaps on many particles.
type follower struct {
	particles int
	// guide, if set, proposes the gaps. Otherwise the law itself does.
	guide *kalman.Guide
	// cells, if set, receive the scores of the rows, and variances those of their
	// Monte Carlo errors.
	cells     Cells
	variances []float64
	// visit, if set, is called for each row taken on many particles.
	visit func(row int, c *Conditioned)
	// advance, if set, counts the rows done.
	advance func(rows int)
}

// followerFor returns the follower that scores z.
func (m *Model) followerFor(z [][]float64) (follower, error) {
	if m.Process.traits.Integrates {
		return follower{particles: 2}, nil
	}
	near, err := m.nearestGaussian()
	if err != nil {
		return follower{}, err
	}
	effort := quickEffort
	if persistent(near) {
		effort = thoroughEffort
	}
	return follower{particles: affordableParticles(z, effort), guide: near.Guide()}, nil
}

// follow returns the paths after the rows of z: one, or many if a gap is within the lags.
func (f follower) follow(ctx context.Context, p *Paths, z [][]float64) (*Paths, error) {
	if f.advance == nil {
		f.advance = func(int) {}
	}
	gap := gapRows(z)
	for row, clear := 0, p.clear; row < len(gap); {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if p.Paths == 1 && !gap[row] {
			end := row
			for end < len(gap) && !gap[end] {
				end++
			}
			var noise [][]float64
			if f.cells.Innovation != nil {
				noise = p.noise(end - row)
			}
			if err := p.advance(num.Rows(z, row, end), noise, f.cells.rows(row, end)); err != nil {
				return nil, err
			}
			f.advance(end - row)
			row = end
			continue
		}
		if p.Paths == 1 {
			p = p.Spread(f.particles)
		}
		c, err := f.take(p, num.Rows(z, row, row+1))
		if err != nil {
			return nil, err
		}
		if f.visit != nil {
			f.visit(row, c)
		}
		f.record(p.model, z, row, c)
		f.advance(1)
		clear++
		if gap[row] {
			clear = 0
		}
		p, row = c.Paths, row+1
		if clear >= p.model.Depth() { // the law's state, if it has one, goes on from one draw
			p = p.Resample([]int{p.random.IntN(p.Paths)})
		}
		p.clear = clear
	}
	return p, nil
}

// take conditions the paths on one row: by the guide, unless that leaves too few of
// them and there are enough to move them by Metropolis steps instead.
func (f follower) take(p *Paths, row [][]float64) (*Conditioned, error) {
	const enough, leastShare = 100, 0.1
	if f.guide == nil {
		return p.Condition(row, nil)
	}
	from := p
	if p.Paths >= enough {
		from = p.Fork(p.random)
	}
	c, err := f.guided(from, row)
	if err == nil && (math.IsNaN(c.LogEvidence) || p.Paths >= enough && c.effective < leastShare*float64(p.Paths)) {
		return p.Condition(row, nil)
	}
	return c, err
}

// guided weights the guide's draws of the row's gaps by the law's density over the guide's.
func (f follower) guided(p *Paths, row [][]float64) (*Conditioned, error) {
	m, n, d := p.model, p.Paths, len(row)
	z, ties := num.Columns(d, n), p.nextTies(1)
	for j := range z {
		num.Fill(z[j], row[j][0])
	}
	logWeights := f.guide.Propose(p.design(freeOf(m, z)), p.random)
	for j := range z {
		for path := 0; path < n && math.IsNaN(row[j][0]); path++ {
			logWeights[path] += num.LogNormal(z[j][path])
			z[j][path] = ties[j].Snap(path, z[j][path])
		}
	}
	cells := Cells{Dependence: num.Columns(d, n)}
	var noise [][]float64
	if f.cells.Innovation != nil {
		cells.Innovation, noise = num.Columns(d, n), p.noise(n)
	}
	if err := p.process(z, noise, ties, cells); err != nil {
		return nil, err
	}
	for j, v := range m.Variables {
		if v.Scored() {
			floats.Add(logWeights, cells.Dependence[j])
		}
	}
	weights := make([]float64, n)
	c := &Conditioned{effective: effective(weights, logWeights, 1)}
	// The log of a mean of weights falls short by half its variance.
	c.LogEvidence = floats.Max(logWeights) + math.Log(stat.Mean(weights, nil)) + c.variance(n)/2
	c.From = systematic(weights, p.random.Float64())
	c.Paths, c.X = p.Resample(c.From), z
	if f.visit != nil {
		c.X = num.PickRows(z, c.From)
	}
	// Under a draw of the gaps given the row, the innovations are standard normal.
	one := c.From[p.random.IntN(n)]
	c.prior = cells.rows(one, one+1)
	return c, nil
}

// design returns the columns of the next row's design on every path, with z as its
// current slice. Without a full history it is that slice alone.
func (p *Paths) design(z [][]float64) [][]float64 {
	n, depth := p.Paths, p.model.Depth()
	columns := z[:len(z):len(z)]
	if len(p.Past[0]) < depth*n {
		return columns
	}
	for _, lag := range p.model.Lags {
		columns = append(columns, num.Rows(p.Past, (depth-lag)*n, (depth-lag+1)*n)...)
	}
	return columns
}

// record shares the row's evidence out among its known cells.
func (f follower) record(m *Model, z [][]float64, row int, c *Conditioned) {
	if f.cells.Dependence == nil {
		return
	}
	f.variances[row] = c.variance(c.Paths.Paths)
	rest := c.LogEvidence
	var known []int
	for j := range z {
		if math.IsNaN(z[j][row]) || !m.Variables[j].Scored() {
			continue
		}
		known = append(known, j)
		f.cells.Dependence[j][row] = stat.Mean(c.prior.Dependence[j], nil)
		rest -= f.cells.Dependence[j][row]
		if f.cells.Innovation != nil {
			var lower, upper float64
			for _, w := range c.prior.Innovation[j] {
				below, above := num.Tails(w)
				lower, upper = lower+below, upper+above
			}
			f.cells.Innovation[j][row] = num.Score(lower/(lower+upper), upper/(lower+upper))
		}
	}
	for _, j := range known {
		f.cells.Dependence[j][row] += rest / float64(len(known))
	}
}
