package main

import (
	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
)

func imputeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "impute MODEL.json DATA...",
		Short: "Fill gaps from the past, the future and the other variables",
		Long:  "Write the data in their own units, with each gap at its median given all else, or at a joint draw.",
		Example: `  dcbn impute model.json gaps.csv -o filled.csv --intervals intervals.csv
  dcbn impute model.json gaps.csv --draws 20 -o draws.csv`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	out := addTableOutput(cmd)
	var ask dcbn.ImputeOptions
	cmd.Flags().Float64Var(&ask.Level, "level", 0.9, "the `probability` of each interval")
	cmd.Flags().IntVar(&ask.Draws, "draws", 0, "write `N` completed copies, one after another, instead of the medians")
	cmd.Flags().IntVar(&ask.Particles, "samples", 0, "particles where the process is not Gaussian (default: up to 1000)")
	intervals := addOutput(cmd, "intervals", "", "write each gap's median, mean and interval to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(ask.Level > 0 && ask.Level < 1) || ask.Draws < 0 || ask.Draws > 10000 || ask.Particles > 1e6 {
			return misusef("--level must be between 0 and 1, --draws at most 10000 and --samples at most a million")
		}
		m, set, err := a.open(args, data, dataset.ReadRaw)
		if err != nil {
			return err
		}
		ask.Seed = *seed
		result, err := dcbn.Impute(cmd.Context(), m, set, ask)
		if err == nil && intervals.wanted() {
			err = intervals.table(result.Intervals())
		}
		if err != nil {
			return err
		}
		if result.Draws != nil {
			return out.stream(result.Draws)
		}
		if tellsReading() {
			message{Kind: "reading", Reading: result.Origins}.send()
		}
		return out.table(result.Table())
	}
	return cmd
}
