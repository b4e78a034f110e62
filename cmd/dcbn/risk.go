package main

import (
	"fmt"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/risk"
)

func init() { commands = append(commands, riskCommand) }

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
	var q risk.Question
	cmd.Flags().IntVar(&q.Horizon, "horizon", 1, "the number of `steps`")
	cmd.Flags().IntVar(&q.Samples, "samples", 0, "paths to draw (default 50000, or fewer for a large model)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if q.Assumptions, err = assumptions(); err != nil {
			return err
		}
		m, h, err := a.history(args, data, "", *seed)
		if err != nil {
			return err
		}
		if q.Portfolio, err = portfolio(h.Set.Options); err != nil {
			return err
		}
		q.Seed = *seed
		r, err := risk.Assess(cmd.Context(), m, h, q)
		if err != nil {
			return err
		}
		warnOf(r.Warnings)
		if *asJSON {
			return printJSON(r)
		}
		fmt.Printf("As of %s, over %d steps, at %v%%:\n", r.AsOf, r.Horizon, float32(100*r.Level))
		fmt.Printf("  value at risk       %s ± %s\n  expected shortfall  %s ± %s\n  mean loss           %s\n\n",
			percent(r.VaR, 2), percent(r.VaRError, 2), percent(r.ES, 2), percent(r.ESError, 2), percent(r.MeanLoss, 2))
		var rows []table.Row
		for _, c := range r.Contributions {
			if c.Weight != 0 {
				rows = append(rows, table.Row{c.Name, percent(c.Weight, 1), percent(c.VaR, 3), percent(c.ES, 3)})
			}
		}
		printTable(1, table.Row{"asset", "weight", "part of VaR", "part of ES"}, rows)
		fmt.Printf("\nLosses are shares of the portfolio's value; ± is the Monte Carlo error of %d paths.\n", r.Samples)
		if r.Calibration != 1 {
			fmt.Printf("They include the factor %.3f from the model's backtest.\n", r.Calibration)
		}
		return nil
	}
	return cmd
}
