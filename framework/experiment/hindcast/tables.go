package hindcast

import (
	"cmp"
	"math"

	"github.com/dcbn/dcbn/internal/table"
)

// SeriesTable has a row for each model and series, after those of all series and of their total.
func (o *Outcome) SeriesTable() *table.Table {
	var models, series []string
	var all []Accuracy
	add := func(model, name string, a Accuracy) {
		models = append(models, model)
		series = append(series, name)
		all = append(all, a)
	}
	for _, s := range o.Models {
		add(s.Title, "(all)", s.Accuracy)
		add(s.Title, "(total)", Accuracy{CRPS: s.TotalCRPS, Coverage: s.TotalCoverage})
		for j, a := range s.BySeries {
			add(s.Title, o.Series[j], a)
		}
	}
	return table.New(table.Of("model", models), table.Of("series", series)).Join(accuracyTable(all))
}

// StepTable has a row for each model and step.
func (o *Outcome) StepTable() *table.Table {
	var all []Accuracy
	for _, s := range o.Models {
		all = append(all, s.ByStep...)
	}
	return table.New(
		table.By("model", len(all), func(row int) string { return o.Models[row/o.Steps].Title }),
		table.By("step", len(all), func(row int) int { return row%o.Steps + 1 }),
	).Join(accuracyTable(all))
}

func accuracyTable(all []Accuracy) *table.Table {
	none := new(math.NaN())
	return table.New(
		table.From("crps", all, func(a Accuracy) float64 { return *cmp.Or(a.CRPS, none) }),
		table.From("coverage", all, func(a Accuracy) float64 { return *cmp.Or(a.Coverage, none) }),
		table.From("mase", all, func(a Accuracy) float64 { return *cmp.Or(a.MASE, none) }),
	)
}
