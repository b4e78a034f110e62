package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/option"
)

// dataFlags are the flags of every command that reads data.
type dataFlags struct {
	flags *pflag.FlagSet
	given dataset.Options
	long  string
}

func addDataFlags(cmd *cobra.Command) *dataFlags {
	defer groupFlags(cmd, "Reading the data")()
	f := &dataFlags{flags: cmd.Flags()}
	addOptions(f.flags, option.Fields(&f.given))
	f.flags.StringVar(&f.long, "long", "", "the columns `NAME,VALUE` of a table in long form")
	return f
}

// options returns base, overridden by the flags that were given.
func (f *dataFlags) options(base dataset.Options) (dataset.Options, error) {
	given := option.Fields(&f.given)
	for k, field := range option.Fields(&base) {
		if f.flags.Changed(field.Flag()) {
			field.Set(given[k])
		}
	}
	if f.flags.Changed("transpose") {
		base.Upright = !base.Transpose
	}
	if f.flags.Changed("long") {
		base.LongName, base.LongValue, _ = strings.Cut(f.long, ",")
	}
	for _, list := range []*[]string{&base.Columns, &base.Exclude, &base.Prepare} {
		*list = slices.Clone(*list)
		for i, item := range *list {
			(*list)[i] = strings.TrimSpace(item)
		}
	}
	if err := base.Check(); err != nil {
		return base, misuse{err}
	}
	return base, nil
}

// read reads the data and prints their warnings.
func (f *dataFlags) read(paths []string, base dataset.Options) (*dataset.Set, error) {
	o, err := f.options(base)
	if err != nil {
		return nil, err
	}
	set, err := dataset.Read(paths, o)
	if err != nil {
		return nil, err
	}
	warnOf(set.Notes)
	return set, nil
}
