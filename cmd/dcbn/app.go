package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/dcbn/dcbn/internal/atomicfile"
)

// app holds the flags and resources that all commands share.
type app struct {
	jobs       int
	pluginDirs []string
	// cleanups run when the command has ended.
	cleanups []func()
}

func (a *app) close() {
	for _, cleanup := range a.cleanups {
		cleanup()
	}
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
