package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/spec"
	"github.com/dcbn/dcbn/specs"
)

func init() { commands = append(commands, initCommand) }

func initCommand(*app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init [DATA...]",
		Short:   "Write a commented spec that fits the data, or an example with its data",
		Example: "  dcbn init && dcbn run\n  dcbn init prices.csv\n  dcbn init 'emg/{subject}/*.txt' -o emg.hcl",
	}
	data := addDataFlags(cmd)
	out := cmd.Flags().StringP("output", "o", defaultSpec, "the spec `file` to write")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if _, err := os.Lstat(*out); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s exists; remove it, or choose another name with -o", *out)
		}
		if len(paths) == 0 {
			paths = []string{filepath.Join(filepath.Dir(*out), specs.WeatherName)}
			if err := create(paths[0], specs.Weather); err != nil {
				return err
			}
		}
		set, err := data.read(paths, dataset.Options{})
		if err != nil {
			return err
		}
		if err := create(*out, spec.Draft(*out, paths, set)); err != nil {
			return err
		}
		fmt.Printf("Wrote %s. Run it with: dcbn run %[1]s\n", *out)
		return nil
	}
	return cmd
}

// create writes a file, and refuses to replace a different one.
func create(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, data) {
		return fmt.Errorf("%s exists; move it first", path)
	}
	return output(path, func(w io.Writer) error { _, err := w.Write(data); return err })
}
