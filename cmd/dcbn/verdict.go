package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/experiment"
)

// decimal formats a number that may be huge, as a bad model's score can be.
func decimal(x float64, places int) string {
	if math.Abs(x) >= 1e7 {
		return fmt.Sprintf("%.2e", x)
	}
	return fmt.Sprintf("%.*f", places, x)
}

func printResults(r *experiment.Results) {
	var rows [][]string
	for k, s := range r.Summaries {
		behind, edges := "best", ""
		if k > 0 {
			behind = decimal(s.Behind.Mean, 3) + " ± " + decimal(s.Behind.High-s.Behind.Mean, 3)
		}
		if s.Edges != nil {
			edges = decimal(*s.Edges, 0)
		}
		p := fmt.Sprintf("%.3f", s.Behind.P)
		if k == 0 {
			p = ""
		} else if s.Behind.P < 0.001 {
			p = "<0.001"
		}
		rows = append(rows, []string{
			s.Title, decimal(s.BitsPerStep, 3), decimal(s.Gain.Mean, 3) + " ± " + decimal(s.Gain.High-s.Gain.Mean, 3), behind, p,
			decimal(s.TiedGain, 3), edges, decimal(s.Seconds, 2),
		})
	}
	if len(rows) > 0 {
		printTable(1, []string{"model", "bits/step", "gain", "behind", "p", "from ties", "edges", "seconds"}, rows)
		printf("\nGain is in bits per step over independent Gaussians, on %d rows; ± gives a 95%% interval.\n",
			r.Summaries[0].Steps)
	}
	printChoices(r.Rows)
	rows = nil
	if r.Classifiers != nil {
		for _, c := range r.Classifiers {
			rows = append(rows, []string{c.Model, percent(c.Accuracy, 1), ""})
			if c.CoarseAccuracy != nil {
				rows[len(rows)-1][2] = percent(*c.CoarseAccuracy, 1)
			}
		}
		printf("\n")
		printTable(1, []string{"classifier", r.Spec.Classify.Label, r.Spec.Classify.Coarse}, rows)
	}
	if c := r.Comparison; c != nil {
		sure := 0
		for sure < len(c.Differences) && c.Differences[sure].Q <= 0.05 {
			sure++
		}
		printf("\n%d of %d edges differ between the conditions, at a false discovery rate of 5%%.\n",
			sure, len(c.Differences))
	}
}

func percent(share float64, places int) string { return decimal(100*share, places) + "%" }

// printChoices says what auto chose most often for each model.
func printChoices(rows []experiment.Row) {
	counts, folds := map[string]map[string]int{}, map[string]int{}
	for _, row := range rows {
		if row.Chosen != "" {
			folds[row.Model]++
			if counts[row.Model] == nil {
				counts[row.Model] = map[string]int{}
			}
			counts[row.Model][row.Chosen]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		most := slices.MaxFunc(slices.Sorted(maps.Keys(counts[name])), func(a, b string) int {
			return counts[name][a] - counts[name][b]
		})
		printf("In %d of %d folds, %s chose %s.\n", counts[name][most], folds[name], name, most)
	}
}
