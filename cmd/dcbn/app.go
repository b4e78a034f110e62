package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/atomicfile"
)

// app holds the flags and resources that all commands share.
type app struct {
	jobs       int
	pluginDirs []string
	opened     *dcbn.Library
	// unwinding is held by a command that must see an interruption through.
	unwinding sync.Mutex
	// cleanups run when the command has ended.
	cleanups []func()
}

func (a *app) close() {
	for _, cleanup := range a.cleanups {
		cleanup()
	}
}

// library returns the families, with the plugins that the user's flags reach.
func (a *app) library() *dcbn.Library {
	if a.opened == nil {
		a.opened = dcbn.Open(a.pluginDirs)
		a.cleanups = append(a.cleanups, a.opened.Close)
	}
	return a.opened
}

func warn(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "dcbn: warning: "+format+"\n", args...)
}

// output writes to the file at path, or to standard output if there is none.
func output(path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(os.Stdout)
	}
	return atomicfile.Write(path, write)
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// notAnInput refuses an output that would overwrite one of the inputs.
func notAnInput(out string, patterns []string) error {
	target, err := os.Stat(out)
	if err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // nothing is there to lose
	}
	paths, _ := dataset.Files(patterns) // reading reports a bad pattern
	for _, path := range paths {
		if input, err := os.Stat(path); err == nil && os.SameFile(input, target) {
			return misusef("%s is an input; write to another file", out)
		}
	}
	return nil
}

func addOutputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("output", "o", "", "write to this `file` (default standard output)")
}

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON")
}
