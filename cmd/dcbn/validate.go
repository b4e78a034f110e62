package main

import (
	"github.com/spf13/cobra"
)

func validateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "validate [SPEC.hcl]",
		Short:   "Check a spec and its data, without fitting anything",
		Example: "  dcbn validate specs/weather.hcl",
		Args:    cobra.MaximumNArgs(1),
	}
	variables := addVarFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		plan, err := a.library().Plan(specPath(args), *variables)
		if err != nil {
			return err
		}
		warnOf(plan.Notes)
		printf("%s is valid: %d models in %d tasks.\n", specPath(args), len(plan.Spec.Models), len(plan.Tasks))
		return nil
	}
	return cmd
}
