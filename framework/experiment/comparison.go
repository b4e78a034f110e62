package experiment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/experiment/compare"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/table"
)

// planComparison compares conditions under the first model.
func planComparison(p *Plan) (merge, error) {
	if p.Spec.Compare == nil {
		return nil, nil
	}
	set := p.whole.set
	question := compare.Question{Tag: p.Spec.Compare.Tag, Unit: p.Spec.Compare.Unit}
	if err := question.Check(set); err != nil {
		return nil, err
	}
	first := p.Spec.Models[slices.IndexFunc(p.Spec.Models, func(m spec.Model) bool { return !m.Baseline })]
	config := first.Last().Config
	depends := []any{p.whole.digest(), config, question}
	for _, q := range set.Sequences {
		depends = append(depends, q.Tags)
	}
	answer := func(ctx context.Context) (*compare.Comparison, error) {
		return question.Answer(ctx, p.catalog, config, set)
	}
	job := newJob(p, "compare", first, []string{"by " + question.Tag}, depends, answer)
	return func(m *merger) error {
		c, ok := job.get(m)
		if !ok {
			return nil
		}
		m.Comparison = c
		m.tables["compare"] = conditionTable(c)
		m.tables["differences"] = differenceTable(c)
		return nil
	}, nil
}

func conditionTable(c *compare.Comparison) *table.Table {
	n := len(c.Conditions)
	return table.New(
		table.By("fitted_on", n*n, func(row int) string { return c.Conditions[row/n] }),
		table.By("scored_on", n*n, func(row int) string { return c.Conditions[row%n] }),
		table.Of("bits_per_step", slices.Concat(c.Bits...)),
	)
}

func differenceTable(c *compare.Comparison) *table.Table {
	all, untested := c.Differences, new(math.NaN())
	t := table.New(
		table.From("from", all, func(d compare.Difference) string { return d.From }),
		table.From("to", all, func(d compare.Difference) string { return d.To }),
		table.From("lag", all, func(d compare.Difference) int { return d.Lag }),
		table.From("p", all, func(d compare.Difference) float64 { return *cmp.Or(d.P, untested) }),
		table.From("q", all, func(d compare.Difference) float64 { return *cmp.Or(d.Q, untested) }),
	)
	for a, condition := range c.Conditions {
		t.Add(table.From(condition, all, func(d compare.Difference) float64 { return d.Correlations[a] }))
	}
	return t
}
