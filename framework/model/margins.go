package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// margins are the fitted stages before the process, and what they make of the
// training rows.
type margins struct {
	filtered
	variables []Variable
	z         [][]float64
	ties      []sdk.Ties
}

// filtered is a chain that has been fitted so far.
type filtered struct {
	prediction
	filters  []*Filter
	findings []string
}

func (t *Trainer) fitMargins(ctx context.Context, p *plan) (*margins, error) {
	roles, err := p.assign(t.set.Names)
	if err != nil {
		return nil, err
	}
	m := &margins{z: num.Columns(len(t.set.Names), t.set.Rows()), ties: make([]sdk.Ties, len(t.set.Names))}
	if m.variables, err = t.variables(p, roles); err != nil {
		return nil, err
	}
	if m.filtered, err = t.fitChain(p, m.variables); err != nil {
		return nil, err
	}
	var cycles []sdk.Cycle
	if p.Season.Name != NoFilter {
		cycles = t.set.Cycles()
	}
	return m, parallel.For(len(m.variables), func(j int) error {
		v, marginal := &m.variables[j], p.marginals[roles.marginals[j]]
		if err := ctx.Err(); err != nil || v.Derived != nil {
			return err
		}
		v.filtered = m.mean[j] != nil
		v.Latent = v.filtered || p.NoPointMasses || marginal.Family.Info().Whole
		if p.Plain && v.Latent {
			v.Masses = nil
		}
		v.Open = !p.Plain
		column := m.column(j, t.set.Columns, t.steps())
		if v.Latent {
			return v.fitLatent(marginal, column, m.z[j], num.Random(p.Seed, 1000+j))
		}
		if err := v.fitMixture(marginal, t.observed(j)); err != nil {
			return err
		}
		err := v.Normalize(column.x, m.z[j], nil)
		m.ties[j].Masses = v.scores
		if err == nil && len(v.Masses) > 0 && !v.Exogenous {
			v.Shift = fitShift(m.z[j], m.ties[j], column.steps, cycles)
			m.ties[j] = v.Shift.apply(m.z[j], nil, m.ties[j], column.steps)
		}
		return err
	})
}

// variables returns them with their roles and kinds, and no marginals yet.
func (t *Trainer) variables(p *plan, r roles) ([]Variable, error) {
	kinds, derivations := t.kinds(p.Plain), t.derivations(r.exogenous)
	variables := make([]Variable, len(kinds))
	for j, k := range kinds {
		name := t.set.Names[j]
		for _, d := range r.declared[j] {
			var err error
			if k, err = d.apply(k, name, t.observed(j)); err != nil {
				return nil, err
			}
		}
		v := Variable{Name: name, Exogenous: r.exogenous[j], Derived: derivations[j], Column: t.summaries[j]}
		v.Support = k.support
		if v.Derived == nil {
			v.Step, v.Masses = k.step, slices.Clone(k.masses)
		}
		variables[j] = v
	}
	if !slices.ContainsFunc(variables, Variable.Scored) {
		return nil, fmt.Errorf("column %q does not vary by itself in the %d training rows, nor does any other to model",
			variables[slices.Index(r.exogenous, false)].Name, t.set.Rows())
	}
	return variables, nil
}

// fitChain fits each filter to the residuals of those before it. Models that agree
// in their first filters share those.
func (t *Trainer) fitChain(p *plan, variables []Variable) (f filtered, err error) {
	f = filtered{prediction: unfiltered(t.set.Columns)}
	key := []any{"chain", p.Horizon, p.Exogenous, p.Bounds, p.Plain}
	for k, filter := range p.filters {
		var offered []int
		var tied []float64
		for j, v := range variables {
			if !v.Scored() || k >= len(p.filters)-p.spared[j] {
				continue
			}
			share := 0.0
			for _, mass := range v.Masses {
				share += mass.Weight
			}
			if p.NoPointMasses || f.mean[j] != nil {
				share = 0
			}
			offered = append(offered, j)
			tied = append(tied, share)
		}
		if offered == nil {
			continue
		}
		key = append(key, filter.Choice(), offered, tied)
		f, err = shared(t, func() (filtered, error) {
			return t.extend(f, filter, newChain(nil, variables), offered, tied, p.Horizon)
		}, key...)
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

// extend returns f with one more filter, unless that takes no variable.
func (t *Trainer) extend(f filtered, choice registry.Chosen[sdk.Filter], c chain, offered []int, tied []float64,
	horizon int) (filtered, error) {
	training := &sdk.Training{
		Names: num.Pick(t.set.Names, offered), Supports: num.Pick(c.supports, offered), Tied: tied,
		Exogenous: num.Pick(t.set.Names, c.exogenous), Cycles: t.set.Cycles(),
	}
	for k, j := range offered {
		if f.mean[j] != nil {
			training.Supports[k] = sdk.Support{}
		}
	}
	for _, q := range t.set.Sequences {
		rows := num.Rows(append(slices.Clone(f.residual), t.steps()), q.Start, q.End)
		for phase := range min(horizon, q.End-q.Start) {
			x := num.Thin(rows, phase, horizon)
			sequence := sdk.Sequence{X: num.Pick(x, offered), Known: c.known(x, x[len(x)-1])}
			training.Sequences = append(training.Sequences, sequence)
		}
	}
	filter, findings, err := fitFilter(choice, training, offered)
	if err != nil || len(filter.Variables) == 0 {
		return f, err
	}
	longer := filtered{
		prediction: prediction{slices.Clone(f.mean), slices.Clone(f.scale), slices.Clone(f.residual)},
		filters:    append(slices.Clip(f.filters), filter),
		findings:   slices.Concat(f.findings, findings),
	}
	return longer, c.sweepFilter(filter, longer.prediction, t.steps(), t.set.Sequences, horizon)
}
