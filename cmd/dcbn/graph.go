package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/sdk"
)

func init() { commands = append(commands, graphCommand) }

func graphCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph MODEL.json...",
		Short: "Write a model's graph, or the consensus of several",
		Example: `  dcbn graph model.json
  dcbn graph model.json --format svg --fdr 0.05 -o graph.svg
  dcbn graph session-*.json --confidence 0.75`,
		Args: cobra.MinimumNArgs(1),
	}
	format := cmd.Flags().String("format", "csv", "csv, dot, graphml or svg")
	initial := cmd.Flags().Bool("initial", false, "write G0, the graph of the first slice")
	confidence := cmd.Flags().Float64("confidence", 0,
		"keep edges that this `share` of draws or models hold (default all of one model, 0.5 of several)")
	fdr := cmd.Flags().Float64("fdr", 1, "keep edges up to this false discovery `rate`")
	out := addOutputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		write, ok := graph.Formats[*format]
		if !ok {
			return misusef("--format must be csv, dot, graphml or svg, not %q", *format)
		}
		if err := notAnInput(*out, paths); err != nil {
			return err
		}
		var all graph.Graph
		var graphs [][]sdk.Edge
		for _, path := range paths {
			m, err := a.library().Load(path)
			if err != nil {
				return err
			}
			g, err := m.Graph(*initial)
			if err != nil {
				return err
			}
			if (*fdr < 1 || *confidence > 0 && len(paths) == 1) && len(g.Edges) > 0 && g.Edges[0].Confidence == nil {
				return misusef("%s has no confidences; fit it with --bootstrap 100", path)
			}
			g.Edges = slices.DeleteFunc(g.Edges, func(e sdk.Edge) bool { return e.Q != nil && *e.Q > *fdr })
			graphs = append(graphs, g.Edges)
			all.Edges = g.Edges
			all.Note = g.Note
			known := all.Names
			all.Names = append(all.Names, slices.DeleteFunc(g.Names, func(name string) bool {
				return slices.Contains(known, name)
			})...)
		}
		if len(graphs) > 1 {
			if !cmd.Flags().Changed("confidence") {
				*confidence = 0.5
			}
			all.Edges = stability.Consensus(graphs, *confidence)
		}
		all.Edges = slices.DeleteFunc(all.Edges, func(e sdk.Edge) bool {
			return e.Confidence != nil && *e.Confidence < *confidence
		})
		if all.Note != "" && *format == "csv" {
			warn("%s", all.Note)
		}
		return output(*out, func(w io.Writer) error { return write(all, w) })
	}
	return cmd
}
