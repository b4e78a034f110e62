package main

import (
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/table"
)

func init() { commands = append(commands, imputeCommand) }

func imputeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "impute MODEL.json DATA...",
		Short: "Fill gaps from the past, the future and the other variables",
		Long:  "Write the data in their own units, with each gap at its median given all else, or at a joint draw.",
		Example: `  dcbn impute model.json gaps.csv -o filled.csv --intervals intervals.csv
  dcbn impute model.json gaps.csv --draws 20 -o draws.csv`,
		Args: cobra.MinimumNArgs(2),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	out := addOutputFlag(cmd)
	var ask query.Imputation
	cmd.Flags().Float64Var(&ask.Level, "level", 0.9, "the `probability` of each interval")
	cmd.Flags().IntVar(&ask.Draws, "draws", 0, "write `N` completed copies, one after another, instead of the medians")
	cmd.Flags().IntVar(&ask.Particles, "samples", 0, "particles where the model is not Gaussian (default 1000)")
	intervals := cmd.Flags().String("intervals", "", "write each gap's median, mean and interval to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(ask.Level > 0 && ask.Level < 1) || ask.Draws < 0 || ask.Draws > 10000 || ask.Particles > 1e6 {
			return misusef("--level must be between 0 and 1, --draws at most 10000 and --samples at most a million")
		}
		m, raw, err := a.open(args, data, *out, dataset.ReadRaw)
		if err = errors.Join(err, notAnInput(*intervals, args)); err != nil {
			return err
		}
		ask.Seed = *seed
		gaps, err := query.Impute(cmd.Context(), m, raw, ask)
		if err == nil && *intervals != "" {
			err = output(*intervals, func(w io.Writer) error { return writeIntervals(w, raw, gaps) })
		}
		if err != nil {
			return err
		}
		if ask.Draws == 0 {
			return output(*out, query.Fill(raw, gaps, func(g *query.Gap) float64 { return g.Quantiles[1] }).WriteCSV)
		}
		return output(*out, func(w io.Writer) error { return writeDraws(w, raw, gaps, ask.Draws) })
	}
	return cmd
}

func writeIntervals(w io.Writer, set *dataset.Set, gaps []*query.Gap) error {
	t := table.NewWriter(w, "sequence", "time", "variable", "median", "mean", "low", "high", "mc_error")
	sequences := set.Sequences
	for _, g := range gaps {
		for g.Row >= sequences[0].End {
			sequences = sequences[1:]
		}
		t.Text(sequences[0].Name, set.TimeLabel(g.Row), g.Name).Float(g.Quantiles[1], g.Mean,
			g.Quantiles[0], g.Quantiles[2], g.Error).End()
	}
	return t.Flush()
}

func writeDraws(w io.Writer, set *dataset.Set, gaps []*query.Gap, draws int) error {
	t := table.NewWriter(w, slices.Concat([]string{"draw", "sequence", "time"}, set.Names)...)
	for draw := range draws {
		filled := query.Fill(set, gaps, func(g *query.Gap) float64 { return g.Draws[draw] })
		for _, q := range set.Sequences {
			for row := q.Start; row < q.End; row++ {
				t.Text(strconv.Itoa(draw+1), q.Name, set.TimeLabel(row))
				for _, column := range filled.Columns {
					t.Float(column[row])
				}
				t.End()
			}
		}
	}
	return t.Flush()
}
