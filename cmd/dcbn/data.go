package main

import (
	"cmp"
	"os"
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
	if f.flags.Changed("exogenous") {
		base.Exogenous, _ = f.flags.GetStringSlice("exogenous")
	}
	for _, list := range []*[]string{&base.Exogenous, &base.Columns, &base.Exclude, &base.Prepare} {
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
	tellReading(set)
	return set, nil
}

// reading is how the data were read, for a program that gives results the labels of its own table.
type reading struct {
	Time     []string `json:"time"`
	Sequence []string `json:"sequence"`
	Long     string   `json:"long"`
	// Recordings gives a row of the files, from 1, for the name of each recording.
	Recordings map[string]int `json:"recordings"`
}

func tellsReading() bool { return jsonMessages && os.Getenv("DCBN_READING") != "" }

func tellReading(set *dataset.Set) {
	if !tellsReading() {
		return
	}
	set = set.AsRead()
	r := &reading{set.TimeColumns, set.SequenceColumns, set.LongName, map[string]int{}}
	for _, q := range set.Sequences {
		r.Recordings[q.Name] = cmp.Or(r.Recordings[q.Name], set.FileRow(q.Start)+1)
	}
	message{Kind: "reading", Reading: r}.send()
}
