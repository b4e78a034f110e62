package dataset

import (
	"fmt"
	"path"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// sequenceTag holds the value of the sequence column.
const sequenceTag = "sequence"

// addTags gives each input the tags of its row in a table.
func addTags(inputs []input, table string) error {
	rows, err := ReadTable(table, "file")
	if err != nil {
		return err
	}
	if len(rows) < 2 || len(rows[0]) < 2 {
		return fmt.Errorf("%s: a table of tags needs a header such as file,subject and a row for each file", table)
	}
	header, byFile := rows[0], map[string][]string{}
	file := max(0, rows.Column("file"))
	for _, row := range rows[1:] {
		key := path.Clean(strings.ReplaceAll(row[file], `\`, "/"))
		if byFile[key] != nil {
			return fmt.Errorf("%s: %q has two rows; keep one", table, row[file])
		}
		byFile[key] = row
	}
	for _, in := range inputs {
		row := findByTail(byFile, frame.CleanName(in.full))
		if row == nil {
			return fmt.Errorf("%s: no row names the file %s; add one", table, in.name)
		}
		if row[len(row)-1] != "" && header[len(row)-1] == "" {
			return fmt.Errorf("%s: the row of %q has more cells than the header", table, row[file])
		}
		for j := range row {
			if j != file && row[j] != "" {
				in.tags[header[j]] = row[j]
			}
		}
	}
	return nil
}

// findByTail looks up the longest end of a path, with or without its extension.
func findByTail(byFile map[string][]string, tail string) []string {
	for more := true; more; _, tail, more = strings.Cut(tail, "/") {
		for _, key := range []string{tail, strings.TrimSuffix(tail, path.Ext(tail))} {
			if row := byFile[key]; row != nil {
				return row
			}
		}
	}
	return nil
}
