package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/table"
)

func init() { commands = append(commands, simulateCommand) }

func simulateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate MODEL.json [HISTORY] --steps N",
		Short: "Draw new sequences from a model",
		Long: "Draw new sequences, from G0 or after a history. After a history of prices they are prices; " +
			"otherwise they are in the model's units.",
		Example: `  dcbn simulate model.json --steps 365 --seed 1
  dcbn simulate model.json prices.csv --steps 10 --sequences 1000 -o paths.csv`,
		Args: cobra.MinimumNArgs(1),
	}
	data := addDataFlags(cmd)
	seed := addSeedFlag(cmd)
	out := addOutputFlag(cmd)
	var s query.Simulation
	cmd.Flags().IntVar(&s.Steps, "steps", 0, "rows in each sequence")
	cmd.Flags().IntVar(&s.Sequences, "sequences", 1, "the number of sequences")
	_ = cmd.MarkFlagRequired("steps")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if s.Steps < 1 || s.Sequences < 1 {
			return misusef("--steps and --sequences must be at least 1")
		}
		var m *dcbn.Model
		if m, s.History, err = a.history(args, data, *out, *seed); err != nil {
			return err
		}
		warnIfExplosive(m)
		s.Seed = *seed
		return output(*out, func(w io.Writer) error {
			var lead, times []string
			if s.Sequences > 1 {
				lead = append(lead, "sequence")
			}
			if s.History != nil {
				times = s.History.Set.FutureLabels(s.Steps)
				if times != nil {
					lead = append(lead, s.History.Set.TimeName)
				}
			}
			t := table.NewWriter(w, slices.Concat(lead, m.Columns)...)
			var leveler *query.Leveler
			return query.Simulate(cmd.Context(), m, s, func(b query.Block) error {
				if b.Start == 0 {
					leveler = query.NewLeveler(s.History)
				}
				for k := 0; leveler != nil && k < len(b.Columns); k++ {
					j, column := m.Index(m.Columns[k]), b.Columns[k]
					leveler.Accumulate(j, column, 1)
					leveler.Levels[j] = column[len(column)-1]
				}
				for i := range b.Columns[0] {
					if s.Sequences > 1 {
						t.Int(b.Sequence + 1)
					}
					if times != nil {
						t.Text(times[b.Start+i])
					}
					for _, column := range b.Columns {
						t.Float(column[i])
					}
					t.End()
				}
				return t.Flush()
			})
		})
	}
	return cmd
}

func warnIfExplosive(m *dcbn.Model) {
	if growth := query.Persistence(m); growth >= 1 {
		warn("the fitted process is not stationary: a disturbance grows %.4g times a step; "+
			"consider --prepare diff or log_returns", growth)
	}
}
