package model

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/framework/model/internal/surprise"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// TailProbability is the chance of a row at least this surprising, or NaN for an empty
// one. The scores must come from Diagnose.
func (s *Scores) TailProbability(row int) float64 {
	squares, count := surprise.SumOfSquares(s.Innovation, row)
	if count == 0 {
		return math.NaN()
	}
	if s.tails.Row == nil {
		return distuv.ChiSquared{K: count}.Survival(squares)
	}
	return s.tails.Row.Survival(s.surprises[row])
}

// CellProbability is TailProbability for one variable's cell.
func (s *Scores) CellProbability(variable, row int) float64 {
	w := s.Innovation[variable][row]
	if s.tails.Cell == nil || math.IsNaN(w) {
		return 2 * num.Phi(-math.Abs(w))
	}
	return s.tails.Cell.Survival(surprise.CellSurprise(w))
}

// measureTails sets the model's tails from stretches all over its design, unless a few of
// them look normal.
func (m *Model) measureTails(d *sdk.Design) error {
	const fewestRows, enoughRows, enoughCells = 500, 2500, 200000
	if d.Plain {
		return nil
	}
	rows := max(enoughCells/len(d.Names), fewestRows)
	stretches, err := m.sampleInnovations(d, min(rows, enoughRows))
	if err != nil || surprise.LookNormal(stretches) {
		return err
	}
	if min(rows, d.Rows()) > enoughRows {
		if stretches, err = m.sampleInnovations(d, rows); err != nil {
			return err
		}
	}
	m.Tails = surprise.Measure(stretches)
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
