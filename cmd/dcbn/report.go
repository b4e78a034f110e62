package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/internal/report"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report MODEL.json DATA...",
		Short:   "Write the report of one model on some data",
		Example: "  dcbn report model.json new.csv -o model.html",
		Args:    cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	out := cmd.Flags().StringP("output", "o", "report.html", "the HTML `file` to write")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, set, err := a.open(args, data, *out, dataset.Read)
		if err != nil {
			return err
		}
		software, err := a.library().Software()
		if err != nil {
			return err
		}
		results, err := experiment.Examine(cmd.Context(), filepath.Base(args[0]), m, set, software)
		if err != nil {
			return err
		}
		if results.InSample {
			warn("the model was fitted on these data, so its scores are flattering")
		}
		if err := output(*out, func(w io.Writer) error { return report.Results(w, results) }); err != nil || *out == "-" {
			return err
		}
		fmt.Println("The report is", *out)
		return nil
	}
	return cmd
}
