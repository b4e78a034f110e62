package model

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/internal/relation"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// A rule is a change of variables that comes before all else: the filters, the marginals and the process see a column's
// offset in its place. This file holds the ways in and out.

// ruled returns the trainer of the offsets, or t itself if the data keep no rule.
func (t *Trainer) ruled(p *plan) (*Trainer, error) {
	if p.Plain {
		return t, nil
	}
	return shared(t, func() (*Trainer, error) {
		roles, err := p.assign(t.set.Names)
		if err != nil {
			return nil, err
		}
		changes, _ := t.set.Options.Changes(t.set.Names)
		kinds := t.kinds(false)
		var columns []int
		var mean []float64
		for j, derivation := range t.derivations(roles.exogenous) {
			mean = append(mean, t.summaries[j].Mean)
			freed := slices.ContainsFunc(roles.declared[j], kind.Declaration.Frees)
			few := kinds[j].Levels != nil || kinds[j].Binary()
			if derivation == nil && !roles.exogenous[j] && changes[j] == "" && !freed && !few {
				columns = append(columns, j)
			}
		}
		rules := relation.FindRules(t.set, columns, mean, p.MinLag == 1)
		if rules == nil {
			return t, nil
		}
		return t.offsetsTrainer(p, roles, rules)
	}, "ruled", p.Exogenous, p.Bounds, p.MinLag == 1)
}

func (t *Trainer) offsetsTrainer(p *plan, r roles, rules relation.Rules) (*Trainer, error) {
	variables, err := t.variables(p, r)
	if err != nil {
		return nil, err
	}
	set := *t.set
	set.Columns, _ = offsets(rules, t.set)
	for _, j := range rules.InTurn() {
		rules[j].Support = variables[j].Support
	}
	ruled, err := t.catalog.newTrainer(&set, t.columns)
	if err == nil {
		ruled.source, ruled.rules = t, rules
	}
	return ruled, err
}

// offsets returns the columns of a set as the model sees them, and the rows in which each breaks its rule.
func offsets(rules relation.Rules, set *dataset.Set) (y [][]float64, broken [][]int) {
	y, broken = slices.Clone(set.Columns), make([][]int, len(set.Columns))
	ruled := rules.InTurn()
	parallel.Each(len(ruled), func(k int) { y[ruled[k]], broken[ruled[k]] = rules[ruled[k]].Over(set, ruled[k]) })
	return y, broken
}

func rulesOf(variables []margin.Variable) relation.Rules {
	if !slices.ContainsFunc(variables, func(v margin.Variable) bool { return v.Rule != nil }) {
		return nil
	}
	rules := make(relation.Rules, len(variables))
	for j, v := range variables {
		rules[j] = v.Rule
	}
	return rules
}

// canRule reports whether a rule that was read from a file rests on variables that the model draws.
func (m *Model) canRule(v *margin.Variable) bool {
	derived := func(j int) bool { return m.Variables[j].Derived != nil }
	return v.Scored() && v.Rule.Valid(m.rules) && !slices.ContainsFunc(v.Rule.Bases, derived)
}

// reading is a path's memory of a meter, among its Held values.
type reading = *[2]float64

// The parts of a reading: the last value, and 1 if that is older than the row before.
const lastValue, stale = 0, 1

// eachMeter calls visit with each meter's reading on every path.
func (p *Paths) eachMeter(visit func(j int, readings []reading)) {
	back := 0
	for j, r := range slices.Backward(p.model.rules) {
		if r.Meter() {
			back += len(reading(nil))
			readings := make([]reading, p.Paths)
			for path, held := range p.Held {
				readings[path] = reading(held[len(held)-back:])
			}
			visit(j, readings)
		}
	}
}

// offsets returns the next rows x, which are the same on every path, as the model sees them.
func (p *Paths) offsets(x [][]float64) [][]float64 {
	if p.model.rules == nil || p.ties != nil {
		return x
	}
	y, last := slices.Clone(x), num.Unknown(1, len(x))[0]
	p.eachMeter(func(j int, readings []reading) {
		fresh := [2]float64{lastValue: readings[0][lastValue]}
		if !slices.ContainsFunc(readings, func(r reading) bool { return *r != fresh }) {
			last[j] = fresh[lastValue]
		}
	})
	for _, j := range p.model.rules.InTurn() {
		y[j] = make([]float64, len(x[j]))
		p.model.rules[j].Offsets(y[j], x, j, last[j])
	}
	return y
}

// build turns the offsets among the next rows of the paths into values, in place.
func (p *Paths) build(x [][]float64) {
	rules, last := p.model.rules, make([][]float64, len(p.model.rules))
	p.eachMeter(func(j int, readings []reading) {
		for _, r := range readings {
			last[j] = append(last[j], r[lastValue])
		}
	})
	for _, j := range rules.InTurn() {
		rules[j].Build(x, j, last[j])
	}
}

// readMeters notes the meters' last values among some rows of the paths.
func (p *Paths) readMeters(x [][]float64) {
	p.eachMeter(func(j int, readings []reading) {
		for i, value := range x[j] {
			if r := readings[i%p.Paths]; math.IsNaN(value) {
				r[stale] = 1
			} else {
				r[lastValue], r[stale] = value, 0
			}
		}
	})
}
