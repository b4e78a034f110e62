package main

import (
	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query/scenario"
)

// optionsFor returns the options with which to read data for a model: its own,
// overridden by the flags. Its columns are found by name.
func (f *dataFlags) optionsFor(m *dcbn.Model) (dataset.Options, error) {
	o, err := f.options(m.Data)
	o.Columns, o.Exclude = m.Columns, nil
	return o, err
}

// readFor reads data for a model. What was worth a warning was so when it was
// fitted, and is not repeated.
func (f *dataFlags) readFor(m *dcbn.Model, paths []string,
	read func([]string, dataset.Options) (*dataset.Set, error)) (*dataset.Set, error) {
	o, err := f.optionsFor(m)
	if err != nil {
		return nil, err
	}
	set, err := read(paths, o)
	if err != nil {
		return nil, err
	}
	if !m.Fitted(set) {
		warnOf(set.Notes)
	}
	tellReading(set)
	return set, nil
}

// open loads the model of args[0], and reads the data of the other arguments, if there are any.
func (a *app) open(args []string, f *dataFlags,
	read func([]string, dataset.Options) (*dataset.Set, error)) (*dcbn.Model, *dataset.Set, error) {
	m, err := a.library().Load(args[0])
	if err != nil || len(args) == 1 {
		return m, nil, err
	}
	set, err := f.readFor(m, args[1:], read)
	return m, set, err
}

func addSeedFlag(cmd *cobra.Command) *uint64 {
	return cmd.Flags().Uint64("seed", 0, "the seed of all that is random")
}

// addAssumptionFlags returns the function that reads --given and --do.
func addAssumptionFlags(cmd *cobra.Command) func() ([]scenario.Assumption, error) {
	given := cmd.Flags().StringArray("given", nil,
		"observe `NAME@STEP=VALUE`; for a model of returns, VALUE is a price or a change such as -10%")
	do := cmd.Flags().StringArray("do", nil, "impose `NAME@STEP=VALUE`, which moves its effects and not its causes")
	return func() (all []scenario.Assumption, err error) {
		for k, text := range append(*given, *do...) {
			a, err := scenario.ParseAssumption(text, k >= len(*given))
			if err != nil {
				return nil, misuse{err}
			}
			all = append(all, a)
		}
		return all, nil
	}
}
