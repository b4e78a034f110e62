package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
)

func init() { commands = append(commands, scoreCommand) }

func scoreCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "score MODEL.json DATA...",
		Short:   "Say how likely data are under a model, in all or row by row",
		Example: "  dcbn score model.json new.csv\n  dcbn score model.json new.csv --per-row anomalies.csv",
		Args:    cobra.MinimumNArgs(2),
	}
	data, asJSON := addDataFlags(cmd), addJSONFlag(cmd)
	perRow := cmd.Flags().String("per-row", "", "write each row's bits and tail probability to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, set, err := a.open(args, data, *perRow, dataset.Read)
		if err != nil {
			return err
		}
		total, scores, err := query.Score(cmd.Context(), m, set, *perRow != "")
		if err == nil && *perRow != "" {
			err = output(*perRow, func(w io.Writer) error { return query.WriteRows(w, m, scores) })
		}
		if err != nil || *perRow == "-" {
			return err
		}
		if *asJSON {
			return printJSON(total)
		}
		if total.BitsPerStep != nil {
			fmt.Printf("%s bits per step, over %d steps\n", decimal(*total.BitsPerStep, 4), total.Steps)
		}
		fmt.Printf("%s bits in all", decimal(total.TotalBits, 2))
		if scores.Sampled {
			fmt.Printf(", with a Monte Carlo error of %.2f from the gaps", total.Error)
		}
		fmt.Println()
		return nil
	}
	return cmd
}
