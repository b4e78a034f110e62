package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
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

func checkLevels(levels ...float64) error {
	if slices.ContainsFunc(levels, func(level float64) bool { return !(level >= 0.5 && level < 1) }) {
		return misusef("--level must be at least 0.5 and below 1, as in 0.99")
	}
	return nil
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
		Example: `  dcbn risk model.json prices.csv --weights weights.csv --horizon 10
  dcbn risk model.json prices.csv --horizon 10 --given 'SPY@1..10=-20%' --json`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	asJSON := addJSONFlag(cmd)
	var q dcbn.RiskOptions
	portfolio := addPortfolioFlags(cmd, &q.Portfolio)
	assumptions := addAssumptionFlags(cmd)
	out := addOutput(cmd, "output", "", "write each asset's parts of the VaR and the ES to this `file`")
	cmd.Flags().Float64Var(&q.Level, "level", 0.99, "the `confidence`")
	cmd.Flags().IntVar(&q.Horizon, "horizon", 1, "the number of `steps`")
	cmd.Flags().IntVar(&q.Samples, "samples", 0, "paths to draw (default 50000, or fewer for a large model)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if q.Assumptions, err = assumptions(); err != nil {
			return err
		}
		if err := checkLevels(q.Level); err != nil {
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
	printf("As of %s, over %s, at %v%%:\n", r.AsOf, steps, float32(100*r.Level))
	printf("  value at risk       %s ± %s\n", loss(r.VaR), loss(r.VaRError))
	printf("  expected shortfall  %s ± %s\n", loss(r.ES), loss(r.ESError))
	if r.MeanLoss != nil {
		printf("  mean loss           %s\n\n", loss(*r.MeanLoss))
	} else {
		printf("  median loss         %s\n\n", loss(r.MedianLoss))
	}

	heading, unit := "weight", "shares of the portfolio's value"
	size := func(weight float64) string { return percent(weight, 1) }
	if r.Money {
		heading, unit = "exposure", "in the money of the exposures"
		size = func(weight float64) string { return strconv.FormatFloat(weight, 'f', -1, 64) }
	}
	var rows [][]string
	for _, c := range r.Contributions {
		if c.Weight != 0 {
			rows = append(rows, []string{c.Name, size(c.Weight), part(c.VaR), part(c.ES)})
		}
	}
	printTable(1, []string{"asset", heading, "part of VaR", "part of ES"}, rows)
	printf("\nLosses are %s; ± is the Monte Carlo error of %d paths.\n", unit, r.Samples)
	if r.WeightsOf != "" {
		printf("The %ss are those of %s.\n", heading, r.WeightsOf)
	}
	if r.Calibration != 1 {
		printf("Losses include the factor %.3f from the model's backtest.\n", r.Calibration)
	}
}
