package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/wildcard"
	"github.com/dcbn/dcbn/sdk"
)

// margins are the fitted stages before the process, and the normal scores that
// they give the training rows.
type margins struct {
	filter    *Filter
	variables []Variable
	z         [][]float64
}

func (t *Trainer) pointMasses() [][]PointMass {
	found, _ := shared(t, func() ([][]PointMass, error) {
		found := make([][]PointMass, len(t.set.Columns))
		recordings, err := t.set.Groups(dataset.Recording)
		parallel.Each(len(found), func(j int) {
			found[j] = recurring(PointMasses(num.Observed(t.set.Columns[j])), t.set.Columns[j], recordings)
		})
		return found, err
	}, "masses")
	return found
}

func (t *Trainer) fitMargins(ctx context.Context, p *plan) (*margins, error) {
	names := t.set.Names
	exogenous, choices, err := p.assign(names)
	if err != nil {
		return nil, err
	}
	m := &margins{variables: make([]Variable, len(names)), z: num.Columns(len(names), t.set.Rows())}
	var continuous []int
	for j, name := range names {
		m.variables[j] = Variable{Name: name, Exogenous: exogenous[j], Column: t.summaries[j]}
		if !p.NoPointMasses && !p.marginals[choices[j]].Family.Info().Whole {
			m.variables[j].Masses = t.pointMasses()[j]
		}
		if len(m.variables[j].Masses) == 0 {
			continuous = append(continuous, j)
		}
	}
	f := &filtered{residual: t.set.Columns, dithered: t.set.Columns}
	if p.filter.Family != nil && len(continuous) > 0 {
		if f, err = shared(t, func() (*filtered, error) {
			return t.filter(p, continuous)
		}, "filter", p.Filter, p.Horizon, continuous); err != nil {
			return nil, err
		}
	}
	m.filter = f.Filter
	return m, parallel.For(len(names), func(j int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.variables[j].fit(p.marginals[choices[j]], num.Observed(f.dithered[j])); err != nil {
			return err
		}
		return m.variables[j].Normalize(f.residual[j], m.z[j], nil)
	})
}

// assign returns which variables are exogenous, and the position of each one's
// marginal.
func (p *plan) assign(names []string) (exogenous []bool, choices []int, err error) {
	if exogenous, err = wildcard.Mark(p.Exogenous, names); err != nil {
		return nil, nil, fmt.Errorf("exogenous: %w", err)
	}
	if !slices.Contains(exogenous, false) {
		return nil, nil, fmt.Errorf("exogenous: %q leaves no column to model", p.Exogenous)
	}
	general := slices.IndexFunc(p.Marginals, func(m MarginalChoice) bool { return len(m.Columns) == 0 })
	choices = slices.Repeat([]int{general}, len(names))
	for k, m := range p.Marginals {
		marks, err := wildcard.Mark(m.Columns, names)
		if err != nil {
			return nil, nil, fmt.Errorf("marginal %q: %w", m.Name, err)
		}
		for j, marked := range marks {
			if marked {
				choices[j] = k
			}
		}
	}
	return exogenous, choices, nil
}

// filtered holds the training residuals. The marginals are fitted to dithered,
// the residuals with the data's rounding undone at random, since in a run of
// equal values they could otherwise grow a spike narrower than the resolution.
type filtered struct {
	*Filter
	residual, dithered [][]float64
}

func (t *Trainer) filter(p *plan, variables []int) (*filtered, error) {
	f, err := fitFilter(p.filter, t.set, variables, p.Horizon)
	if err != nil {
		return nil, err
	}
	run, err := f.sweep(t.set, p.Horizon)
	if err != nil {
		return nil, err
	}
	spread := num.Clone(t.set.Columns)
	for _, j := range variables {
		step := sdk.Resolution(num.Observed(spread[j]))
		for i := range spread[j] {
			spread[j][i] += step * (num.Golden(i) - 0.5)
		}
	}
	return &filtered{f, f.residuals(run, t.set.Columns), f.residuals(run, spread)}, nil
}
