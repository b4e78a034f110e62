package main

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/atomicfile"
)

func fmtCommand(*app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fmt [SPEC.hcl...]",
		Short:   "Lay out specs in the usual way (default all in this folder)",
		Example: "  dcbn fmt\n  dcbn fmt --check specs/*.hcl",
	}
	check := cmd.Flags().Bool("check", false, "change nothing, and fail if a spec would change")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			paths, _ = filepath.Glob("*.hcl") // the pattern is well formed
		}
		changed := 0
		for _, path := range paths {
			source, formatted, err := spec.Format(path)
			if err == nil && !bytes.Equal(source, formatted) {
				printf("%s\n", path)
				changed++
				if !*check {
					err = atomicfile.Write(path, contents(formatted))
				}
			}
			if err != nil {
				return err
			}
		}
		if *check && changed > 0 {
			return fmt.Errorf("%d specs are not formatted; run dcbn fmt", changed)
		}
		return nil
	}
	return cmd
}
