package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/table"
)

// stdout is standard output. All that commands print goes through it, so that a failed write fails the command.
var stdout checkedOutput

type checkedOutput struct{ err error }

func (o *checkedOutput) Write(p []byte) (n int, err error) {
	if o.err == nil {
		n, o.err = os.Stdout.Write(p)
	}
	return n, o.err
}

func printf(format string, args ...any) { _, _ = fmt.Fprintf(&stdout, format, args...) }

// printResult prints a result as JSON or else in words, unless it holds a number that is not finite.
func printResult(result any, asJSON bool, words func()) error {
	if _, err := json.Marshal(result); err != nil {
		return fmt.Errorf("the result is not finite: %w", table.ErrNotFinite)
	}
	if asJSON {
		return printJSON(result)
	}
	words()
	return nil
}

func printJSON(value any) error {
	encoder := json.NewEncoder(&stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printTable prints rows under a header. The first labels columns are text, and the others numbers.
func printTable(labels int, header []string, rows [][]string) {
	printf("%s\n", table.Align(header, rows, func(column int) bool { return column < labels }))
}

const standard = "-"

// output is the value of a flag that names a file to write. Commands write through nothing else, so the guard knows
// all their files. An output that was not asked for writes nothing.
type output struct {
	path string
	// gaps says that its table may have empty cells.
	gaps bool
}

// whole lists the commands whose tables have a number in every cell.
var whole = []string{"forecast", "simulate", "risk"}

func (o *output) String() string { return o.path }
func (o *output) Type() string   { return "file" }

func (o *output) Set(path string) error {
	if path == "" {
		return misusef("give a file, or - for standard output")
	}
	if slices.Contains([]string{"/dev/stdout", "/dev/fd/1"}, path) {
		path = standard
	}
	o.path = path
	return nil
}

// addOutput adds the flag of a file to write. The one named output is also -o.
func addOutput(cmd *cobra.Command, name, path, usage string) *output {
	o := &output{path: path, gaps: !slices.Contains(whole, cmd.Name())}
	shorthand := ""
	if name == "output" {
		shorthand = "o"
	}
	cmd.Flags().VarP(o, name, shorthand, usage)
	return o
}

// addTableOutput adds -o to a command whose result is a table.
func addTableOutput(cmd *cobra.Command) *output {
	o := addOutput(cmd, "output", "", "write to this `file`, as Parquet if it ends in .parquet (default standard output)")
	o.path = standard
	return o
}

func addJSONFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

func (o *output) wanted() bool { return o.path != "" }

// printed says that the output takes standard output, where nothing else may then go.
func (o *output) printed() bool { return o.path == standard }

func (o *output) write(write func(io.Writer) error) error {
	switch o.path {
	case "":
		return nil
	case standard:
		return write(&stdout)
	}
	return atomicfile.Write(o.path, write)
}

func (o *output) table(t *dcbn.Table) error { return o.stream(t.Stream()) }

// stream writes a file in the format of its name. It gives a pipe CSV, and a terminal aligned columns. A result that
// is not finite is an error.
func (o *output) stream(rows dcbn.Stream) error {
	rows = rows.Finite(o.gaps)
	switch {
	case !o.wanted():
		return nil
	case !o.printed():
		return rows.Save(o.path)
	case term.IsTerminal(int(os.Stdout.Fd())):
		return rows.WriteText(&stdout)
	}
	return rows.WriteCSV(&stdout)
}

// outputFolder is the value of a flag that names a folder of results.
type outputFolder string

func (f *outputFolder) String() string { return string(*f) }
func (f *outputFolder) Type() string   { return "folder" }

func (f *outputFolder) Set(path string) error {
	*f = outputFolder(path)
	return nil
}

func addOutputFolder(cmd *cobra.Command, path string) *string {
	cmd.Flags().Var((*outputFolder)(&path), "out", "the output `folder`")
	return &path
}
