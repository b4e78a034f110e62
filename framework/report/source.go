package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
)

// Source is what a report was made from, and what its command warned of.
type Source struct {
	Name     string   `json:"name"`
	Warnings []string `json:"warnings"`
	// short names the input in the title.
	short string
}

// SourceOf names the files of a set. It repeats the warnings, and the set's own.
func SourceOf(set *dataset.Set, warnings ...string) Source {
	var files []string
	for _, source := range set.Sources {
		files = append(files, source.File)
	}
	return newSource(files, slices.Concat(warnings, set.Notes))
}

func newSource(files, warnings []string) Source {
	switch {
	case len(files) == 0 || files[0] == "":
		return Source{Name: "a table in memory", Warnings: warnings}
	case len(files) == 1 && files[0] == "-":
		return Source{Name: "standard input", Warnings: warnings}
	case len(files) == 1:
		return Source{Name: files[0], Warnings: warnings, short: filepath.Base(files[0])}
	}
	s := Source{Warnings: warnings}
	s.Name = fmt.Sprintf("%d files, from %s to %s", len(files), files[0], files[len(files)-1])
	folder := filepath.Dir(files[0])
	outside := func(file string) bool {
		return !strings.HasPrefix(filepath.Clean(file), folder+string(filepath.Separator))
	}
	for folder != filepath.Dir(folder) && slices.ContainsFunc(files, outside) {
		folder = filepath.Dir(folder)
	}
	if folder != filepath.Dir(folder) {
		s.short = filepath.Base(folder)
	}
	return s
}
