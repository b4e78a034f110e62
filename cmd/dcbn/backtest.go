package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/internal/report"
)

func init() { commands = append(commands, backtestCommand) }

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
	var b risk.Backtest
	cmd.Flags().IntVar(&b.Window, "window", 1000, "`rows` that each model is fitted to")
	cmd.Flags().IntVar(&b.Refit, "refit", 100, "`days` between fits")
	cmd.Flags().IntVar(&b.Samples, "samples", 0, "paths to draw each day (default 4000 at a level of 0.99)")
	out := cmd.Flags().StringP("output", "o", "", "save the last model, which was tested, to this `file`")
	perRow := cmd.Flags().String("per-row", "", "write each day's loss, VaR and ES to this `file`")
	page := cmd.Flags().String("report", "", "write a report to this HTML `file`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := errors.Join(notAnInput(*out, paths), notAnInput(*perRow, paths), notAnInput(*page, paths)); err != nil {
			return err
		}
		set, err := data.read(paths, dataset.Options{})
		if err != nil {
			return err
		}
		base := a.library().Presets["returns"]
		if flags.config.Auto {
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
		o, err := b.Run(cmd.Context(), a.library().Catalog, set)
		if err != nil {
			return err
		}
		for path, write := range map[*string]func(io.Writer) error{
			out: o.Last.Write, perRow: o.WriteDays, page: func(w io.Writer) error { return report.Backtest(w, o) },
		} {
			if *path != "" {
				if err := output(*path, write); err != nil {
					return err
				}
			}
		}
		if *asJSON {
			return printJSON(o)
		}
		var rows []table.Row
		for _, m := range o.Methods {
			shortfall := ""
			if m.ShortfallP != nil {
				shortfall = decimal(*m.ShortfallP, 3)
			}
			rows = append(rows, table.Row{m.Name, m.Violations, percent(m.ViolationRate, 2), decimal(m.KupiecP, 3),
				decimal(m.ChristoffersenP, 3), shortfall, m.Zone, percent(m.QuantileLoss, 4)})
		}
		fmt.Printf("%d days to %s, at %v%%. The model: %s.\n\n", len(o.Losses), o.AsOf, float32(100*o.Level), o.Model)
		printTable(1, table.Row{"method", "violations", "rate", "Kupiec p", "Christoffersen p",
			"shortfall p", "Basel zone", "quantile loss"}, rows)
		return nil
	}
	return cmd
}
