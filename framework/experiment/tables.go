package experiment

import (
	"io"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/table"
)

// tables returns the writers of the results' CSV files, by name.
func (r *Results) tables() map[string]func(io.Writer) error {
	all := map[string]func(io.Writer) error{"results.csv": r.writeRows}
	if r.Spec.Events != nil {
		all["events.csv"] = r.writeEvents
	}
	if r.Classifiers != nil {
		all["classification.csv"] = r.writeDecisions
	}
	if r.Comparison != nil {
		all["compare.csv"] = r.writeConditions
		all["differences.csv"] = r.writeDifferences
	}
	return all
}

func (r *Results) writeRows(w io.Writer) error {
	t := table.NewWriter(w, slices.Concat([]string{"model"}, r.Spec.Sweeps,
		[]string{"group", "fold", "steps", "bits_per_step", "gain", "edges", "seconds", "chosen"})...)
	for _, row := range r.Rows {
		t.Text(row.Model)
		for _, sweep := range r.Spec.Sweeps {
			t.Text(row.Sweep[sweep])
		}
		edges := math.NaN()
		if row.Edges != nil {
			edges = float64(*row.Edges)
		}
		t.Text(row.Group, row.Fold).Int(row.Steps).Float(row.BitsPerStep, row.Gain, edges,
			math.Round(row.Seconds*1e4)/1e4).Text(row.Chosen).End()
	}
	return t.Flush()
}

func (r *Results) writeEvents(w io.Writer) error {
	t := table.NewWriter(w, "model", "steps", "seconds", "rows", "gain", "shifted_low", "shifted_high")
	for _, s := range r.Summaries {
		for _, p := range s.Events {
			if r.Rate == 0 {
				p.Seconds = math.NaN()
			}
			t.Text(s.Title).Int(p.Steps).Float(p.Seconds).Int(p.Rows).Float(p.Gain, p.Low, p.High).End()
		}
	}
	return t.Flush()
}

func (r *Results) writeDecisions(w io.Writer) error {
	t := table.NewWriter(w, "model", "fold", "sequence", "label", "predicted", "posterior",
		"coarse_label", "coarse_predicted")
	for _, c := range r.Classifiers {
		for _, d := range c.Decisions {
			t.Text(c.Model, d.Fold, d.Sequence, d.Label, d.Predicted).Float(d.Posterior).Text(d.CoarseLabel,
				d.CoarsePredicted).End()
		}
	}
	return t.Flush()
}

func (r *Results) writeConditions(w io.Writer) error {
	t := table.NewWriter(w, "fitted_on", "scored_on", "bits_per_step")
	for a, row := range r.Comparison.Bits {
		for b, bits := range row {
			t.Text(r.Comparison.Conditions[a], r.Comparison.Conditions[b]).Float(bits).End()
		}
	}
	return t.Flush()
}

func (r *Results) writeDifferences(w io.Writer) error {
	t := table.NewWriter(w, slices.Concat([]string{"from", "to", "lag", "p", "q"}, r.Comparison.Conditions)...)
	for _, d := range r.Comparison.Differences {
		t.Text(d.From, d.To).Int(d.Lag).Float(d.P, d.Q).Float(d.Correlations...).End()
	}
	return t.Flush()
}
