package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dcbn/dcbn/framework/dataset"
)

// dataFlags are the flags of every command that reads data.
type dataFlags struct {
	flags *pflag.FlagSet
	// overrides copy each flag's value into the options.
	overrides map[string]func(*dataset.Options)
	long      string
}

// bind defines a flag that overrides a field of the options.
func bind[T any](f *dataFlags, define func(string, T, string) *T, name, usage string, field func(*dataset.Options) *T) {
	var zero T
	value := define(name, zero, usage)
	f.overrides[name] = func(o *dataset.Options) { *field(o) = *value }
}

func addDataFlags(cmd *cobra.Command) *dataFlags {
	defer groupFlags(cmd, "Reading the data")()
	type options = dataset.Options
	flags := cmd.Flags()
	f := &dataFlags{flags: flags, overrides: map[string]func(*options){}}
	bind(f, flags.String, "time", "the time `column`, DATE,TIME for two, or none (default: found)",
		func(o *options) *string {
			return &o.Time
		})
	bind(f, flags.String, "sequence", "the `column` that tells recordings apart, or none (default: sequence)",
		func(o *options) *string {
			return &o.Sequence
		})
	bind(f, flags.StringSlice, "columns", "model only these `names` or globs", func(o *options) *[]string {
		return &o.Columns
	})
	bind(f, flags.StringSlice, "exclude", "leave out these `names` or globs", func(o *options) *[]string {
		return &o.Exclude
	})
	bind(f, flags.StringSlice, "missing", "further `marks` of a missing cell, such as -999", func(o *options) *[]string {
		return &o.Missing
	})
	bind(f, flags.StringSlice, "prepare",
		"`steps` to apply: log_returns, diff, standardize_each, detrend_each, downsample:N", func(o *options) *[]string {
			return &o.Prepare
		})
	bind(f, flags.Float64, "rate", "`rows` per second (default: from the file)", func(o *options) *float64 {
		return &o.Rate
	})
	bind(f, flags.String, "from", "the first `time` to keep", func(o *options) *string { return &o.From })
	bind(f, flags.String, "to", "the last `time` to keep", func(o *options) *string { return &o.To })
	flags.StringVar(&f.long, "long", "", "the columns `NAME,VALUE` of a table in long form")
	bind(f, flags.Bool, "transpose", "the variables are in rows", func(o *options) *bool { return &o.Transpose })
	bind(f, flags.String, "tags", "a CSV `file` of file names and their tags", func(o *options) *string { return &o.Tags })
	bind(f, flags.String, "sheet", "the `name` of the sheet to read in a workbook", func(o *options) *string {
		return &o.Sheet
	})
	bind(f, flags.String, "variable", "the `name` of the array to read in a MAT or NPZ file", func(o *options) *string {
		return &o.Variable
	})
	bind(f, flags.Int, "table", "the `number` of the table to read in a file with several", func(o *options) *int {
		return &o.Table
	})
	bind(f, flags.Int, "split", "start a new sequence after this many `rows`", func(o *options) *int { return &o.Split })
	bind(f, flags.String, "decimal", "the decimal `mark`: point or comma (default: found)", func(o *options) *string {
		return &o.Decimal
	})
	bind(f, flags.String, "date-order", "the `order` in dates like 01/02/03: dmy, mdy or ymd (default: found)",
		func(o *options) *string {
			return &o.DateOrder
		})
	bind(f, flags.Bool, "keep-flat", "keep long stretches in which no variable moves", func(o *options) *bool {
		return &o.KeepFlat
	})
	return f
}

// options returns base, overridden by the flags that were given.
func (f *dataFlags) options(base dataset.Options) (dataset.Options, error) {
	for name, override := range f.overrides {
		if f.flags.Changed(name) {
			override(&base)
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
