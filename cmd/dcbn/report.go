package main

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
)

func addPositionsFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("positions", "", "a `file` of name,x,y: draw the graph with the variables at those places")
}

func reportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report MODEL.json DATA...",
		Short:   "Write the report of one model on some data",
		Example: "  dcbn report model.json new.csv -o model.html",
		Args:    cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	out := addOutput(cmd, "output", "report.html", "the HTML `file` to write")
	places := addPositionsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, set, err := a.open(args, data, dataset.Read)
		if err != nil {
			return err
		}
		positions, err := dataset.ReadPositions(*places, m.Columns)
		if err != nil {
			return err
		}
		err = out.write(func(w io.Writer) error {
			warnings, err := a.library().Report(cmd.Context(), w, filepath.Base(args[0]), m, set, positions)
			warnOf(warnings)
			return err
		})
		if err != nil || out.printed() {
			return err
		}
		printf("The report is %s\n", out.path)
		return nil
	}
	return cmd
}
