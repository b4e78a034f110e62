package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/cmd/dcbn/internal/scaffold"
	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

func pluginCommand(*app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plugin",
		Short:   "Start a plugin, or test one",
		Example: "  dcbn plugin new plackett\n  dcbn plugin check ./dcbn-plugin-plackett",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return misusef("say what to do: new or check") },
	}
	cmd.AddCommand(pluginNewCommand(), pluginCheckCommand())
	return cmd
}

func pluginNewCommand() *cobra.Command {
	var project scaffold.Project
	var dir string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Write the project of a new family, which builds and passes its checks as it is",
		Example: "  dcbn plugin new plackett\n  dcbn plugin new logistic --kind marginal --lang python",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			project.Name = args[0]
			if err := project.Check(); err != nil {
				return misuse{err}
			}
			if err := checkNotBuiltIn(project.Kind, project.Name); err != nil {
				return misuse{err}
			}
			dir = cmp.Or(dir, project.Program())
			if err := project.Write(dir, dcbn.SDKSource()); err != nil {
				return err
			}
			printf("Wrote %s. Next:\n\n  cd %[1]s\n  %s\n", dir, strings.Join(project.Commands(), "\n  "))
			return nil
		},
	}
	cmd.Flags().StringVar((*string)(&project.Kind), "kind", "copula", "copula, marginal, scorer or filter")
	cmd.Flags().StringVar(&project.Language, "lang", "go", "go or python")
	cmd.Flags().StringVar(&dir, "dir", "", "the `folder` to create (default dcbn-plugin-NAME)")
	return cmd
}

func pluginCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check PATH",
		Short:   "Test the mathematics of each family in a plugin, and print its SHA-256",
		Example: "  dcbn plugin check bin/dcbn-plugin-archimedean",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			plugin := host.Only(args[0])
			defer plugin.Close()
			defer context.AfterFunc(cmd.Context(), plugin.Close)()
			families, err := plugin.Families()
			if err != nil {
				return err
			}
			failed := 0
			for _, family := range families {
				info := family.Info()
				err := cmp.Or(checkNotBuiltIn(info.Kind, info.Name), sdktest.Check(family))
				if cmd.Context().Err() != nil {
					return cmd.Context().Err()
				}
				if err == nil {
					printf("ok    %s %s\n", info.Kind, info.Name)
					continue
				}
				failed++
				printf("FAIL  %s %s\n      %s\n", info.Kind, info.Name, strings.ReplaceAll(err.Error(), "\n", "\n      "))
			}
			if failed > 0 {
				return fmt.Errorf("%s: %d of %d families failed", args[0], failed, len(families))
			}
			sums, err := plugin.Checksums()
			for _, sum := range sums {
				printf("sha256 = %q\n", sum)
			}
			return err
		},
	}
}

func checkNotBuiltIn(kind sdk.Kind, name string) error {
	if _, err := dcbn.Builtins().Find(kind, name); err == nil {
		return fmt.Errorf("dcbn has a %s named %q of its own, which it would always prefer; choose another name", kind, name)
	}
	return nil
}
