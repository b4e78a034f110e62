package main

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/graph"
)

func graphCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph MODEL.json...",
		Short: "Write a model's graph, or the consensus of several",
		Example: `  dcbn graph model.json
  dcbn graph model.json --format svg --fdr 0.05 -o graph.svg
  dcbn graph model.json --hidden
  dcbn graph session-*.json --confidence 0.75`,
		Args: cobra.MinimumNArgs(1),
	}
	var o dcbn.GraphOptions
	format := cmd.Flags().String("format", "", "csv, dot, graphml or svg (default: as the output's name ends, or csv)")
	cmd.Flags().BoolVar(&o.Initial, "initial", false, "write G0, the graph of the first slice")
	confidence := cmd.Flags().Float64("confidence", 0,
		"keep edges that this `share` of draws or models hold (default all of one model, 0.5 of several)")
	o.FDR = cmd.Flags().Float64("fdr", 1, "keep edges up to this false discovery `rate`")
	all := cmd.Flags().Bool("all", false, "score every ordered pair, joined or not")
	hidden := cmd.Flags().Bool("hidden", false, "write the loadings of the hidden factors")
	cmd.MarkFlagsMutuallyExclusive("all", "hidden")
	places := addPositionsFlag(cmd)
	out := addTableOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if ending := strings.TrimPrefix(filepath.Ext(out.path), "."); *format == "" && graph.Formats[ending] != nil {
			*format = ending
		}
		*format = cmp.Or(*format, "csv")
		draw, ok := graph.Formats[*format]
		if !ok {
			return misusef("--format must be csv, dot, graphml or svg, not %q", *format)
		}
		if (*all || *hidden) && *format != "csv" {
			return misusef("--all and --hidden write tables, not %s", *format)
		}
		if *hidden && len(paths) > 1 {
			return misusef("--hidden takes one model, since each has factors of its own")
		}
		if cmd.Flags().Changed("confidence") {
			o.Confidence = confidence
		}
		models := make([]*dcbn.Model, len(paths))
		for k, path := range paths {
			if models[k], err = a.library().Load(path); err != nil {
				return err
			}
		}
		g, err := dcbn.Graph(models, o)
		if err != nil {
			return err
		}
		if g.Positions, err = dataset.ReadPositions(*places, g.Names); err != nil {
			return err
		}
		if *format != "csv" {
			return out.write(func(w io.Writer) error { return draw(g, w) })
		}
		if g.Note != "" {
			warn("%s", g.Note)
		}
		switch {
		case *all:
			return out.table(g.Ranking())
		case *hidden:
			return out.table(g.Loadings())
		}
		return out.table(g.Table())
	}
	return cmd
}
