package main

import (
	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
)

func simulateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate MODEL.json [HISTORY] --steps N",
		Short: "Draw new sequences from a model",
		Long: "Draw new sequences, from G0 or after a history. After a history of prices they are prices; " +
			"otherwise they are in the model's units.",
		Example: `  dcbn simulate model.json --steps 365 --seed 1
  dcbn simulate model.json prices.csv --steps 10 --sequences 1000 -o paths.csv
  dcbn simulate model.json prices.csv --steps 2500 --given 'SPY@1..10=-20%' --drift 'SPY=6%/y'`,
		Args: cobra.MinimumNArgs(1),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	out := addTableOutput(cmd)
	var s dcbn.SimulateOptions
	assumptions := addAssumptionFlags(cmd, &s.Assumptions, &s.Drifts)
	cmd.Flags().IntVar(&s.Steps, "steps", 0, "rows in each sequence")
	cmd.Flags().IntVar(&s.Sequences, "sequences", 1, "the number of sequences")
	_ = cmd.MarkFlagRequired("steps")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if s.Steps < 1 || s.Sequences < 1 {
			return misusef("--steps and --sequences must be at least 1")
		}
		if err := assumptions(); err != nil {
			return err
		}
		m, set, err := a.open(args, data, dataset.ReadRaw)
		if err != nil {
			return err
		}
		s.Seed = *seed
		simulation, err := dcbn.Simulate(cmd.Context(), m, set, s)
		if err != nil {
			return err
		}
		warnOf(simulation.Warnings)
		return out.stream(simulation.Stream)
	}
	return cmd
}
