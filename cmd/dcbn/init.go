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
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/specs"
)

func initCommand(*app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init [DATA...]",
		Short:   "Write a commented spec that fits the data, or an example with its data",
		Example: "  dcbn init && dcbn run\n  dcbn init prices.csv\n  dcbn init 'emg/{subject}/*.txt' -o emg.hcl",
	}
	data := addDataFlags(cmd)
	out := addOutput(cmd, "output", defaultSpec, "the spec `file` to write")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if _, err := os.Lstat(out.path); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s exists; remove it, or choose another name with -o", out.path)
		}
		if len(paths) == 0 {
			paths = []string{filepath.Join(filepath.Dir(out.path), specs.WeatherName)}
			if err := create(paths[0], specs.Weather); err != nil {
				return err
			}
		}
		set, err := data.read(paths, dataset.Options{})
		if err != nil {
			return err
		}
		if err := out.write(contents(spec.Draft(out.path, paths, set))); err != nil || out.printed() {
			return err
		}
		printf("Wrote %s. Run it with: dcbn run %[1]s\n", out.path)
		return nil
	}
	return cmd
}

// create writes a file, and refuses to replace a different one.
func create(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, data) {
		return fmt.Errorf("%s exists; move it first", path)
	}
	return atomicfile.Write(path, contents(data))
}

func contents(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}
