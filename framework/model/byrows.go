package model

import (
	"cmp"
	"context"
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
	const fewest = 100
	m := s.model
	n := max(cmp.Or(ask.Particles, max(s.affordable(), fewest)), ask.Draws)
	if err := s.checkRoom(n, 8*len(s.z)*(1+m.Depth()), "draws of a row"); err != nil {
		return nil, err
	}
	p := m.startProcess(s.ties, 0, s.from.random)
	var guesses []Guess
	for row, gap := range gapRows(freeOf(m, s.z)) {
		cells := num.Clone(num.Rows(s.z, row, row+1))
		if gap {
			own, err := ask.fillRow(s, p, row, cells, n)
			if err != nil {
				return nil, err
			}
			guesses = append(guesses, own...)
			advance(len(own) * (solvingEffort + ask.Draws))
		}
		if err := cmp.Or(ctx.Err(), p.advance(cells, nil, Cells{})); err != nil {
			return nil, err
		}
	}
	return guesses, nil
}

// fillRow describes the gaps among a row's cells by n alternatives, and fills them with one.
func (ask Guessing) fillRow(s *smoother, p *Paths, row int, cells [][]float64, n int) (guesses []Guess, err error) {
	drawn, err := p.alternatives(cells, n)
	if err != nil {
		return nil, err
	}
	chosen := p.random.Perm(n)
	for _, j := range s.model.free {
		if !math.IsNaN(cells[j][0]) {
			continue
		}
		cells[j][0] = drawn[j][chosen[0]]
		g, err := ask.fromScores(s, pending{kalman.Cell{Variable: j, Row: row}, drawn[j]}, chosen[:ask.Draws])
		if err != nil {
			return nil, err
		}
		guesses = append(guesses, g)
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
