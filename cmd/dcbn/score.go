package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
)

func scoreCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "score MODEL.json DATA...",
		Short:   "Say how likely data are under a model, in all or row by row",
		Example: "  dcbn score model.json new.csv\n  dcbn score model.json new.csv --per-row anomalies.csv",
		Args:    cobra.MinimumNArgs(2),
	}
	data, asJSON := addDataFlags(cmd), addJSONFlag(cmd)
	perRow := addOutput(cmd, "per-row", "", "write each row's bits and tail probabilities to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, set, err := a.open(args, data, dataset.Read)
		if err != nil {
			return err
		}
		total, err := dcbn.Score(cmd.Context(), m, set, dcbn.ScoreOptions{PerRow: perRow.wanted()})
		if err != nil {
			return err
		}
		if err := perRow.table(total.Rows); err != nil || perRow.printed() {
			return err
		}
		return printResult(total, *asJSON, func() { printScores(total) })
	}
	return cmd
}

func printScores(total *dcbn.Scores) {
	if total.BitsPerStep != nil {
		printf("%s bits per step, over %d steps\n", decimal(*total.BitsPerStep, 4), total.Steps)
	}
	printf("%s bits in all", decimal(total.TotalBits, 2))
	if total.Error > 0 {
		printf(", with a Monte Carlo error of %.2f from the gaps", total.Error)
	}
	printf("\n")
	printSpells(total.Spells)
}

// printSpells prints the longest, in the order of their rows.
func printSpells(spells []model.Spell) {
	const most = 20
	if len(spells) == 0 {
		return
	}
	printf("\nSpells that stand out:\n")
	shown := slices.Clone(spells)
	slices.SortStableFunc(shown, func(a, b model.Spell) int { return b.Rows - a.Rows })
	shown = shown[:min(len(shown), most)]
	slices.SortFunc(shown, func(a, b model.Spell) int { return a.Start - b.Start })
	for _, spell := range shown {
		printf("  %s\n", spell)
	}
	if len(spells) > most {
		printf("  and %d shorter ones, which --json lists\n", len(spells)-most)
	}
}
