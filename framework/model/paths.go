package model

import (
	"math/rand/v2"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// State is all that a model remembers of the rows so far, on each of some paths.
// Its blocks of rows interleave the paths: row t of path p is at t·Paths + p.
type State struct {
	Paths int `json:"paths"`
	// Past holds the normal scores of the last rows, up to the longest lag.
	Past [][]float64 `json:"past"`
	// Filter and Law hold a state for each path in each of the next MinLag rows.
	Filter [][]float64 `json:"filter,omitempty"`
	Law    [][]float64 `json:"law"`
	// Held holds, for each path, the last values of the columns that are constant.
	Held [][]float64 `json:"held,omitempty"`
	// Step is the next row's place on the clock.
	Step float64 `json:"step,omitempty"`
}

// Paths moves copies of a model forward in step.
type Paths struct {
	State
	model  *Model
	random *rand.Rand
	// expected holds the places on the clock of the next rows, as far as they are known.
	expected []float64
	// ties, if set, make the paths follow the process alone: their rows are its scores,
	// and these the ties of the rows from the taken-th on.
	ties  []sdk.Ties
	taken int
	// clear counts the complete rows that a follower has seen since a gap.
	clear int
	// frozen paths share one state of the law, for one row.
	frozen bool
	// strata, if set, is the number of paths that draw their noise as one Latin hypercube.
	strata int
	// imposed, if set, marks the variables whose next values are set, and not seen.
	imposed []bool
}

// Expect tells the paths the places on the clock of their next rows, as from
// dataset.Set.Steps. After those, each row is one step on.
func (p *Paths) Expect(steps []float64) *Paths {
	p.expected = steps
	return p
}

// tick moves the clock on by so many steps, and returns its reading in each of their rows.
func (p *Paths) tick(steps int) []float64 {
	readings := make([]float64, steps*p.Paths)
	for t := range steps {
		if len(p.expected) > 0 {
			p.Step, p.expected = p.expected[0], p.expected[1:]
		}
		num.Fill(readings[t*p.Paths:(t+1)*p.Paths], p.Step)
		p.Step++
	}
	return readings
}

// nextTies returns the ties of the next steps, on every path.
func (p *Paths) nextTies(steps int) []sdk.Ties {
	ties := sdk.SliceTies(p.ties, p.taken, p.taken+steps)
	p.taken += steps
	if p.Paths == 1 {
		return ties
	}
	return pickTies(ties, interleave(make([]int, p.Paths), 1, steps))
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
	s := State{Paths: n, Past: make([][]float64, len(m.free)), Step: m.FirstStep}
	s.Law = num.Copies(m.Process.traits.State, n*m.Config.MinLag)
	if len(m.Filters) > 0 {
		s.Filter = num.Copies(m.chain.Start(), n*m.Config.MinLag)
	}
	if held := m.heldValues(); held != nil {
		s.Held = num.Copies(held, n)
	}
	return &Paths{State: s, model: m, random: random}
}

// Resample returns new paths, each a copy of the one listed.
func (p *Paths) Resample(from []int) *Paths { return p.resampleIn(new([]float64), from) }

// resampleIn is Resample with the memory for the states, which grows as needed.
func (p *Paths) resampleIn(room *[]float64, from []int) *Paths {
	next := *p
	next.Paths, next.clear = len(from), 0
	next.Past = num.PickRows(p.Past, interleave(from, p.Paths, len(p.Past[0])/p.Paths))
	kinds, size := []*[][]float64{&next.Filter, &next.Law, &next.Held}, 0
	for _, states := range kinds {
		if *states != nil {
			*states = num.Pick(*states, interleave(from, p.Paths, len(*states)/p.Paths))
			size += len(*states) * len((*states)[0])
		}
	}
	*room = slices.Grow((*room)[:0], size)
	for _, states := range kinds {
		for k, state := range *states {
			*room = append(*room, state...)
			(*states)[k] = slices.Clip((*room)[len(*room)-len(state):])
		}
	}
	return &next
}

// Fork returns a copy of the paths that draws from another source.
func (p *Paths) Fork(random *rand.Rand) *Paths {
	fork := p.Resample(num.Indices(p.Paths))
	fork.random = random
	return fork
}

// Spread returns n paths, drawn evenly from these.
func (p *Paths) Spread(n int) *Paths { return p.Resample(p.evenly(n)) }

func (p *Paths) evenly(n int) []int {
	from := make([]int, n)
	for k := range from {
		from[k] = int(num.Golden(k) * float64(p.Paths))
	}
	return from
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
