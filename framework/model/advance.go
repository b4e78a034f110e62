package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

func (p *Paths) noise(rows int) [][]float64 {
	noise := num.Columns(len(p.Past), rows)
	for i := range rows { // by rows, so that the size of a block changes no draw
		for _, column := range noise {
			column[i] = p.random.NormFloat64()
		}
	}
	return noise
}

// Draw simulates the next steps of every path.
func (p *Paths) Draw(steps int) ([][]float64, error) {
	m, rows := p.model, steps*p.Paths
	z := num.Unknown(len(m.Variables), rows)
	x := p.noise(rows)
	if err := p.process(z, x, Cells{}); err != nil {
		return nil, err
	}
	if err := m.eachVariable(rows, func(j int, v *Variable) error {
		return v.Invert(z[j], x[j])
	}); err != nil || m.Filter == nil {
		return x, err
	}
	for _, j := range m.Filter.Variables {
		copy(z[j], x[j])
	}
	_, err := m.Filter.run(p.Filter, x, z)
	return x, err
}

// Peek draws n alternatives for the next row, and leaves the paths where they are.
// From one path it is much faster than to spread them and Draw.
func (p *Paths) Peek(n int) ([][]float64, error) {
	m := p.model
	if p.Paths > 1 {
		return p.Spread(n).Draw(1)
	}
	many := &Paths{
		State: State{Paths: n, Past: num.PickRows(p.Past, interleave(make([]int, n), 1, len(p.Past[0]))), Law: p.Law[:1]},
		model: m.unfiltered(), random: p.random, frozen: true,
	}
	x, err := many.Draw(1)
	if err != nil || m.Filter == nil {
		return x, err
	}
	run, err := m.Filter.run(num.Clone(p.Filter[:1]), num.Unknown(len(x), 1), nil)
	for k, j := range m.Filter.Variables {
		floats.Scale(run.Scale[k][0], x[j])
		floats.AddConst(run.Mean[k][0], x[j])
	}
	return x, err
}

// advance takes the next rows of every path. It scores the cells of x that have
// a value, and fills the others with the draws that noise determines.
func (p *Paths) advance(x, noise [][]float64, out Cells) error {
	m, rows := p.model, len(x[0])
	gaps := slices.ContainsFunc(x, num.HasNaN)
	if gaps && m.Filter != nil && rows > p.Paths { // each scale waits for the draws before it
		for i := 0; i < rows; i += p.Paths {
			if err := p.advance(num.Rows(x, i, i+p.Paths), rowsOf(noise, i, i+p.Paths), out.rows(i, i+p.Paths)); err != nil {
				return err
			}
		}
		return nil
	}
	var run *sdk.Run
	residual := x
	if m.Filter != nil {
		states := p.Filter
		if gaps {
			states = num.Clone(states[:p.Paths])
		}
		var err error
		if run, err = m.Filter.run(states, x, nil); err != nil {
			return err
		}
		residual = m.Filter.residuals(run, x)
	}
	z, err := m.normalize(residual, out.Marginal)
	if err != nil {
		return err
	}
	if run != nil && out.Marginal != nil {
		m.Filter.jacobian(run, x, out.Marginal)
	}
	if err := p.process(z, noise, out); err != nil || !gaps {
		return err
	}
	if err := m.fill(x, z, run); err != nil || run == nil {
		return err
	}
	_, err = m.Filter.run(p.Filter, x, nil)
	return err
}

// fill sets the gaps of x to the values whose normal scores are in z.
func (m *Model) fill(x, z [][]float64, run *sdk.Run) error {
	return m.eachVariable(len(x[0]), func(j int, v *Variable) error {
		if !num.HasNaN(x[j]) {
			return nil
		}
		values := make([]float64, len(x[j]))
		err := v.Invert(z[j], values)
		k, filtered := 0, false
		if run != nil {
			k, filtered = slices.BinarySearch(m.Filter.Variables, j)
		}
		for i, value := range values {
			if filtered {
				value = run.Mean[k][i] + run.Scale[k][i]*value
			}
			if math.IsNaN(x[j][i]) {
				x[j][i] = value
			}
		}
		return err
	})
}

// normalize returns the normal scores of the residuals, and sets logDensity
// unless it is nil.
func (m *Model) normalize(residual, logDensity [][]float64) ([][]float64, error) {
	z := num.Columns(len(residual), len(residual[0]))
	return z, m.eachVariable(len(z[0]), func(j int, v *Variable) error {
		if logDensity == nil {
			return v.Normalize(residual[j], z[j], nil)
		}
		return v.Normalize(residual[j], z[j], logDensity[j])
	})
}

// Normalize returns the normal scores of x under a model without a filter.
func (m *Model) Normalize(x [][]float64) ([][]float64, error) { return m.normalize(x, nil) }

// eachVariable uses all cores if there are enough rows to pay for it.
func (m *Model) eachVariable(rows int, f func(j int, v *Variable) error) error {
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

// process runs G0 and the transition law over z, and fills its gaps.
func (p *Paths) process(z, noise [][]float64, out Cells) error {
	m, n := p.model, p.Paths
	held := len(p.Past[0])
	rows := len(z[0])
	full := m.Depth() * n
	all := z
	if held > 0 {
		all = make([][]float64, len(z))
		for j := range all {
			all[j] = slices.Concat(p.Past[j], z[j])
		}
	}
	// A drawn row must be finished before another reads it as its past.
	stride := rows
	if len(m.Lags) > 0 && m.Process.linear == nil && slices.ContainsFunc(z, num.HasNaN) {
		stride = m.Lags[0] * n
	}
	tied := masses(m.Variables)
	for start := held; start < held+rows; {
		law := m.Process.fastest()
		lags := m.Lags
		end := min(start+stride, held+rows)
		if start < full {
			law = m.initialLaw()
			lags = nil
			end = min(full, held+rows)
		}
		cells := out.rows(start-held, end-held)
		r := &sdk.Rows{
			Z: num.Rows(all, start, end), Noise: rowsOf(noise, start-held, end-held), Masses: tied,
			States: p.Law, Frozen: p.frozen,
			Ratio: cells.Dependence, Innovation: cells.Innovation,
		}
		for _, lag := range lags {
			r.Z = append(r.Z, num.Rows(all, start-lag*n, end-lag*n)...)
		}
		if err := law.Advance(r); err != nil {
			return err
		}
		rotate(p.Law, end-start)
		start = end
	}
	for j, column := range all {
		copy(z[j], column[held:])
		p.Past[j] = slices.Clone(column[max(len(column)-full, 0):])
	}
	return nil
}
