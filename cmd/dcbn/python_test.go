package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dcbn/dcbn/internal/check"
)

// TestPythonKeywords holds the Python package's keywords to the flags. DCBN_UPDATE=1 writes them.
func TestPythonKeywords(t *testing.T) {
	const path = "../../python/dcbn/keywords.py"
	want := pythonKeywords(rootCommand(&app{}))
	if os.Getenv("DCBN_UPDATE") != "" {
		check.NoError(t, os.WriteFile(path, []byte(want), 0o666))
	}
	if string(check.Must(os.ReadFile(path))) != want {
		t.Error("the Python keywords are not the flags; run DCBN_UPDATE=1 go test ./cmd/dcbn -run TestPythonKeywords")
	}
}

// shellOnly lists the commands that Python has no call for.
var shellOnly = []string{"init", "validate", "fmt", "status", "families", "plugin", "version"}

// pythonKeywords declares a TypedDict for each command, over those of the flags that commands share.
func pythonKeywords(root *cobra.Command) string {
	type class struct {
		name   string
		fields map[string]string
	}
	flagsOf := func(add func(*cobra.Command)) map[string]string {
		cmd := &cobra.Command{}
		add(cmd)
		return pythonFields(cmd.Flags())
	}
	shared := []class{
		{"_Reading", flagsOf(func(cmd *cobra.Command) { addDataFlags(cmd) })},
		{"_Modelling", flagsOf(func(cmd *cobra.Command) { addModelFlags(cmd) })},
	}
	var b strings.Builder
	b.WriteString(`"""The keywords of each command. Generated from its flags by TestPythonKeywords: do not edit."""` +
		"\n\nfrom typing import TypedDict\n\nfrom . import _kinds as kind\n")
	declare := func(c class, bases ...string) {
		fmt.Fprintf(&b, "\n\nclass %s(%s, total=False):\n", c.name, strings.Join(bases, ", "))
		for _, name := range slices.Sorted(maps.Keys(c.fields)) {
			fmt.Fprintf(&b, "    %s: %s\n", name, c.fields[name])
		}
		if len(c.fields) == 0 {
			b.WriteString("    pass\n")
		}
	}
	declare(class{"_Common", pythonFields(root.PersistentFlags())}, "kind.Served")
	for _, c := range shared {
		declare(c, "TypedDict")
	}
	for _, cmd := range root.Commands() {
		if slices.Contains(shellOnly, cmd.Name()) {
			continue
		}
		own := class{strings.ToUpper(cmd.Name()[:1]) + cmd.Name()[1:], pythonFields(cmd.Flags())}
		bases := []string{"_Common"}
		for _, base := range shared {
			rest := maps.Clone(own.fields)
			maps.DeleteFunc(rest, func(name, kind string) bool { return base.fields[name] == kind })
			if len(rest)+len(base.fields) == len(own.fields) {
				own.fields, bases = rest, append(bases, base.name)
			}
		}
		declare(own, bases...)
	}
	return b.String()
}

// pythonFields returns the type of each keyword. The package itself sets the flags of the main result.
func pythonFields(flags *pflag.FlagSet) map[string]string {
	fields := map[string]string{}
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden || slices.Contains([]string{"output", "json", "format", "tables"}, f.Name) {
			return
		}
		name := strings.ReplaceAll(f.Name, "-", "_")
		if slices.Contains([]string{"from", "class", "in", "as", "is", "global", "lambda", "with"}, name) {
			name += "_"
		}
		fields[name] = pythonType(f)
	})
	return fields
}

func pythonType(f *pflag.Flag) string {
	placeholder, _ := pflag.UnquoteUsage(f)
	switch kind := f.Value.Type(); {
	case kind == "file":
		return "kind.Output"
	case kind == "bool":
		return "bool"
	case kind == "float64":
		return "float"
	case kind == "int" || kind == "uint64":
		return "int"
	case placeholder == "file":
		return "kind.Input"
	case strings.HasSuffix(kind, "Slice"):
		return "kind.Listed"
	case kind == "stringArray" || strings.Contains(placeholder, "="):
		return "kind.Repeated"
	}
	return "kind.Value"
}
