package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
)

func classifyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "classify DATA... --class LABEL=MODEL.json...",
		Short: "Label each recording by the model that makes it most likely",
		Long: "Write each recording's most probable label, and the posterior of every label. Several models may share a " +
			"label; all models are equally likely beforehand.",
		Example: `  dcbn classify 'new/*.txt' --class walk=walk.json --class run=run.json
  dcbn classify new.txt --class calm=sit.json --class calm=stand.json --class active=run.json`,
		Args: cobra.MinimumNArgs(1),
	}
	data, out := addDataFlags(cmd), addTableOutput(cmd)
	classes := cmd.Flags().StringArray("class", nil, "a class, as `LABEL=file` with the file of its model")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		var labels []string
		var models []*dcbn.Model
		for _, class := range *classes {
			label, path, ok := strings.Cut(class, "=")
			if !ok || label == "" {
				return misusef("--class %q: write LABEL=MODEL.json", class)
			}
			m, err := a.library().Load(path)
			if err != nil {
				return err
			}
			labels = append(labels, label)
			models = append(models, m)
		}
		if len(slices.Compact(slices.Clone(labels))) < 2 {
			return misusef("give at least two labels with --class")
		}
		set, err := data.readFor(models[0], paths, dataset.Read)
		if err != nil {
			return err
		}
		t, err := dcbn.Classify(cmd.Context(), models, labels, set)
		if err != nil {
			return err
		}
		return out.table(t)
	}
	return cmd
}
