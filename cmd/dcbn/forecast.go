package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
)

func forecastCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forecast MODEL.json DATA [--horizon H]",
		Short: "Predict the steps after the data, under assumptions if you like",
		Example: `  dcbn forecast model.json weather.csv --horizon 7 --report forecast.html
  dcbn forecast model.json weather.csv --horizon 3 --given wind@1=9 --quantiles 0.1,0.9
  dcbn forecast model.json sales_and_planned_promotions.csv
  dcbn forecast model.json load.csv --marginals quantiles.csv --paths paths.csv
  dcbn forecast model.json prices.csv --horizon 10 --do 'SPY@1=-10%' --paths paths.csv`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	out := addTableOutput(cmd)
	var q dcbn.ForecastOptions
	assumptions := addAssumptionFlags(cmd, &q.Assumptions, &q.Drifts)
	cmd.Flags().IntVar(&q.Horizon, "horizon", 0,
		"the number of `steps` (default the last rows that hold only exogenous values, or 1)")
	cmd.Flags().Float64SliceVar(&q.Quantiles, "quantiles", []float64{0.05, 0.5, 0.95}, "the `levels` of the quantiles")
	cmd.Flags().IntVar(&q.Samples, "samples", 0,
		"paths to draw where the forecast is not exact (default 10000, down to 200 for many steps and variables)")
	cmd.Flags().BoolVar(&q.Changes, "changes", false,
		"keep returns or differences, instead of turning them back into prices")
	marginals := cmd.Flags().String("marginals", "",
		"give the paths another forecaster's quantiles, from a `file` with step or time, variable, q0.1, ...")
	covariance := addOutput(cmd, "covariance", "",
		"write the covariance of the totals over the horizon (for prices, of log returns) to this `file`")
	paths := addOutput(cmd, "paths", "", "write the sample paths to this `file`")
	page := addOutput(cmd, "report", "", "write fan charts to this HTML `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := assumptions(); err != nil {
			return err
		}
		checked := q
		if !cmd.Flags().Changed("horizon") {
			checked.Horizon = 1
		}
		if err := checked.Check(); err != nil {
			return misuse{err}
		}
		if *marginals != "" {
			if q.Marginals, err = dcbn.ReadMarginals(*marginals); err != nil {
				return err
			}
		}
		m, set, err := a.open(args, data, dataset.ReadRaw)
		if err != nil {
			return err
		}
		q.Seed, q.KeepPaths = *seed, paths.wanted()
		q.Covariance, q.Wholes = covariance.wanted(), page.wanted()
		p, err := dcbn.Forecast(cmd.Context(), m, set, q)
		if err != nil {
			return err
		}
		warnOf(p.Warnings)
		return errors.Join(paths.stream(p.Paths), covariance.table(p.Covariance),
			page.write(p.WriteReport), out.table(p.Table))
	}
	return cmd
}
