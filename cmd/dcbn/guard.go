package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/folder"
)

// guard runs before every command. It refuses a command line that would write over an input, write two outputs to one
// place, or lose its work for want of a place to write. The inputs are the arguments and the flags that pathsOf knows.
func guard(cmd *cobra.Command, args []string) error {
	outputs := outputsOf(cmd)
	for k, out := range outputs {
		if out.flag == "" {
			continue
		}
		if err := out.check(); err != nil {
			return err
		}
		for j, other := range outputs {
			if j != k && out.same(other) {
				return misusef("%s and %s would be written to the same place; give each its own file", out, other)
			}
		}
	}
	inputs := append([]string{}, args...)
	cmd.Flags().VisitAll(func(f *pflag.Flag) { inputs = append(inputs, pathsOf(f)...) })
	return protect(cmd, inputs...)
}

// pathsOf returns the files that a flag reads. It is known by its help, which calls its value `file` or `NAME=file`.
func pathsOf(f *pflag.Flag) (paths []string) {
	placeholder, _ := pflag.UnquoteUsage(f)
	if _, written := f.Value.(*output); written || !strings.HasSuffix(placeholder, "file") {
		return nil
	}
	values := []string{f.Value.String()}
	if list, ok := f.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		if strings.Contains(placeholder, "=") {
			_, value, _ = strings.Cut(value, "=")
		}
		paths = append(paths, value)
	}
	return paths
}

// protect refuses outputs that are among the files of the patterns. Commands call it with the inputs that other inputs
// name, such as a spec's data.
func protect(cmd *cobra.Command, patterns ...string) error {
	var existing []destination
	for _, out := range outputsOf(cmd) {
		if out.info != nil && out.info.Mode().IsRegular() {
			existing = append(existing, out)
		}
	}
	if existing == nil {
		return nil
	}
	for _, pattern := range patterns {
		paths, _ := dataset.Files([]string{pattern}) // reading reports a bad pattern
		for _, path := range append(paths, pattern) {
			input := statOr(os.Stdin, path)
			for _, out := range existing {
				if os.SameFile(input, out.info) {
					return misusef("%s is an input; write to another file", out)
				}
			}
		}
	}
	return nil
}

// protectSpec protects a spec and all that it reads.
func protectSpec(cmd *cobra.Command, s *spec.Spec) error {
	inputs := append([]string{s.Path, s.Data.Tags, s.Positions}, s.Files...)
	if s.Events != nil {
		inputs = append(inputs, s.Events.File)
	}
	return protect(cmd, inputs...)
}

// statOr describes the file at path, or the stream if the path is -. It returns nil if there is none.
func statOr(stream *os.File, path string) os.FileInfo {
	if path == standard {
		info, _ := stream.Stat()
		return info
	}
	info, _ := os.Stat(path)
	return info
}

// destination is a place that a command may write to.
type destination struct {
	// flag is empty for standard output as such, and for the files in a folder of results.
	flag, path string
	info       os.FileInfo
}

func outputsOf(cmd *cobra.Command) (all []destination) {
	add := func(flag, path string) { all = append(all, destination{flag, path, statOr(os.Stdout, path)}) }
	printed := false
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		switch value := f.Value.(type) {
		case *output:
			if value.wanted() {
				add("--"+f.Name, value.path)
			}
			printed = printed || value.printed()
		case *outputFolder: // dcbn replaces only the files that it lists there as its own
			list, _ := os.ReadFile(folder.Private(value.String(), "files"))
			for name := range strings.SplitSeq(string(list), "\n") {
				add("", filepath.Join(value.String(), name))
			}
		}
	})
	if !printed {
		add("", standard)
	}
	return all
}

func (d destination) String() string {
	name := d.path
	if name == standard {
		name = "standard output"
	}
	if d.flag == "" {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, d.flag)
}

// check reports a file that cannot be written, before the work that would fill it.
func (d destination) check() error {
	switch {
	case d.path == standard:
	case d.info == nil:
		if folder, err := os.Stat(filepath.Dir(d.path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", d, filepath.Dir(d.path))
		}
	case d.info.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", d)
	case d.info.Mode().Perm()&0o222 == 0:
		return fmt.Errorf("cannot write %s: it is read-only", d)
	}
	return nil
}

// same says that one destination would replace the other, or mix with it. Devices such as /dev/null may be shared.
func (d destination) same(other destination) bool {
	switch {
	case d.path == standard && other.path == standard:
		return true
	case d.info != nil || other.info != nil:
		return os.SameFile(d.info, other.info) && d.info.Mode().IsRegular()
	}
	return filepath.Base(d.path) == filepath.Base(other.path) &&
		os.SameFile(statOr(os.Stdout, filepath.Dir(d.path)), statOr(os.Stdout, filepath.Dir(other.path)))
}
