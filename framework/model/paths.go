package model

import (
	"math/rand/v2"

	"github.com/dcbn/dcbn/internal/num"
)

// State is all that a model remembers of the rows so far, on each of some paths.
// Its blocks of rows interleave the paths: row t of path p is at t·Paths + p.
type State struct {
	Paths int `json:"paths"`
	// Past holds the normal scores of the last rows, up to the longest lag.
	Past [][]float64 `json:"past"`
	// Filter and Law hold a state for each path in each of the next Horizon rows.
	Filter [][]float64 `json:"filter,omitempty"`
	Law    [][]float64 `json:"law"`
}

// Paths moves copies of a model forward in step.
type Paths struct {
	State
	model  *Model
	random *rand.Rand
	// clear counts the complete rows that a Follower has seen since a gap.
	clear int
	// frozen paths share one state of the law, for one row.
	frozen bool
}

// Cells receive what the model makes of each cell, in nats. A drawn cell has 0
// in Marginal and Dependence. Any field may be nil.
type Cells struct {
	// Marginal is the log density without the process, the filter's Jacobian
	// included, and Dependence is what the process adds.
	Marginal, Dependence [][]float64
	// Innovation is Φ⁻¹ of the conditional distribution function: standard
	// normal, and independent of all else, if the model is right.
	Innovation [][]float64
}

func rowsOf(columns [][]float64, start, end int) [][]float64 {
	if columns == nil {
		return nil
	}
	return num.Rows(columns, start, end)
}

func (c Cells) rows(start, end int) Cells {
	return Cells{rowsOf(c.Marginal, start, end), rowsOf(c.Dependence, start, end), rowsOf(c.Innovation, start, end)}
}

// Start returns n paths at the start of a sequence.
func (m *Model) Start(n int, random *rand.Rand) *Paths {
	s := State{Paths: n, Past: make([][]float64, len(m.Variables)), Law: repeat(m.Process.Law.Start(), n*m.Config.Horizon)}
	if m.Filter != nil {
		s.Filter = repeat(m.Filter.start, n*m.Config.Horizon)
	}
	return &Paths{State: s, model: m, random: random}
}

// Resample returns new paths, each a copy of the one listed.
func (p *Paths) Resample(from []int) *Paths {
	spread := func(blocks int) []int { return interleave(from, p.Paths, blocks) }
	copies := func(states [][]float64) [][]float64 {
		if states == nil {
			return nil
		}
		return num.Clone(num.Pick(states, spread(len(states)/p.Paths)))
	}
	s := State{
		Paths: len(from), Past: num.PickRows(p.Past, spread(len(p.Past[0])/p.Paths)),
		Filter: copies(p.Filter), Law: copies(p.Law),
	}
	return &Paths{State: s, model: p.model, random: p.random}
}

// Fork returns a copy of the paths that draws from another source.
func (p *Paths) Fork(random *rand.Rand) *Paths {
	fork := p.Resample(num.Indices(p.Paths))
	fork.random = random
	return fork
}

// Spread returns n paths, drawn evenly from these.
func (p *Paths) Spread(n int) *Paths {
	from := make([]int, n)
	for k := range from {
		from[k] = int(num.Golden(k) * float64(p.Paths))
	}
	return p.Resample(from)
}

// interleave returns the rows of the listed paths in some steps of all paths.
func interleave(from []int, paths, steps int) []int {
	rows := make([]int, 0, steps*len(from))
	for step := range steps {
		for _, path := range from {
			rows = append(rows, step*paths+path)
		}
	}
	return rows
}
