package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const groupKey = "group"

// groupFlags puts the flags that are added before its result is called under a heading of their own in the help.
func groupFlags(cmd *cobra.Command, heading string) (end func()) {
	earlier := map[string]bool{}
	cmd.Flags().VisitAll(func(f *pflag.Flag) { earlier[f.Name] = true })
	return func() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !earlier[f.Name] && f.Annotations[groupKey] == nil {
				_ = cmd.Flags().SetAnnotation(f.Name, groupKey, []string{heading}) // the flag exists
			}
		})
	}
}

// groupedUsages lists a command's own flags, and then each group.
func groupedUsages(flags *pflag.FlagSet) string {
	const width = 120
	groups := map[string]*pflag.FlagSet{}
	flags.VisitAll(func(f *pflag.Flag) {
		heading := strings.Join(f.Annotations[groupKey], "")
		if groups[heading] == nil {
			groups[heading] = pflag.NewFlagSet(heading, pflag.ContinueOnError)
		}
		groups[heading].AddFlag(f)
	})
	var b strings.Builder
	for _, heading := range slices.Sorted(maps.Keys(groups)) {
		if heading != "" {
			b.WriteString("\n" + heading + ":\n")
		}
		b.WriteString(groups[heading].FlagUsagesWrapped(width))
	}
	return b.String()
}

func useGroupedHelp(root *cobra.Command) {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("grouped", groupedUsages)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "grouped .LocalFlags", 1))
}
