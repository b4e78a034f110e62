package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/spec"
	"github.com/dcbn/dcbn/internal/table"
)

// planComparison compares conditions under the first model.
func planComparison(p *Plan) (merge, error) {
	if p.Spec.Compare == nil {
		return nil, nil
	}
	set, tag := p.whole.set, p.Spec.Compare.Tag
	groups, err := set.Groups(tag)
	if err != nil {
		return nil, err
	}
	if len(groups) < 2 {
		return nil, fmt.Errorf("compare needs two values of the tag %q, and there is only %q", tag, groups[0].Value)
	}
	first := p.Spec.Models[slices.IndexFunc(p.Spec.Models, func(m spec.Model) bool { return !m.Baseline })]
	config := first.Last().Config
	compare := func(ctx context.Context) (*stability.Comparison, error) {
		var names []string
		var sets []*dataset.Set
		for _, g := range groups {
			names = append(names, g.Value)
			sets = append(sets, set.Take(g.Spans...))
		}
		return stability.Compare(ctx, p.catalog, config, names, sets)
	}
	job := newJob(p, "compare", first, []string{"by " + tag}, []any{p.whole.digest(), config, groups}, compare)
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
		t.Text(d.From, d.To).Int(d.Lag).Float(d.P, d.Q).Float(d.Correlations...).End()
	}
}
