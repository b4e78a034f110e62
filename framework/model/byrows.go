package model

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
)

// rowsStandAlone reports whether the law draws a row's gaps exactly, and later rows tell next to nothing of them.
func (m *Model) rowsStandAlone() bool {
	const faint = 0.005 // bits a cell
	lagged := 0.0
	for _, e := range m.Process.traits.Edges {
		if e.Lag > 0 {
			lagged += e.Strength
		}
	}
	return m.Process.traits.Integrates && lagged < faint*float64(len(m.free))
}

// byRows describes each gap by alternatives for its row. The law goes on from one of them.
func (ask Guessing) byRows(ctx context.Context, s *smoother, advance func(int)) ([]Guess, error) {
	const fewest, standard, effort = 100, 1000, 1e7
	m, z := s.model, s.z
	n := max(cmp.Or(ask.Particles, max(min(int(effort)/cellsInGapRows(z), standard), fewest)), ask.Draws)
	if most := int(mostValues) / (8 * len(z) * (1 + m.Depth())); n > most {
		return nil, fmt.Errorf("%d draws of a row of %d variables are more than the limit of %.0f values; ask for at most %d",
			n, len(z), mostValues, most)
	}
	p := m.startProcess(s.ties, 0, s.from.random)
	var guesses []Guess
	for row, gap := range gapRows(freeOf(m, z)) {
		cells := num.Clone(num.Rows(z, row, row+1))
		if gap {
			drawn, err := p.alternatives(cells, n)
			if err != nil {
				return nil, err
			}
			chosen := p.random.Perm(n)
			for _, j := range m.free {
				if !math.IsNaN(cells[j][0]) {
					continue
				}
				cells[j][0] = drawn[j][chosen[0]]
				values, err := valuesAt(&m.Variables[j], row, drawn[j], columnOf(s.passed, j, s.x, nil), s.ties[j])
				if err != nil {
					return nil, err
				}
				guesses = append(guesses, ask.summarize(kalman.Cell{Variable: j, Row: row}, values, chosen[:ask.Draws]))
				advance(solvingEffort + ask.Draws)
			}
		}
		if err := cmp.Or(ctx.Err(), p.advance(cells, nil, Cells{})); err != nil {
			return nil, err
		}
	}
	return guesses, nil
}

// alternatives draws the gaps of the next row of scores n times, and leaves the one path where it is.
func (p *Paths) alternatives(row [][]float64, n int) ([][]float64, error) {
	z, noise := num.PickRows(row, make([]int, n)), num.Columns(len(row), n)
	var gaps [][]float64
	for j, cell := range row {
		if math.IsNaN(cell[0]) {
			gaps = append(gaps, noise[j])
		}
	}
	stratify(gaps, n, p.random)
	return z, p.freeze(n).advance(z, noise, Cells{})
}
