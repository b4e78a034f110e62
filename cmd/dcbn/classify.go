package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/classify"
	"github.com/dcbn/dcbn/internal/table"
)

func init() { commands = append(commands, classifyCommand) }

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
	data, out := addDataFlags(cmd), addOutputFlag(cmd)
	classes := cmd.Flags().StringArray("class", nil, "a class, as `LABEL=MODEL.json`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		var labels, distinct, files []string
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
			files = append(files, path)
			models = append(models, m)
			if !slices.Contains(distinct, label) {
				distinct = append(distinct, label)
			}
		}
		if len(distinct) < 2 {
			return misusef("give at least two labels with --class")
		}
		if err := notAnInput(*out, slices.Concat(paths, files)); err != nil {
			return err
		}
		set, err := data.readFor(models[0], paths, dataset.Read)
		if err != nil {
			return err
		}
		names, posteriors, err := classify.Recordings(cmd.Context(), models, set)
		if err != nil {
			return err
		}
		return output(*out, func(w io.Writer) error {
			t := table.NewWriter(w, slices.Concat([]string{"sequence", "predicted"}, distinct)...)
			for k, posterior := range posteriors {
				predicted, _ := classify.Decide(labels, posterior)
				totals := make([]float64, len(distinct))
				for c, p := range posterior {
					totals[slices.Index(distinct, labels[c])] += p
				}
				t.Text(names[k], predicted).Float(totals...).End()
			}
			return t.Flush()
		})
	}
	return cmd
}
