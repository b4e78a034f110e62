package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query/scenario"
	"github.com/dcbn/dcbn/framework/risk"
)

// addPortfolioFlags returns the function that reads them, for data with the given options.
func addPortfolioFlags(cmd *cobra.Command, p *risk.Portfolio) func(dataset.Options) error {
	weights := cmd.Flags().String("weights", "", "a `file` of name,weight (fractions of value) or name,exposure "+
		"(money), with a date if they change (default equal weights)")
	cmd.Flags().IntVar(&p.MaxAge, "max-age", 7, "most `rows` that a position may go without a price")
	return func(o dataset.Options) error {
		if p.MaxAge < 1 {
			return misusef("--max-age must be at least 1")
		}
		if *weights == "" {
			return nil
		}
		return p.ReadWeights(*weights, o)
	}
}

// addLevelFlag returns the function that reads --level into the first level and the others.
func addLevelFlag(cmd *cobra.Command, first *float64, others *[]float64) func() error {
	levels := cmd.Flags().Float64Slice("level", []float64{0.99}, "the `confidence`, or several")
	return func() error {
		outside := func(level float64) bool { return !(level >= 0.5 && level < 1) }
		if len(*levels) == 0 || slices.ContainsFunc(*levels, outside) {
			return misusef("--level must be at least 0.5 and below 1, as in 0.99")
		}
		*first, *others = (*levels)[0], (*levels)[1:]
		return nil
	}
}

// lossFormat returns the way to print losses: fractions as percentages, or money with about as many digits as a
// typical loss needs. extra adds to the digits.
func lossFormat(money bool, typical float64, extra int) func(float64) string {
	if !money {
		return func(x float64) string { return percent(x, 2+extra) }
	}
	digits := min(max(3+extra-int(math.Log10(math.Abs(typical)+1e-9)), 0), 8)
	return func(x float64) string { return decimal(x, digits) }
}

func riskCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "risk MODEL.json DATA",
		Short: "Measure a portfolio's value at risk and expected shortfall",
		Example: `  dcbn risk model.json prices.csv --weights weights.csv --horizon 10 --level 0.99,0.975
  dcbn risk model.json prices.csv --horizon 10 --given 'SPY@1..10=-20%' --given Y10@1..10=-50bp --json`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	asJSON := addJSONFlag(cmd)
	var q dcbn.RiskOptions
	portfolio := addPortfolioFlags(cmd, &q.Portfolio)
	assumptions := addAssumptionFlags(cmd, &q.Assumptions, &q.Drifts)
	out := addOutput(cmd, "output", "", "write each asset's parts of the VaR and the ES to this `file`")
	levels := addLevelFlag(cmd, &q.Level, &q.MoreLevels)
	cmd.Flags().IntVar(&q.Horizon, "horizon", 1, "the number of `steps`")
	cmd.Flags().IntVar(&q.Samples, "samples", 0, "paths to draw (default 50000, or fewer for a large model)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(assumptions(), levels()); err != nil {
			return err
		}
		m, set, err := a.open(args, data, dataset.ReadRaw)
		if err != nil {
			return err
		}
		if err := portfolio(set.Options); err != nil {
			return err
		}
		q.Seed = *seed
		r, err := dcbn.Risk(cmd.Context(), m, set, q)
		if err != nil {
			return err
		}
		warnOf(r.Warnings)
		if err := out.table(r.Table()); err != nil || out.printed() {
			return err
		}
		return printResult(r, *asJSON, func() { printRisk(r) })
	}
	return cmd
}

func printRisk(r *dcbn.RiskMeasure) {
	loss, part := lossFormat(r.Money, r.VaR, 0), lossFormat(r.Money, r.VaR, 1)
	steps := "1 step"
	if r.Horizon > 1 {
		steps = fmt.Sprint(r.Horizon, " steps")
	}
	for _, s := range r.Shocks {
		printf("%s\n", describeShock(s))
	}
	all := slices.Concat([]risk.Figures{r.Figures}, r.More)
	for k, f := range all {
		if k == 0 {
			printf("As of %s, over %s, at %v%%:\n", r.AsOf, steps, float32(100*f.Level))
		} else {
			printf("At %v%%:\n", float32(100*f.Level))
		}
		printf("  value at risk       %s ± %s\n", loss(f.VaR), loss(f.VaRError))
		printf("  expected shortfall  %s ± %s\n", loss(f.ES), loss(f.ESError))
	}
	printf("The mean loss is %s, and the median %s.\n\n", loss(*r.MeanLoss), loss(r.MedianLoss))

	heading, unit := "weight", "shares of the portfolio's value"
	size := func(weight float64) string { return percent(weight, 1) }
	if r.Money {
		heading, unit = "exposure", "in the money of the exposures"
		size = func(weight float64) string { return strconv.FormatFloat(weight, 'f', -1, 64) }
	}
	headings := []string{"asset", heading, "part of VaR", "part of ES"}
	for _, f := range r.More {
		headings = append(headings, fmt.Sprintf("of VaR at %v%%", float32(100*f.Level)), "of ES")
	}
	var rows [][]string
	for k, c := range r.Contributions {
		row := []string{c.Name, size(c.Weight)}
		for _, f := range all {
			row = append(row, part(f.Contributions[k].VaR), part(f.Contributions[k].ES))
		}
		if c.Weight != 0 {
			rows = append(rows, row)
		}
	}
	printTable(1, headings, rows)
	printf("\nLosses are %s; ± is the Monte Carlo error of %d paths.\n", unit, r.Samples)
	if r.WeightsOf != "" {
		printf("The %ss are those of %s.\n", heading, r.WeightsOf)
	}
}

// describeShock gives a line such as "Given SPY from 200 to 160 (-20%) over steps 1 to 10."
func describeShock(s scenario.Shock) string {
	text := "Given " + s.Name
	if s.Do {
		text = "Setting " + s.Name
	}
	if s.From != nil {
		text += fmt.Sprintf(" from %.7g", *s.From)
	}
	if s.To != nil {
		text += fmt.Sprintf(" to %.7g", *s.To)
	}
	if s.Return != nil {
		text += fmt.Sprintf(" (%+.4g%%)", 100**s.Return)
	} else if s.Change != nil {
		text += fmt.Sprintf(" (%+.4g)", *s.Change)
	}
	if s.Through > s.Step {
		return fmt.Sprintf("%s over steps %d to %d.", text, s.Step, s.Through)
	}
	return fmt.Sprintf("%s at step %d.", text, s.Step)
}
