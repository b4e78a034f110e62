package main

import (
	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/risk"
)

// addPortfolioFlags returns the function that reads them.
func addPortfolioFlags(cmd *cobra.Command) func(dataset.Options) (risk.Portfolio, error) {
	weights := cmd.Flags().String("weights", "",
		"a `file` of name,weight: fractions of value, negative for a short (default equal)")
	level := cmd.Flags().Float64("level", 0.99, "the `confidence`")
	returns := cmd.Flags().String("returns", "", "the data are returns already, of this `kind`: log, simple or percent")
	return func(o dataset.Options) (p risk.Portfolio, err error) {
		p.Level = *level
		if !(p.Level >= 0.5 && p.Level < 1) {
			return p, misusef("--level must be at least 0.5 and below 1, as in 0.99")
		}
		if p.Returns, err = risk.ReturnsOf(o, *returns); err != nil {
			return p, misuse{err}
		}
		if *weights != "" {
			p.Weights, err = risk.ReadWeights(*weights)
		}
		return p, err
	}
}

func riskCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "risk MODEL.json DATA",
		Short: "Measure a portfolio's value at risk and expected shortfall",
		Example: `  dcbn risk model.json prices.csv --weights weights.csv --horizon 10
  dcbn risk model.json prices.csv --given 'SPY@1=-10%' --json`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	asJSON := addJSONFlag(cmd)
	portfolio := addPortfolioFlags(cmd)
	assumptions := addAssumptionFlags(cmd)
	out := addOutput(cmd, "output", "", "write each asset's parts of the VaR and the ES to this `file`")
	var q dcbn.RiskOptions
	cmd.Flags().IntVar(&q.Horizon, "horizon", 1, "the number of `steps`")
	cmd.Flags().IntVar(&q.Samples, "samples", 0, "paths to draw (default 50000, or fewer for a large model)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if q.Assumptions, err = assumptions(); err != nil {
			return err
		}
		m, set, err := a.open(args, data, dataset.ReadRaw)
		if err != nil {
			return err
		}
		if q.Portfolio, err = portfolio(set.Options); err != nil {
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
		if *asJSON {
			return printJSON(r)
		}
		printRisk(r)
		return nil
	}
	return cmd
}

func printRisk(r *dcbn.RiskMeasure) {
	printf("As of %s, over %d steps, at %v%%:\n", r.AsOf, r.Horizon, float32(100*r.Level))
	printf("  value at risk       %s ± %s\n  expected shortfall  %s ± %s\n  mean loss           %s\n\n",
		percent(r.VaR, 2), percent(r.VaRError, 2), percent(r.ES, 2), percent(r.ESError, 2), percent(r.MeanLoss, 2))
	var rows [][]string
	for _, c := range r.Contributions {
		if c.Weight != 0 {
			rows = append(rows, []string{c.Name, percent(c.Weight, 1), percent(c.VaR, 3), percent(c.ES, 3)})
		}
	}
	printTable(1, []string{"asset", "weight", "part of VaR", "part of ES"}, rows)
	printf("\nLosses are shares of the portfolio's value; ± is the Monte Carlo error of %d paths.\n", r.Samples)
	if r.Calibration != 1 {
		printf("They include the factor %.3f from the model's backtest.\n", r.Calibration)
	}
}
