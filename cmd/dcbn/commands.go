package main

import (
	"errors"
	"runtime"

	"github.com/spf13/cobra"
)

// rootCommand returns the program, with all of its commands.
func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "dcbn",
		Short:         "Learn the joint density and the dependence graph of time series that are not Gaussian",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if a.jobs < 0 {
				return misusef("--jobs must be positive, not %d", a.jobs)
			}
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			runtime.GOMAXPROCS(a.jobs)
			a.started = true
			return guard(cmd, args)
		},
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetOut(&stdout)
	root.SetFlagErrorFunc(explainValue)
	useGroupedHelp(root)
	flags := root.PersistentFlags()
	flags.IntVar(&a.jobs, "jobs", 0, "cores to use (default all)")
	flags.StringArrayVar(&a.pluginDirs, "plugin-dir", nil, "look for plugins in this `folder` too")

	add := func(heading string, commands ...func(*app) *cobra.Command) {
		root.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
		for _, command := range commands {
			cmd := command(a)
			cmd.GroupID = heading
			root.AddCommand(cmd)
		}
	}
	add("Learn from data", inspectCommand, fitCommand, evaluateCommand, spectrumCommand, backtestCommand)
	add("Use a model", forecastCommand, graphCommand, riskCommand, imputeCommand, simulateCommand, scoreCommand,
		classifyCommand, reportCommand, updateCommand)
	add("Compare models", initCommand, validateCommand, fmtCommand, runCommand, statusCommand)
	add("Extend", familiesCommand, pluginCommand)
	root.AddCommand(versionCommand(a))
	return root
}
