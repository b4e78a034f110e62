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

// addAssumptionFlags returns the function that reads --given, --do and --drift into the given lists.
func addAssumptionFlags(cmd *cobra.Command, assumptions *[]scenario.Assumption, drifts *[]scenario.Drift) func() error {
	given := cmd.Flags().StringArray("given", nil,
		"observe `NAME@STEP=VALUE`; VALUE is a level, or a change such as -10%, -25bp or +3")
	do := cmd.Flags().StringArray("do", nil, "impose `NAME@STEP=VALUE`, which moves its effects and not its causes")
	drift := cmd.Flags().StringArray("drift", nil,
		"set an expected return or change, `NAME=VALUE/y`, as in SPY=6%/y or Y*=0bp/y")
	return func() error {
		for _, text := range *drift {
			d, err := scenario.ParseDrift(text)
			if err != nil {
				return misuse{err}
			}
			*drifts = append(*drifts, d)
		}
		for k, text := range append(*given, *do...) {
			a, err := scenario.ParseAssumption(text, k >= len(*given))
			if err != nil {
				return misuse{err}
			}
			*assumptions = append(*assumptions, a)
		}
		return nil
	}
}
