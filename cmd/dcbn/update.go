package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/atomicfile"
)

func updateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update MODEL.json DATA",
		Short: "Move a model on past new rows, without fitting it again",
		Long: "Move a model on past new rows, without fitting it again. The model keeps its last prices and its state, " +
			"so tomorrow needs only tomorrow's row.",
		Example: `  dcbn update model.json today.csv
  dcbn update model.json today.csv --holidays 2025-07-04 -o next.json`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	out := addOutput(cmd, "output", "", "save the model to this `file` (default: replace MODEL.json)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !out.wanted() {
			unlock, err := atomicfile.Lock(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			defer unlock()
		}
		m, set, err := a.open(args, data, dataset.ReadRaw)
		if err != nil {
			return err
		}
		next, warnings, err := dcbn.Update(cmd.Context(), m, set)
		if err != nil {
			return err
		}
		if next.End.Time == "" {
			return errors.New("the data have no time, so later rows could not be placed after them; " +
				"add a time column, or give each command the whole history")
		}
		warnOf(warnings)
		if out.wanted() {
			err = out.write(next.Write)
		} else {
			err = next.Save(args[0])
		}
		if err == nil {
			note("the model now ends at %s", next.End.Time)
		}
		return err
	}
	return cmd
}
