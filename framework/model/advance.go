package model

import (
	"slices"

	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

func (p *Paths) noise(rows int) [][]float64 {
	noise := num.Columns(len(p.model.Variables), rows)
	if p.strata > 0 {
		stratify(noise, p.strata, p.random)
		return noise
	}
	for i := range rows { // by rows, so that the size of a block changes no draw
		for _, column := range noise {
			column[i] = p.random.NormFloat64()
		}
	}
	return noise
}

// Draw simulates the next steps of every path.
func (p *Paths) Draw(steps int) ([][]float64, error) {
	m, clock := p.model, p.tick(steps)
	x, spare, err := p.drawResiduals(clock)
	if err == nil {
		err = m.chain.Generate(p.Filter, x, spare, clock)
	}
	if err != nil {
		return nil, err
	}
	p.finish(x)
	return x, nil
}

// DrawResiduals is Draw without the filters: it gives what Model.Residuals gives of data.
func (p *Paths) DrawResiduals(steps int) ([][]float64, error) {
	residuals, _, err := p.drawResiduals(p.tick(steps))
	return residuals, err
}

// drawResiduals draws from the process and the marginals. It also returns columns
// that it has no more use for.
func (p *Paths) drawResiduals(steps []float64) (residual, spare [][]float64, err error) {
	m := p.model
	z, noise := num.Unknown(len(m.Variables), len(steps)), p.noise(len(steps))
	ties := make([]sdk.Ties, len(z))
	for j := range ties {
		v := &m.Variables[j]
		ties[j] = v.Shift.Ties(v.Intervals, steps)
	}
	if err := p.process(z, noise, ties, Cells{}); err != nil {
		return nil, nil, err
	}
	return noise, z, m.eachVariable(len(steps), func(j int, v *margin.Variable) error {
		v.Shift.Undo(z[j], ties[j])
		return v.Invert(z[j], noise[j])
	})
}

// finish makes drawn rows hold only what their columns can, and adds the derived ones.
func (p *Paths) finish(x [][]float64) {
	for j := range x {
		if v := &p.model.Variables[j]; v.Filtered {
			v.Confine(x[j])
		}
	}
	p.build(x)
	p.model.leaveRoom(x)
	p.derive(x)
}

// nextFilterStates returns copies of the chain's states for the next row.
func (p *Paths) nextFilterStates() [][]float64 {
	if p.Filter == nil {
		return nil
	}
	return num.Clone(p.Filter[:p.Paths])
}

// advance takes the next rows of every path. It scores the cells of x that have
// a value, and fills the others with the draws that noise determines.
// It leaves offsets and derived columns as they are.
func (p *Paths) advance(x, noise [][]float64, out Cells) error {
	m, rows := p.model, len(x[0])
	if p.ties != nil {
		return p.process(x, noise, p.nextTies(rows/p.Paths), out)
	}
	gaps := slices.ContainsFunc(x, num.HasNaN)
	if gaps && len(m.Filters) > 0 && rows > p.Paths { // each prediction waits for the draws before it
		for i := 0; i < rows; i += p.Paths {
			err := p.advance(num.Rows(x, i, i+p.Paths), rowsOf(noise, i, i+p.Paths), out.rows(i, i+p.Paths))
			if err != nil {
				return err
			}
		}
		return nil
	}
	steps, states := p.tick(rows/p.Paths), p.Filter
	if gaps && len(m.Filters) > 0 {
		states = p.nextFilterStates()
		if err := m.drawExogenous(x, noise); err != nil {
			return err
		}
	}
	predicted, err := m.chain.Predict(states, x, steps)
	if err != nil {
		return err
	}
	z, ties, err := m.standardize(x, predicted, steps, out.Marginal)
	if err == nil {
		err = p.process(z, noise, ties, out)
	}
	if err == nil && gaps {
		err = m.fill(x, z, ties, predicted)
	}
	if err == nil && gaps {
		_, err = m.chain.Predict(p.Filter, x, steps)
	}
	return err
}

// drawExogenous fills the gaps of the exogenous columns, which the filters read.
func (m *Model) drawExogenous(x, noise [][]float64) error {
	for _, j := range m.chain.Exogenous {
		if v := &m.Variables[j]; !v.Filtered && num.HasNaN(x[j]) {
			if err := v.Fill(margin.Rows{X: x[j]}, noise[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

// fill sets the gaps of x to the values for which the process drew the scores z.
func (m *Model) fill(x, z [][]float64, ties []sdk.Ties, predicted chain.Prediction) error {
	return m.eachVariable(len(x[0]), func(j int, v *margin.Variable) error {
		if !num.HasNaN(x[j]) {
			return nil
		}
		v.Shift.Undo(z[j], ties[j])
		return v.Fill(columnOf(predicted, j, x, nil), z[j])
	})
}

// standardize returns the scores that the process sees of x, and their ties. It
// sets logDensity, unless that is nil, to the log density without the process.
func (m *Model) standardize(x [][]float64, predicted chain.Prediction, steps []float64,
	logDensity [][]float64) ([][]float64, []sdk.Ties, error) {
	z, ties := num.Columns(len(x), len(x[0])), make([]sdk.Ties, len(x))
	if logDensity == nil {
		logDensity = make([][]float64, len(x))
	}
	return z, ties, m.eachVariable(len(x[0]), func(j int, v *margin.Variable) (err error) {
		ties[j], err = v.Score(columnOf(predicted, j, x, steps), z[j], logDensity[j])
		return err
	})
}

// Normalize returns the normal scores of x under a model that is Exact.
func (m *Model) Normalize(x [][]float64) ([][]float64, error) {
	z, _, err := m.standardize(x, chain.Unfiltered(x), nil, nil)
	return z, err
}

// eachVariable uses all cores if there are enough rows to pay for it.
func (m *Model) eachVariable(rows int, f func(j int, v *margin.Variable) error) error {
	if rows*len(m.Variables) >= 20000 {
		return parallel.For(len(m.Variables), func(j int) error { return f(j, &m.Variables[j]) })
	}
	for j := range m.Variables {
		if err := f(j, &m.Variables[j]); err != nil {
			return err
		}
	}
	return nil
}
