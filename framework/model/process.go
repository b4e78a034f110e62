package model

import (
	"encoding/json"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Process is a fitted process. It covers the variables that are not derived.
type Process struct {
	Name    string  `json:"name"`
	Version string  `json:"version"`
	Law     sdk.Law `json:"law"`
	// Damping is the share by which the past is weakened before the law sees it. Only files of
	// format 2 have any.
	Damping float64 `json:"damping,omitempty"`

	traits sdk.Traits
	stored json.RawMessage
}

func newProcess(family sdk.Process, law sdk.Law) Process {
	return Process{Name: family.Info().Name, Version: family.Info().Version, Law: law, traits: law.Traits()}
}

// damped returns the process with that damping.
func (p Process) damped(damping float64, variables int) Process {
	if damping == 0 {
		return p
	}
	p.Damping = damping
	p.traits.Linear = slices.Clone(p.Law.Traits().Linear)
	for k := range p.traits.Linear {
		n := &p.traits.Linear[k]
		n.Weights = slices.Clone(n.Weights)
		for i, parent := range n.Parents {
			if parent >= variables {
				n.Weights[i] *= 1 - damping
			}
		}
	}
	return p
}

// advance runs the law over r, whose Z holds the current slice, given the lagged ones.
func (p *Process) advance(r *sdk.Rows, lagged [][]float64) error {
	law := p.Law
	if p.traits.Linear != nil {
		law = p.traits.Linear
	} else if p.Damping > 0 {
		lagged = num.Clone(lagged)
		for _, column := range lagged {
			floats.Scale(1-p.Damping, column)
		}
	}
	r.Z = append(r.Z, lagged...)
	return law.Advance(r)
}

// UnmarshalJSON keeps the law's text until its family is known.
func (p *Process) UnmarshalJSON(data []byte) error {
	var fields struct {
		Name, Version string
		Damping       float64
		Law           json.RawMessage
	}
	err := json.Unmarshal(data, &fields)
	*p = Process{Name: fields.Name, Version: fields.Version, Damping: fields.Damping, stored: fields.Law}
	return err
}

// initial returns G0.
func (m *Model) initial() *Process {
	if m.Initial == nil {
		return &Process{traits: linear.Independent(len(m.free)).Traits()}
	}
	return m.Initial
}

// freeOf returns the elements of the variables that are not derived, or nil for nil.
func freeOf[T any](m *Model, all []T) []T {
	if all == nil || len(all) == len(m.free) {
		return all
	}
	return num.Pick(all, m.free)
}

// process runs G0 and the transition law over z, and fills its gaps.
func (p *Paths) process(z, noise [][]float64, ties []sdk.Ties, out Cells) error {
	m, n := p.model, p.Paths
	z, noise, ties = freeOf(m, z), freeOf(m, noise), freeOf(m, ties)
	out = Cells{Dependence: freeOf(m, out.Dependence), Innovation: freeOf(m, out.Innovation)}
	held, rows := len(p.Past[0]), len(z[0])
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
	if len(m.Lags) > 0 && m.Process.traits.Linear == nil && slices.ContainsFunc(z, num.HasNaN) {
		stride = m.Lags[0] * n
	}
	for start := held; start < held+rows; {
		process, lags := &m.Process, m.Lags
		end := min(start+stride, held+rows)
		if start < full {
			process, lags = m.initial(), nil
			end = min(full, held+rows)
		}
		cells := out.rows(start-held, end-held)
		r := &sdk.Rows{
			Z: num.Rows(all, start, end), Noise: rowsOf(noise, start-held, end-held),
			Ties: sdk.SliceTies(ties, start-held, end-held), States: p.Law, Frozen: p.frozen,
			Imposed: freeOf(m, p.imposed), Ratio: cells.Dependence, Innovation: cells.Innovation,
		}
		var lagged [][]float64
		for _, lag := range lags {
			lagged = append(lagged, num.Rows(all, start-lag*n, end-lag*n)...)
		}
		if err := process.advance(r, lagged); err != nil {
			return err
		}
		chain.Rotate(p.Law, end-start)
		start = end
	}
	for j, column := range all {
		copy(z[j], column[held:])
		p.Past[j] = slices.Clone(column[max(len(column)-full, 0):])
	}
	return nil
}
