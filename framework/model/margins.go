package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/internal/relation"
	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// margins are the fitted stages before the process, and what they make of the
// training rows.
type margins struct {
	filtered
	variables []margin.Variable
	z         [][]float64
	ties      []sdk.Ties
}

// filtered is a chain that has been fitted so far.
type filtered struct {
	chain.Prediction
	filters  []*chain.Filter
	findings []sdk.Finding
	episodes []Episode
	// cycles, unless nil, are those that a filter has named for the marginals.
	cycles []sdk.Cycle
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
	cycles := m.cycles
	if cycles == nil && p.Season.Name != NoFilter {
		cycles = t.set.Cycles()
	}
	return m, parallel.For(len(m.variables), func(j int) (err error) {
		v, marginal := &m.variables[j], p.marginals[roles.marginals[j]]
		if err := ctx.Err(); err != nil || v.Derived != nil {
			return err
		}
		v.Filtered = m.Mean[j] != nil
		v.Latent = v.Filtered || p.NoPointMasses || marginal.Family.Info().Whole
		if p.Plain && v.Latent {
			v.Masses = nil
		}
		v.Open = !p.Plain
		rows := columnOf(m.Prediction, j, t.set.Columns, t.steps()).Taught()
		m.ties[j], err = v.Fit(marginal, rows, cycles, m.z[j], num.Random(fitSeed, 1000+j))
		if v.Rule != nil {
			v.Summary = t.source.summaries[j]
		}
		return err
	})
}

// variables returns them with their roles and kinds, and no marginals yet.
func (t *Trainer) variables(p *plan, r roles) ([]margin.Variable, error) {
	kinds, derivations := t.kinds(p.Plain), t.derivations(r.exogenous)
	variables := make([]margin.Variable, len(kinds))
	for j, k := range kinds {
		name := t.set.Names[j]
		var rule *relation.Rule
		if t.rules != nil && t.rules[j] != nil { // what was declared holds for the column, and not for its offset
			rule, r.declared[j] = t.rules[j], nil
			k = k.OnSide(rule.Side)
		}
		for _, d := range r.declared[j] {
			var err error
			if k, err = d.Apply(k, name, t.observed(j)); err != nil {
				return nil, err
			}
		}
		v := margin.Variable{Name: name, Exogenous: r.exogenous[j], Derived: derivations[j], Summary: t.summaries[j]}
		v.Support, v.Rule = k.Support, rule
		if v.Derived == nil {
			v.Step, v.Masses = k.Step, slices.Clone(k.Masses)
			v.Levels = k.Levels
		}
		variables[j] = v
	}
	if !slices.ContainsFunc(variables, margin.Variable.Scored) {
		return nil, fmt.Errorf("column %q does not vary by itself in the %d training rows, nor does any other to model",
			variables[slices.Index(r.exogenous, false)].Name, t.set.Rows())
	}
	return variables, nil
}

// fitChain fits each filter to the residuals of those before it. Models that agree
// in their first filters share those.
func (t *Trainer) fitChain(p *plan, variables []margin.Variable) (f filtered, err error) {
	f = filtered{Prediction: chain.Unfiltered(t.set.Columns)}
	key := []any{"chain", p.MinLag, p.Exogenous, p.Bounds, p.Plain}
	for _, filter := range p.filters {
		var offered []int
		var tied []float64
		for j, v := range variables {
			// A later filter would learn from residuals that the rounding has not reached in a simulation.
			rounded := f.Mean[j] != nil && v.Censored() && !filter.Family.Info().ReadsValues
			if !v.Scored() || rounded || v.Levels != nil {
				continue
			}
			share := 0.0
			for _, mass := range v.Masses {
				share += mass.Weight
			}
			if p.NoPointMasses || f.Mean[j] != nil {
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
			return t.extend(f, filter, newChain(nil, variables), offered, tied, p.MinLag)
		}, key...)
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

// extend returns f with one more filter, unless that takes no variable.
func (t *Trainer) extend(f filtered, choice registry.Chosen[sdk.Filter], c chain.Chain, offered []int, tied []float64,
	minLag int) (filtered, error) {
	training := &sdk.Training{
		Names: num.Pick(t.set.Names, offered), Supports: num.Pick(c.Supports, offered), Tied: tied,
		Exogenous: num.Pick(t.set.Names, c.Exogenous), Cycles: t.set.Cycles(), Dates: t.set.Dates(),
		Returns: num.Pick(t.profile().Returns, offered), Changes: num.Pick(t.profile().Changes, offered),
	}
	for k, j := range offered {
		training.Filtered = append(training.Filtered, f.Mean[j] != nil)
		if f.Mean[j] != nil {
			training.Supports[k] = sdk.Support{}
		}
	}
	c.Context.Training = true
	var spans []dataset.Sequence
	for _, q := range t.set.Sequences {
		rows := num.Rows(append(slices.Clone(f.Residual), t.steps()), q.Start, q.End)
		own := c.In(q.Name, rows, rows[len(rows)-1])
		for phase := range min(minLag, q.End-q.Start) {
			x := num.Thin(rows, phase, minLag)
			sequence := sdk.Sequence{X: num.Pick(x, offered), Known: own.Known(x, x[len(x)-1])}
			sequence.Values = num.Thin(num.Rows(num.Pick(f.Values, offered), q.Start, q.End), phase, minLag)
			training.Sequences = append(training.Sequences, sequence)
			spans = append(spans, dataset.Sequence{Name: q.Name, Start: q.Start + phase, Offset: q.Offset + phase})
		}
	}
	filter, findings, err := chain.Fit(choice, training, offered)
	if err == nil && filter.Cycles != nil {
		f.cycles = filter.Cycles
	}
	if err != nil || len(filter.Variables) == 0 {
		return f, err
	}
	longer := filtered{
		Prediction: chain.Prediction{
			Values: f.Values,
			Mean:   slices.Clone(f.Mean), Scale: slices.Clone(f.Scale), Residual: slices.Clone(f.Residual),
		},
		filters:  append(slices.Clip(f.filters), filter),
		findings: slices.Concat(f.findings, findings),
		episodes: slices.Concat(f.episodes, t.episodes(findings, spans, minLag)),
		cycles:   f.cycles,
	}
	return longer, c.SweepFilter(filter, longer.Prediction, t.steps(), t.set.Sequences, minLag)
}

// kinds returns those of the training columns: as found, or for a plain model
// with nothing but their point masses.
func (t *Trainer) kinds(plain bool) []kind.Kind {
	recordings, _ := t.set.Groups(dataset.Recording) // every sequence has this tag
	kinds, _ := shared(t, func() ([]kind.Kind, error) {
		kinds := make([]kind.Kind, len(t.set.Columns))
		parallel.Each(len(kinds), func(j int) {
			x := t.observed(j)
			if num.Constant(x) {
				return
			}
			kinds[j].Masses = kind.Recurring(kind.PointMasses(x), t.set.Columns[j], recordings)
			if !plain {
				kinds[j] = kind.Find(x, kinds[j].Masses)
			}
		})
		return kinds, nil
	}, "kinds", plain)
	return kinds
}

// derivations returns, for each variable, how it follows from the others, or nil.
func (t *Trainer) derivations(exogenous []bool) []*relation.Derivation {
	if t.source != nil {
		return t.source.derivations(exogenous)
	}
	found, _ := shared(t, func() ([]*relation.Derivation, error) {
		var observed [][]float64
		var mean, deviation []float64
		for j, summary := range t.summaries {
			observed = append(observed, t.observed(j))
			mean = append(mean, summary.Mean)
			deviation = append(deviation, summary.Deviation)
		}
		return relation.Find(t.set, observed, mean, deviation, exogenous), nil
	}, "derivations", exogenous)
	return found
}

// columnOf returns variable j of x, with what the filters made of it.
func columnOf(p chain.Prediction, j int, x [][]float64, steps []float64) margin.Rows {
	return margin.Rows{X: x[j], Mean: p.Mean[j], Scale: p.Scale[j], Residual: p.Residual[j], Steps: steps}
}
