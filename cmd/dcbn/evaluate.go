package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
)

func evaluateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evaluate DATA... [--horizon H]",
		Short: "Check forecasts on the past, beside the seasonal naive forecast",
		Long:  "Forecast from rolling origins, and score what happened. The model is the one that fit's flags give.",
		Example: `  dcbn evaluate load.csv --horizon 24 --report check.html
  dcbn evaluate sales.csv --horizon 7 --exogenous promo --origins 8 -o by-series.csv`,
		Args: cobra.MinimumNArgs(1),
	}
	data := addDataFlags(cmd)
	model := addModelFlags(cmd)
	asJSON := addJSONFlag(cmd)
	var o dcbn.EvaluateOptions
	flags := cmd.Flags()
	flags.IntVar(&o.Horizon, "horizon", 12, "the `steps` of each forecast; the last one ends with the data")
	flags.IntVar(&o.Origins, "origins", 0, "the `number` of forecasts (default what the last quarter holds, up to 20)")
	flags.IntVar(&o.Every, "every", 0, "`rows` from one origin to the next (default the horizon)")
	flags.IntVar(&o.Refit, "refit", 0, "`origins` between fits (default a quarter of them)")
	flags.IntVar(&o.Window, "window", 0, "most `rows` that each model is fitted to (default all earlier rows)")
	flags.IntVar(&o.Samples, "samples", 0, "the `paths` of each forecast (default 400)")
	flags.IntVar(&o.Period, "period", 0, "the `steps` of the naive cycle, and of MASE (default as the data show)")
	out := addOutput(cmd, "output", "", "write the scores of each series to this `file`")
	perStep := addOutput(cmd, "per-step", "", "write the scores of each step to this `file`")
	page := addOutput(cmd, "report", "", "write a report to this HTML `file`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if min(o.Horizon-1, o.Origins, o.Every, o.Refit, o.Window, o.Samples, o.Period) < 0 {
			return misusef("--horizon, --origins, --every, --refit, --window, --samples and --period count from 1")
		}
		set, err := data.read(paths, dataset.Options{})
		if err != nil {
			return err
		}
		o.Config, err = model.resolve(a.library().Catalog, dcbn.Config{}, func() (float64, error) { return set.Rate, nil })
		if err != nil {
			return err
		}
		e, err := a.library().Evaluate(cmd.Context(), set, o)
		if err != nil {
			return err
		}
		err = errors.Join(out.table(e.SeriesTable()), perStep.table(e.StepTable()), page.write(e.WriteReport))
		if err != nil || out.printed() || perStep.printed() || page.printed() {
			return err
		}
		if *asJSON {
			e.Fans = nil
			return printJSON(e)
		}
		printForecasts(e.Outcome)
		return nil
	}
	return cmd
}
