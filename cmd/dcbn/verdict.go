package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/experiment/compare"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
)

// decimal formats a number that may be huge, as a bad model's score can be.
func decimal(x float64, places int) string {
	if math.Abs(x) >= 1e7 {
		return fmt.Sprintf("%.2e", x)
	}
	return fmt.Sprintf("%.*f", places, x)
}

func printResults(r *experiment.Results) {
	printRanking(r.Summaries)
	if len(r.Units) > 1 {
		printf("Intervals and tests are over the %d values of %q that were held out.\n", len(r.Units), *r.Spec.Evaluate.Tag)
	}
	for _, s := range r.Summaries {
		if s.Auto {
			printChoices(s)
		}
	}
	if r.Forecasts != nil {
		printf("\n")
		printForecasts(r.Forecasts)
	}
	if r.Classifiers != nil {
		printClassifiers(r)
	}
	if r.Comparison != nil {
		printComparison(r.Comparison)
	}
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return decimal(p, 3)
}

func withInterval(e assess.Estimate, places int) string {
	return decimal(e.Mean, places) + " ± " + decimal(e.High-e.Mean, places)
}

func printRanking(summaries []*experiment.Summary) {
	if len(summaries) == 0 {
		return
	}
	var rows [][]string
	for k, s := range summaries {
		behind, p, edges := "best", "", ""
		if k > 0 {
			behind, p = withInterval(s.Behind, 3), pValue(s.Behind.P)
		}
		if s.Edges != nil {
			edges = decimal(*s.Edges, 0)
		}
		rows = append(rows, []string{
			s.Title, decimal(s.BitsPerStep, 3), withInterval(s.Gain, 3), behind, p, decimal(s.TiedGain, 3), edges,
			decimal(s.Seconds, 2),
		})
	}
	printTable(1, []string{"model", "bits/step", "gain", "behind", "p", "from ties", "edges", "seconds"}, rows)
	printf("\nGain is in bits per step over independent Gaussians, on %d rows; ± gives a 95%% interval.\n",
		summaries[0].Steps)
}

func printForecasts(o *hindcast.Outcome) {
	optional := func(x *float64, format func(float64, int) string, places int) string {
		if x == nil {
			return ""
		}
		return format(*x, places)
	}
	var rows [][]string
	for k, s := range o.Models {
		behind, p := "best", ""
		if k > 0 && len(o.Origins) > 1 {
			behind, p = withInterval(s.Behind, 4), pValue(s.Behind.P)
		} else if k > 0 {
			behind = decimal(s.Behind.Mean, 4)
		}
		rows = append(rows, []string{
			s.Title, optional(s.CRPS, decimal, 4), behind, p, optional(s.TotalCRPS, decimal, 4),
			optional(s.MASE, decimal, 3), optional(s.Coverage, percent, 1),
		})
	}
	printTable(1, []string{"forecast", "CRPS", "behind", "p", "CRPS of total", "MASE", "in 90% interval"}, rows)
	printf("\nCRPS is over the sum of the absolute values, for %s of %s; the naive period is %d.\n",
		counted(len(o.Origins), "forecast"), counted(o.Steps, "step"), o.Season)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func printClassifiers(r *experiment.Results) {
	var rows [][]string
	for _, c := range r.Classifiers {
		coarse := ""
		if c.CoarseAccuracy != nil {
			coarse = percent(*c.CoarseAccuracy, 1)
		}
		rows = append(rows, []string{c.Model, percent(c.Accuracy, 1), coarse})
	}
	printf("\n")
	printTable(1, []string{"classifier", r.Spec.Classify.Label, r.Spec.Classify.Coarse}, rows)
}

func printComparison(c *compare.Comparison) {
	if c.Design == compare.Unreplicated {
		printf("\nA condition has a single %s, so the differences of %d edges are described and not tested.\n",
			c.Unit, len(c.Differences))
	} else {
		sure := 0
		for _, d := range c.Differences {
			if d.Q != nil && *d.Q <= 0.05 {
				sure++
			}
		}
		printf("\n%d of %d edges differ between the conditions, at a false discovery rate of 5%%.\n",
			sure, len(c.Differences))
		printf("The unit of replication is the %s: %s, with %v in the conditions.\n", c.Unit, c.Design, c.Units)
	}
	if c.NoiseDiffers {
		shares := make([]string, len(c.Noise))
		for a, share := range c.Noise {
			shares[a] = fmt.Sprintf("%s in %q", percent(share, 0), c.Conditions[a])
		}
		printf("The conditions differ in noise level (%s), which alone changes partial correlations.\n",
			strings.Join(shares, ", "))
	}
}

func percent(share float64, places int) string { return decimal(100*share, places) + "%" }

// printChoices says in how many folds auto chose each part of a model, the most usual first.
func printChoices(s *experiment.Summary) {
	byFolds := map[int][]string{}
	for _, trait := range s.Traits {
		byFolds[trait.Folds] = append(byFolds[trait.Folds], trait.Kind+" "+trait.Name)
	}
	for _, folds := range slices.Backward(slices.Sorted(maps.Keys(byFolds))) {
		printf("In %d of %d folds, %s chose %s.\n", folds, s.Folds, s.Title, strings.Join(byFolds[folds], ", "))
	}
}
