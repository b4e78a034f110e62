package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/sdk"
)

func familiesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "families",
		Short:   "List every family, built in or plugin, with its options",
		Example: "  dcbn families\n  dcbn families --plugin-dir ./bin --json",
		Args:    cobra.NoArgs,
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		registry := a.library().Registry
		families, failure := registry.All()
		var infos []sdk.Info
		var rows [][]string
		for _, kind := range []sdk.Kind{sdk.KindMarginal, sdk.KindCopula, sdk.KindFilter,
			sdk.KindProcess, sdk.KindScorer, sdk.KindSearch} {
			for k, family := range families {
				info := family.Info()
				if info.Kind != kind {
					continue
				}
				infos = append(infos, info)
				if k >= len(registry.Builtin()) {
					info.Summary += " (plugin)"
				}
				rows = append(rows, []string{string(kind), info.Name, info.Summary})
				for _, o := range info.Options {
					rows = append(rows, []string{"", "", fmt.Sprintf("  %s = %v: %s", o.Name, o.Default, o.Doc)})
				}
			}
		}
		if *asJSON {
			return errors.Join(printJSON(infos), failure)
		}
		printTable(3, []string{"kind", "name", "summary and options"}, rows)
		return failure
	}
	return cmd
}
