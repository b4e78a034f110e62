package model

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model/internal/surprise"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// breachProbability is that of a value which breaks a rule. The model gives it none at all.
const breachProbability = 1e-15

// TailProbability is the chance of a row at least this surprising, or NaN for an empty
// one. The scores must come from Diagnose.
func (s *Scores) TailProbability(row int) float64 {
	if slices.ContainsFunc(s.broken, func(marks []bool) bool { return marks != nil && marks[row] }) {
		return breachProbability
	}
	squares, count := surprise.SumOfSquares(s.Innovation, row)
	if count == 0 {
		return math.NaN()
	}
	if s.model.Tails.Row == nil {
		return distuv.ChiSquared{K: count}.Survival(squares)
	}
	return s.model.Tails.Row.Survival(s.surprises[row])
}

// CellProbability is TailProbability for one variable's cell. It is 1 for a derived cell that keeps its rule.
func (s *Scores) CellProbability(variable, row int) float64 {
	switch w := s.Innovation[variable][row]; {
	case s.breaks(variable, row):
		return breachProbability
	case s.model.Variables[variable].Derived != nil && !math.IsNaN(s.Set.Columns[variable][row]):
		return 1
	case s.model.Tails.Cell == nil || math.IsNaN(w):
		return 2 * num.Phi(-math.Abs(w))
	default:
		return s.model.Tails.Cell.Survival(surprise.CellSurprise(w))
	}
}

func (s *Scores) breaks(variable, row int) bool {
	return s.broken[variable] != nil && s.broken[variable][row]
}

// examine finds what the tail probabilities need, once the innovations are known. y is the columns as the model saw
// them, and broken the rows that break their rules.
func (s *Scores) examine(y [][]float64, broken [][]int) {
	m, set := s.model, s.Set
	s.broken = make([][]bool, len(y))
	parallel.Each(len(y), func(j int) {
		for _, row := range append(broken[j], m.breaches(set, j, y[j])...) {
			if s.broken[j] == nil {
				s.broken[j] = make([]bool, set.Rows())
			}
			s.broken[j][row] = true
		}
	})
	for k := 0; k < len(set.Sequences) && m.Tails.Row != nil; k++ {
		q := set.Sequences[k]
		s.surprises = append(s.surprises, m.Tails.Surprises(num.Rows(s.Innovation, q.Start, q.End))...)
	}
	s.recent = sync.OnceValue(s.gather)
}

// breaches returns the rows in which variable j, which the model saw as y, is off its kind or its derivation.
func (m *Model) breaches(set *dataset.Set, j int, y []float64) (rows []int) {
	v := &m.Variables[j]
	if v.Scored() {
		return v.Breaches(y)
	}
	for k := 0; k < len(set.Sequences) && v.Derived != nil; k++ {
		q := set.Sequences[k]
		for _, row := range v.Derived.Breaches(num.Rows(set.Columns, q.Start, q.End), j, v.Mean, v.Deviation) {
			rows = append(rows, q.Start+row)
		}
	}
	return rows
}

// measureTails sets the model's tails from stretches all over its design, and the habits of the training columns x.
// If a few stretches look normal, the tails are the model's own.
func (m *Model) measureTails(d *sdk.Design, x [][]float64) error {
	const fewestRows, enoughRows, enoughCells = 500, 2500, 200000
	if d.Plain {
		return nil
	}
	rows := max(enoughCells/len(d.Names), fewestRows)
	stretches, err := m.sampleInnovations(d, min(rows, enoughRows))
	if err != nil {
		return err
	}
	if !surprise.LookNormal(stretches) {
		if min(rows, d.Rows()) > enoughRows {
			if stretches, err = m.sampleInnovations(d, rows); err != nil {
				return err
			}
		}
		m.Tails = surprise.Measure(stretches)
	}
	habits := make([]surprise.Habit, len(m.Variables))
	parallel.Each(len(m.free), func(k int) {
		var own []float64
		for _, innovations := range stretches {
			own = append(own, innovations[k]...)
		}
		j := m.free[k]
		habits[j] = m.Tails.NewHabit(x[j], own, m.Variables[j].Filtered)
	})
	m.Tails.Habits = habits
	return nil
}

// sampleInnovations returns those of about so many rows, in stretches.
func (m *Model) sampleInnovations(d *sdk.Design, rows int) ([][][]float64, error) {
	const stretch = 500
	count := (min(rows, d.Rows()) + stretch - 1) / stretch
	stretches := make([][][]float64, count)
	return stretches, parallel.For(count, func(k int) (err error) {
		start, next := k*d.Rows()/count, (k+1)*d.Rows()/count
		stretches[k], err = m.innovations(d, start, min(start+stretch, next))
		return err
	})
}

// innovations returns those of some rows of the design, with NaN for a cell that is not scored.
func (m *Model) innovations(d *sdk.Design, start, end int) ([][]float64, error) {
	variables, z := len(d.Names), num.Rows(d.Columns, start, end)
	r := &sdk.Rows{
		Z: z[:variables:variables], Ties: sdk.SliceTies(d.Ties, start, end),
		States: num.Copies(m.Process.traits.State, d.MinLag),
		Noise:  make([][]float64, variables), Innovation: num.Columns(variables, end-start),
	}
	random, unused := num.Random(d.Seed, start), make([]float64, end-start)
	for j := range r.Noise {
		if r.Noise[j] = unused; !d.Ties[j].None() {
			r.Noise[j] = make([]float64, end-start)
			for i := range r.Noise[j] {
				r.Noise[j][i] = random.NormFloat64()
			}
		}
	}
	err := m.Process.advance(r, z[variables:])
	for j, column := range r.Innovation {
		if d.Exogenous[j] {
			num.Fill(column, math.NaN())
		}
		for i := 0; d.Missing != nil && d.Missing[j] != nil && i < len(column); i++ {
			if d.Missing[j][start+i] {
				column[i] = math.NaN()
			}
		}
	}
	return r.Innovation, err
}
