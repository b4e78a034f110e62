package main

import (
	"fmt"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/stability"
)

func fitCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit DATA... -o MODEL.json",
		Short: "Fit one model and save it",
		Example: `  dcbn fit weather.csv -o model.json
  dcbn fit prices.csv --prepare log_returns --auto -o model.json
  dcbn fit 'sessions/*.csv' --lags 1,2 --copula student --bootstrap 100 -o model.json
  dcbn fit --spec dow.hcl --model dcbn -o model.json`,
	}
	data, flags := addDataFlags(cmd), addModelFlags(cmd)
	out := addOutput(cmd, "output", "", "the model `file` to write")
	bootstrap := addBootstrapFlags(cmd)
	specPath := cmd.Flags().String("spec", "", "take the model, and the data unless given, from this spec `file`")
	name := cmd.Flags().String("model", "", "the `name` of the spec's model, with sweep values as in dcbn/parents=4")
	variables := addVarFlag(cmd)
	_ = cmd.MarkFlagRequired("output")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		var base dcbn.Config
		var options dataset.Options
		if *specPath != "" {
			s, err := a.library().ReadSpec(*specPath, *variables)
			if err != nil {
				return err
			}
			if err := protectSpec(cmd, s); err != nil {
				return err
			}
			if base, err = s.Config(*name); err != nil {
				return misuse{err}
			}
			options = s.Data
			if len(paths) == 0 {
				paths = s.Files
			}
			if s.Events != nil && s.Events.Column != "" {
				options.Exclude = append(options.Exclude, s.Events.Column)
			}
		}
		if len(paths) == 0 {
			return misusef("give the data files, or a --spec")
		}
		read := sync.OnceValues(func() (*dataset.Set, error) { return data.read(paths, options) })
		config, err := flags.resolve(a.library().Catalog, base, rateOf(read))
		if err != nil {
			return err
		}
		set, err := read()
		if err != nil {
			return err
		}
		m, err := a.library().FitWithConfidence(cmd.Context(), set, config, *bootstrap)
		if err != nil {
			return err
		}
		if err := out.write(m.Write); err != nil {
			return err
		}
		summarize(m)
		noteLeftOut(set)
		return nil
	}
	return cmd
}

func addBootstrapFlags(cmd *cobra.Command) *stability.Bootstrap {
	b := &stability.Bootstrap{}
	cmd.Flags().IntVar(&b.Count, "bootstrap", 0, "give each edge, and its direction, a confidence from `N` draws")
	cmd.Flags().IntVar(&b.Block, "block", 0, "`rows` in a block of the bootstrap (default twice the root of their number)")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if b.Count < 0 || b.Count > 100000 || b.Block < 0 {
			return misusef("--bootstrap must be between 0 and 100000, and --block a number of rows")
		}
		return nil
	}
	return b
}

func rateOf(read func() (*dataset.Set, error)) func() (float64, error) {
	return func() (float64, error) {
		set, err := read()
		if err != nil {
			return 0, err
		}
		return set.Rate, nil
	}
}

// summarize says what was fitted. The model itself may be on standard output.
func summarize(m *dcbn.Model) {
	size := fmt.Sprintf("%d variables and %d rows", len(m.Variables), m.Rows)
	if g, err := m.Graph(false); err == nil {
		size += fmt.Sprintf(", with %d edges", len(g.Edges))
	}
	note("Fitted %s.", size)
	for _, finding := range m.Findings {
		note("  - %s", finding)
	}
	if len(m.Trials) > 0 {
		note("Of %d candidates, auto chose: %s.", len(m.Trials), m.Description)
		return
	}
	note("Model: %s.", m.Description)
}

// noteLeftOut names the columns that are not modelled, but for the clock and for those that --columns passed over,
// which may be thousands.
func noteLeftOut(set *dataset.Set) {
	for _, line := range byReason(set.LeftOut) {
		if !strings.HasPrefix(line, "not among") && !strings.HasPrefix(line, "the time") {
			note("Left out, as %s", line)
		}
	}
}
