package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/table"
)

func init() { commands = append(commands, forecastCommand) }

func forecastCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forecast MODEL.json DATA --horizon H",
		Short: "Predict the steps after the data, under assumptions if you like",
		Example: `  dcbn forecast model.json weather.csv --horizon 7
  dcbn forecast model.json weather.csv --horizon 3 --given wind@1=9 --quantiles 0.1,0.9
  dcbn forecast model.json prices.csv --horizon 10 --do 'SPY@1=-10%' --paths paths.csv`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	out := addOutputFlag(cmd)
	assumptions := addAssumptionFlags(cmd)
	var q query.Question
	cmd.Flags().IntVar(&q.Horizon, "horizon", 1, "the number of `steps`")
	cmd.Flags().Float64SliceVar(&q.Quantiles, "quantiles", []float64{0.05, 0.5, 0.95}, "the `levels` of the quantiles")
	cmd.Flags().IntVar(&q.Samples, "samples", 0,
		"paths to draw where the forecast is not exact (default 10000, or fewer for a large model)")
	cmd.Flags().BoolVar(&q.Changes, "changes", false,
		"keep returns or differences, instead of turning them back into prices")
	paths := cmd.Flags().String("paths", "", "write the sample paths to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if q.Assumptions, err = assumptions(); err != nil {
			return err
		}
		if err := errors.Join(q.Check(), notAnInput(*paths, args)); err != nil {
			return misuse{err}
		}
		m, h, err := a.history(args, data, *out, *seed)
		if err != nil {
			return err
		}
		warnIfExplosive(m)
		q.Seed, q.KeepPaths = *seed, *paths != ""
		p, err := query.Forecast(cmd.Context(), m, h, q)
		if err == nil && q.KeepPaths {
			err = output(*paths, func(w io.Writer) error { return writePaths(w, m.Columns, p) })
		}
		if err != nil {
			return err
		}
		warnOf(p.Warnings)
		return output(*out, func(w io.Writer) error { return writeForecast(w, m.Columns, q.Quantiles, p) })
	}
	return cmd
}

// timeColumn returns the header and the cell of a step's time, if there is one.
func timeColumn(p *query.Prediction, step int) (header, cell []string) {
	if p.Times == nil {
		return nil, nil
	}
	return []string{"time"}, p.Times[step : step+1]
}

func writeForecast(w io.Writer, names []string, levels []float64, p *query.Prediction) error {
	header := []string{"step", "variable", "mean"}
	for _, level := range levels {
		header = append(header, fmt.Sprintf("q%v", level))
	}
	time, _ := timeColumn(p, 0)
	t := table.NewWriter(w, slices.Concat(header, time, []string{"mc_error"})...)
	for step := range p.Summaries[0] {
		_, time := timeColumn(p, step)
		for j, name := range names {
			s := p.Summaries[j][step]
			t.Int(step + 1).Text(name).Float(s.Mean).Float(s.Quantiles...).Text(time...).Float(s.Error).End()
		}
	}
	return t.Flush()
}

func writePaths(w io.Writer, names []string, p *query.Prediction) error {
	time, _ := timeColumn(p, 0)
	t := table.NewWriter(w, slices.Concat([]string{"sequence", "step"}, time, names)...)
	for path := range p.Samples {
		for step := range p.Summaries[0] {
			_, time := timeColumn(p, step)
			t.Int(path + 1).Int(step + 1).Text(time...)
			for _, column := range p.Paths {
				t.Float(column[step*p.Samples+path])
			}
			t.End()
		}
	}
	return t.Flush()
}
