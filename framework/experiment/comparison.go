package experiment

import (
	"context"
	"slices"

	"github.com/dcbn/dcbn/internal/compare"
	"github.com/dcbn/dcbn/internal/spec"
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
		m.table("compare.csv", []string{"fitted_on", "scored_on", "bits_per_step"}, m.conditionRows)
		m.table("differences.csv", slices.Concat([]string{"from", "to", "lag", "p", "q"}, c.Conditions), m.differenceRows)
		return nil
	}, nil
}

func (r *Results) conditionRows(t *table.Writer) {
	for a, row := range r.Comparison.Bits {
		for b, bits := range row {
			t.Text(r.Comparison.Conditions[a], r.Comparison.Conditions[b]).Float(bits).End()
		}
	}
}

func (r *Results) differenceRows(t *table.Writer) {
	for _, d := range r.Comparison.Differences {
		t.Text(d.From, d.To).Int(d.Lag).Optional(d.P).Optional(d.Q).Float(d.Correlations...).End()
	}
}
