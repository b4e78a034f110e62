package main

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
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
		fields map[string]keyword
	}
	flagsOf := func(add func(*cobra.Command)) map[string]keyword {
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
		if len(c.fields) == 0 {
			b.WriteString("    pass\n")
			return
		}
		names := slices.Sorted(maps.Keys(c.fields))
		b.WriteString(`    """` + "\n")
		for _, name := range names {
			lines := strings.Split(text.WrapSoft(name+": "+c.fields[name].help, 110), "\n")
			for k, line := range lines {
				fmt.Fprintf(&b, "    %s%s\n", strings.Repeat("    ", min(k, 1)), strings.TrimSpace(line))
			}
		}
		b.WriteString(`    """` + "\n\n")
		for _, name := range names {
			fmt.Fprintf(&b, "    %s: %s\n", name, c.fields[name].kind)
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
			maps.DeleteFunc(rest, func(name string, k keyword) bool { return base.fields[name] == k })
			if len(rest)+len(base.fields) == len(own.fields) {
				own.fields, bases = rest, append(bases, base.name)
			}
		}
		declare(own, bases...)
	}
	return b.String()
}

// keyword is the type of one, and what it means.
type keyword struct{ kind, help string }

// pythonFields returns the keywords. The package itself sets the flags of the main result.
func pythonFields(flags *pflag.FlagSet) map[string]keyword {
	fields := map[string]keyword{}
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden || slices.Contains([]string{"output", "json", "format", "tables"}, f.Name) {
			return
		}
		name := strings.ReplaceAll(f.Name, "-", "_")
		if slices.Contains([]string{"from", "class", "in", "as", "is", "global", "lambda", "with"}, name) {
			name += "_"
		}
		_, help := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
			help += " (default " + regexp.MustCompile(`(\.\d*[1-9])0+`).ReplaceAllString(f.DefValue, "$1") + ")"
		}
		if pythonType(f) == "kind.Output" {
			help += "; or True, to have it returned"
		}
		fields[name] = keyword{pythonType(f), strings.Replace(help, "; repeat it", "; give a list", 1)}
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
