package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
)

func backtestCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backtest DATA",
		Short: "Test one-day value at risk walking forward, beside historical simulation and EWMA",
		Long:  "Test one-day value at risk walking forward. The model is --preset returns, with any of fit's flags on top.",
		Example: `  dcbn backtest prices.csv --prepare log_returns -o model.json --report backtest.html
  dcbn backtest returns.csv --returns log --weights weights.csv --window 500 --json`,
		Args: cobra.MinimumNArgs(1),
	}
	data := addDataFlags(cmd)
	flags := addModelFlags(cmd)
	portfolio := addPortfolioFlags(cmd)
	asJSON := addJSONFlag(cmd)
	var b dcbn.BacktestOptions
	cmd.Flags().IntVar(&b.Window, "window", 1000, "`rows` that each model is fitted to")
	cmd.Flags().IntVar(&b.Refit, "refit", 100, "`days` between fits")
	cmd.Flags().IntVar(&b.Samples, "samples", 0, "paths to draw each day (default 4000 at a level of 0.99)")
	out := addOutput(cmd, "output", "", "save the last model, which was tested, to this `file`")
	perRow := addOutput(cmd, "per-row", "", "write each day's loss, VaR and ES to this `file`")
	page := addOutput(cmd, "report", "", "write a report to this HTML `file`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		set, err := data.read(paths, dataset.Options{})
		if err != nil {
			return err
		}
		base := a.library().Presets["returns"]
		if flags.settings.Auto {
			base = dcbn.Config{NoPointMasses: true}
		}
		if b.Config, err = flags.resolve(a.library().Catalog, base, func() (float64, error) {
			return set.Rate, nil
		}); err != nil {
			return err
		}
		if b.Portfolio, err = portfolio(set.Options); err != nil {
			return err
		}
		o, err := a.library().Backtest(cmd.Context(), set, b)
		if err != nil {
			return err
		}
		err = errors.Join(out.write(o.Last.Write), perRow.table(o.Days()), page.write(o.WriteReport))
		if err != nil || out.printed() || perRow.printed() || page.printed() {
			return err
		}
		if *asJSON {
			return printJSON(o)
		}
		printBacktest(o)
		return nil
	}
	return cmd
}

func printBacktest(o *dcbn.BacktestOutcome) {
	var rows [][]string
	for _, m := range o.Methods {
		shortfall := ""
		if m.ShortfallP != nil {
			shortfall = decimal(*m.ShortfallP, 3)
		}
		rows = append(rows, []string{m.Name, strconv.Itoa(m.Violations), percent(m.ViolationRate, 2),
			decimal(m.KupiecP, 3), decimal(m.ChristoffersenP, 3), shortfall, m.Zone, percent(m.QuantileLoss, 4)})
	}
	printf("%d days to %s, at %v%%. The model: %s.\n\n", len(o.Losses), o.AsOf, float32(100*o.Level), o.Model)
	printTable(1, []string{"method", "violations", "rate", "Kupiec p", "Christoffersen p",
		"shortfall p", "Basel zone", "quantile loss"}, rows)
}
