package main

import (
	"strings"

	"github.com/spf13/cobra"
)

// variables collects --var flags. pflag's own map type would split a value at
// its commas.
type variables map[string]string

func (v variables) String() string { return "" }
func (v variables) Type() string   { return "NAME=VALUE" }

func (v variables) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	v[name] = value
	if !ok {
		return misusef("write NAME=VALUE")
	}
	return nil
}

func addVarFlag(cmd *cobra.Command) *variables {
	v := variables{}
	cmd.Flags().Var(v, "var", "set one of the spec's variables")
	return &v
}
