package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
)

func backtestCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backtest DATA",
		Short: "Test value at risk and expected shortfall walking forward, beside what desks use",
		Long:  "Test value at risk walking forward. The model is --preset returns, with any of fit's flags on top.",
		Example: `  dcbn backtest prices.csv --prepare log_returns -o model.json --report backtest.html
  dcbn backtest returns.csv --returns log --weights weights.csv --horizon 10 --level 0.99,0.975 --json`,
		Args: cobra.MinimumNArgs(1),
	}
	data := addDataFlags(cmd)
	flags := addModelFlags(cmd)
	asJSON := addJSONFlag(cmd)
	var b dcbn.BacktestOptions
	portfolio := addPortfolioFlags(cmd, &b.Portfolio)
	levels := addLevelFlag(cmd, &b.Level, &b.MoreLevels)
	cmd.Flags().IntVar(&b.Horizon, "horizon", 1, "`days` in each of the periods that are tested")
	cmd.Flags().IntVar(&b.Window, "window", 1000, "`rows` that each model is fitted to")
	cmd.Flags().IntVar(&b.Refit, "refit", 100, "`days` between fits")
	cmd.Flags().IntVar(&b.Samples, "samples", 0,
		"paths to draw each day (default 4000 at 0.99, or 2000 for over ten assets)")
	out := addOutput(cmd, "output", "", "save the last model, which was tested, to this `file`")
	perRow := addOutput(cmd, "per-row", "", "write each day's loss, VaR and ES to this `file`")
	page := addOutput(cmd, "report", "", "write a report to this HTML `file`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := levels(); err != nil {
			return err
		}
		if b.Horizon < 1 {
			return misusef("--horizon must be at least 1")
		}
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
		if err := portfolio(set.Options); err != nil {
			return err
		}
		o, err := a.library().Backtest(cmd.Context(), set, b)
		if err != nil {
			return err
		}
		warnOf(o.Warnings)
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
	optional := func(x *float64) string {
		if x == nil {
			return ""
		}
		return decimal(*x, 3)
	}
	loss := lossFormat(o.Money, o.Methods[0].QuantileLoss*100, 2)
	printf("%s\n", strings.ReplaceAll(o.Verdict, ". ", ".\n"))
	for methods := range slices.Chunk(slices.Concat(o.Methods, o.More), len(o.Methods)) {
		var rows [][]string
		for _, m := range methods {
			rows = append(rows, []string{
				m.Name, strconv.Itoa(m.Violations), percent(m.ViolationRate, 2), decimal(m.KupiecP, 3),
				decimal(m.ChristoffersenP, 3), decimal(m.ClusteringP, 3), optional(m.ShortfallP), m.Zone,
				loss(m.QuantileLoss), optional(m.FZ0),
			})
		}
		printf("\n%d %s to %s, at %v%%.\n", len(o.Losses), o.Periods, o.AsOf, float32(100*methods[0].Level))
		printTable(1, []string{
			"method", "violations", "rate", "Kupiec p", "next-day p", "clustering p", "shortfall p", "Basel",
			"quantile loss", "FZ0",
		}, rows)
	}
	printf("\nThe model: %s.\n", o.Model)
}
